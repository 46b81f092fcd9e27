"""Long documents become passages of a few sentences, which is what the encoder can read."""

from collections.abc import Iterator, Sequence

from ..schemas import Evidence

PASSAGE_CHARS = 600
MAX_SENTENCE_CHARS = 1_200  # a longer one is a table or a list, and is cut at a space


def split_document(document: Evidence) -> list[Evidence]:
    """Each passage is a slice of the text, with the document's other fields. A fact-check stays whole."""
    if document.is_fact_check or len(document.text) <= PASSAGE_CHARS:
        return [document]
    if document.sentence_starts:
        return _split_as_given(document, document.sentence_starts)
    spans: list[tuple[int, int]] = []
    for start, end in _pieces(document.text):
        if spans and end - spans[-1][0] <= PASSAGE_CHARS:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    passages = [document.model_copy(update={"text": document.text[start:end]}) for start, end in spans]
    return passages or [document]


def encoded_text(evidence: Evidence) -> str:
    """What the vector is of. A fact-check's title gives its verdict; a passage needs its title."""
    if evidence.is_fact_check or not evidence.title:
        return evidence.text
    return f"{evidence.title}. {evidence.text}"


def _split_as_given(document: Evidence, starts: Sequence[int]) -> list[Evidence]:
    groups: list[list[tuple[int, int]]] = []
    for start, end in zip(starts, [*starts[1:], len(document.text)], strict=True):
        text = document.text[groups[-1][0][0] : start] if groups else ""
        is_full = text.strip() and len(text) + end - start > PASSAGE_CHARS
        if not groups or (is_full and document.text[start:end].strip()):
            groups.append([])
        groups[-1].append((start, end))
    return [
        document.model_copy(
            update={
                "text": document.text[group[0][0] : group[-1][1]].rstrip(),
                "sentence_starts": tuple(start - group[0][0] for start, _ in group),
            }
        )
        for group in groups
    ]


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    from ..text.sentences import split_sentences

    for start, end in split_sentences(text):
        while end - start > MAX_SENTENCE_CHARS:
            space = text.rfind(" ", start + 1, start + PASSAGE_CHARS)
            cut = space if space > 0 else start + PASSAGE_CHARS
            yield start, cut
            start = cut + (space > 0)
        yield start, end
