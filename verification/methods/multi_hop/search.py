"""Retrieves, condenses, extends the query and retrieves again, adding one document at each hop."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ....evidence.index import Entry, Vectors, cosine
from ....schemas import Evidence
from ....schemas.hops import Hop
from ...dependencies import Dependencies
from ...finding import Case
from ...reach import readable
from ..entailment.premises import document_of
from .condense import condense
from .documents import Document, Sentence, cached_words, names_in

MOST_HOPS = 4
_DEPTH = 10
_NAMES_A_HOP = 8
_OPENING_PASSAGES = 3  # of a chosen document, read whether or not a search found them
_LEAST_GAIN = 0.04
_LEAST_GAIN_UNNAMED = 0.15


class Merits(NamedTuple):
    """Why a document may be the next of a chain."""

    cosine: float  # to the claim
    coverage: float  # the share of the claim that it has
    gain: float  # the share that it has and the chain lacks
    title_in_claim: float  # the share of its title's words that the claim has and the chain's titles lack
    named_by_claim: float
    named_by_sentences: float  # those that the chain was condensed to
    named_by_chain: float
    names_chain: float
    is_main_sense: float  # "Lost", rather than "Lost (album)"

    @property
    def is_a_lead(self) -> bool:
        """Many documents mention a famous subject, so one that only does that must add much."""
        if self.named_by_claim or self.named_by_chain:
            return self.gain >= _LEAST_GAIN
        return bool(self.names_chain) and self.gain >= _LEAST_GAIN_UNNAMED

    def score(self) -> float:
        return sum(weight * merit for weight, merit in zip(WEIGHTS, self, strict=True))


WEIGHTS = Merits(1.0, 0.7, 1.0, 0.2, 0.25, 0.15, 0.25, 0.1, 0.05)


@dataclass(frozen=True)
class Link:
    document: Document
    sentences: Sequence[Sentence]  # the most telling first

    @property
    def passage(self) -> Evidence:
        """The sentences, in the document's order."""
        ordered = sorted(self.sentences, key=lambda sentence: sentence.place)
        text = " ".join(sentence.text for sentence in ordered)
        return self.sentences[0].entry.evidence.model_copy(update={"text": text})


def hops_of(chain: Sequence[Link], claim: str) -> tuple[Hop, ...]:
    hops = []
    for number, link in enumerate(chain):
        earlier = () if link.document.is_named_in(claim) else chain[:number]
        naming = (each.document.first.title for each in earlier if each.document.names(link.document))
        passage = link.passage
        hops.append(
            Hop(evidence_id=passage.id, title=passage.title, text=passage.text, named_by=next(naming, None))
        )
    return tuple(hops)


class ChainSearch:
    """One claim's search. A claim that brought its evidence is chained from that alone."""

    def __init__(self, case: Case, text: str, dependencies: Dependencies) -> None:
        self._dependencies, self._text = dependencies, text
        self._brought = case.brought
        self._words = cached_words(text)
        self._vector: Vectors = dependencies.encoder.encode([text])[0]
        self._found: dict[Hashable, Document] = {}
        self._asked: set[str] = set()
        self._rarity: dict[str, float] = {}
        self._chain: list[Link] = []
        self._is_followed = True
        self._keep([*(hit.entry for hit in case.passages), *(case.brought or ())])

    def follow(self, fewest: int = 1) -> list[Link]:
        """Past `fewest` documents, stops when no linked one has more of the claim."""
        self._search(self._text, self._text)
        while (document := self._next(is_needed=len(self._chain) < fewest)) is not None:
            self._open(document)
            self._condense([*(link.document for link in self._chain), document])
            if len(self._chain) == MOST_HOPS:
                break
            said = self._chain[-1].passage.text
            self._search(f"{document.subject} {self._unmet()} {said}", f"{said} {document.first.text}")
            self._condense([link.document for link in self._chain])
        return self._chain

    def at_once(self) -> list[Link]:
        """The baseline: the best documents of one search, condensed in the same way."""
        self._search(self._text, "")
        self._condense(list(self._found.values())[:MOST_HOPS])
        self._is_followed = False
        return self._chain

    def runners_up(self) -> list[Document]:
        if not self._is_followed:
            return list(self._found.values())[MOST_HOPS:]
        return [document for document, _ in self._ranked()]

    def _next(self, *, is_needed: bool) -> Document | None:
        for document, merits in self._ranked():
            if is_needed or merits.is_a_lead or (self._brought is not None and merits.gain >= _LEAST_GAIN):
                return document
        return None

    def _ranked(self) -> list[tuple[Document, Merits]]:
        chain = [link.document for link in self._chain]
        sentences = [sentence for link in self._chain for sentence in link.sentences]
        untitled = self._words.difference(*(cached_words(document.subject) for document in chain))
        wanted = untitled.difference(*(sentence.words for sentence in sentences))
        ranked = []
        for document in self._found.values():
            if document in chain:
                continue
            title = cached_words(document.subject)
            is_new = not any(title <= cached_words(other.subject) for other in chain)
            merits = Merits(
                document.cosine,
                self._weigh(document.words),
                self._weigh(document.words & wanted),
                len(title & untitled) / max(1, len(title)),
                bool(title & untitled) and document.is_named_in(self._text),
                is_new and any(document.is_named_in(sentence.text) for sentence in sentences),
                is_new and any(other.names(document) for other in chain),
                is_new and any(document.names(other) for other in chain),
                document.subject == document.first.title and "," not in document.subject,
            )
            ranked.append((document, merits))
        return sorted(ranked, key=lambda pair: -pair[1].score())

    def _unmet(self) -> str:
        """The claim's words that the chain's sentences lack."""
        met = frozenset[str]().union(*(s.words for link in self._chain for s in link.sentences))
        return " ".join(word for word in self._text.split() if not cached_words(word) <= met)

    def _search(self, query: str, naming: str) -> None:
        """Also looks for each document that `naming` names."""
        if self._brought is None:
            names = [name for name in dict.fromkeys(names_in(naming)) if name not in self._asked]
            del names[_NAMES_A_HOP:]
            self._asked.update(names)
            found = self._dependencies.retriever.search([query, *names], _DEPTH, fact_checks=False)
            hits, *by_name = (readable(each, "multi-hop", self._dependencies.settings) for each in found)
            self._keep(hit.entry for hit in hits)
            named = (hit.entry for each in by_name for hit in each)
            self._keep(entry for entry in named if Document(entry.evidence).is_named_in(naming))
        counts = Counter(word for each in self._found.values() for word in each.words & self._words)
        self._rarity = {word: math.log(1 + len(self._found) / (1 + counts[word])) for word in self._words}

    def _open(self, document: Document) -> None:
        if self._brought is None:
            entries = self._dependencies.index.with_ids([document.first.id])
            own = [e for e in entries if document_of(e.evidence) == document_of(document.first)]
            opening = [entry for entry in own if not entry.evidence.is_fact_check][:_OPENING_PASSAGES]
            self._keep(self._dependencies.retriever.encoded(opening))

    def _keep(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            document = self._found.setdefault(document_of(entry.evidence), Document(entry.evidence))
            document.add(entry, cosine(entry, self._vector))

    def _condense(self, documents: Sequence[Document]) -> None:
        self._chain = list(map(Link, documents, condense(documents, self._text, self._weigh)))

    def _weigh(self, words: frozenset[str]) -> float:
        whole = math.fsum(self._rarity.values())
        return math.fsum(self._rarity[word] for word in words & self._words) / whole if whole else 0.0
