"""Cuts the documents of a chain to the few sentences that carry the claim and link one to the next."""

from collections.abc import Callable, Sequence

from .documents import Document, Sentence, cached_words

Weigh = Callable[[frozenset[str]], float]
"""The share of the claim that these words are, with rare ones counting for more."""

_MOST_CHARS = 850  # of a chain, which leaves the judge room for titles
_OPENING = 0.08  # an article's first sentence says what its subject is
_LINK = 0.2
_MOST_A_DOCUMENT = 4


def condense(
    documents: Sequence[Document], claim: str, weigh: Weigh, most_chars: int = _MOST_CHARS
) -> list[list[Sentence]]:
    """Each document's sentences, the most telling first. Every document has at least one."""
    wanted = cached_words(claim).difference(*(cached_words(each.first.title) for each in documents))
    unlinked = [document for document in documents if not document.is_named_in(claim)]
    left = {document: document.sentences() for document in documents}
    openings = {document: _opening(sentences) for document, sentences in left.items()}
    chosen: dict[Document, list[Sentence]] = {document: [] for document in documents}

    def links(document: Document, sentence: Sentence) -> list[Document]:
        return [other for other in unlinked if other is not document and other.is_named_in(sentence.text)]

    def gain(document: Document, sentence: Sentence) -> float:
        is_opening = sentence is openings[document]
        return weigh(sentence.words & wanted) + _LINK * len(links(document, sentence)) + _OPENING * is_opening

    def take(document: Document, sentence: Sentence) -> None:
        nonlocal wanted, unlinked, most_chars
        chosen[document].append(sentence)
        left[document] = [other for other in left[document] if other is not sentence]
        wanted -= sentence.words
        unlinked = [other for other in unlinked if other not in links(document, sentence)]
        most_chars -= len(sentence.text)

    for document in documents:
        own = cached_words(claim) - cached_words(document.first.title)
        worths = [gain(document, each) + weigh(each.words & own) / 4 for each in left[document]]
        take(document, left[document][worths.index(max(worths))])
    while options := [
        (worth, document, sentence)
        for document in documents
        for sentence in left[document]
        if len(chosen[document]) < _MOST_A_DOCUMENT
        and len(sentence.text) <= most_chars
        and (worth := gain(document, sentence))
    ]:
        take(*max(options, key=lambda option: option[0])[1:])
    return list(chosen.values())


def _opening(sentences: Sequence[Sentence]) -> Sentence | None:
    """Nobody knows the first sentence of an article that was imported sentence by sentence."""
    return sentences[0] if len({each.entry.evidence.id for each in sentences}) == 1 else None
