"""Finds the fact-checks and passages that may bear on a claim."""

from collections.abc import Sequence

from ..claims.queries import searchable
from ..evidence.index import Entry, Vectors, cosine
from ..evidence.passages import encoded_text, split_document
from ..evidence.retrieval import Hit
from ..schemas import Claim, Evidence
from ..text.normalise import normalise
from ..text.words import terms
from .dependencies import Dependencies
from .finding import MAX_EVIDENCE, Case
from .ranking import QUICK, THOROUGH, Effort, rank
from .ranking_features import Search, article_of, leads_of, share

_DEPTH = 40
_WORDS_WEIGHT = 0.5  # of the BM25 score, as a share of the query's best, beside the cosine
_FAINTEST_COSINE = 0.42  # below it a hit shares a word with the claim, not a subject


class LeadFinder:
    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._retriever = dependencies.retriever
        self._encoder = dependencies.encoder

    def cases(self, claims: Sequence[Claim]) -> list[Case]:
        sentences = [normalise(claim.resolved or claim.text) for claim in claims]
        vectors = self._encoder.encode(sentences)
        fact_checks = self.fact_checks(claims, QUICK)
        passages = self._retriever.search(sentences, _DEPTH, fact_checks=False, vectors=vectors)
        return [
            Case(
                claim,
                checks,
                _ranked(vector, hits),
            )
            for claim, checks, vector, hits in zip(claims, fact_checks, vectors, passages, strict=True)
        ]

    def fact_checks(self, claims: Sequence[Claim], effort: Effort) -> list[list[Hit]]:
        """A hit's score is the chance that the fact-check is about the claim's post."""
        searches = self.searches(claims)
        leads = [
            leads_of(claim, each, effort.leads, effort.least_cosine)
            for claim, each in zip(claims, searches, strict=True)
        ]
        rankings = rank([each[-1].text for each in searches], leads, effort, self._dependencies)
        return [ranking[:MAX_EVIDENCE] for ranking in rankings]

    def fact_checks_among(self, claim: Claim, documents: Sequence[Evidence]) -> list[Hit]:
        """The same for a claim that brings its own. The share of its words stands in for BM25."""
        text = searchable(claim.text)
        vector, *vectors = self._encoder.encode([text, *map(encoded_text, documents)])
        words = frozenset(terms(text))
        hits = [
            Hit(Entry(f"{n:06}", "", document, own), 0, 0, share(words, article_of(document).anywhere))
            for n, (document, own) in enumerate(zip(documents, vectors, strict=True))
        ]
        leads = leads_of(claim, [Search(text, vector, hits)], THOROUGH.leads, THOROUGH.least_cosine)
        return rank([text], [leads], THOROUGH, self._dependencies)[0][:MAX_EVIDENCE]

    def searches(self, claims: Sequence[Claim]) -> list[list[Search]]:
        """A fact-check is often about a whole post, so the sentence and its context both search for one."""
        texts = [
            [searchable(text) for text in (claim.resolved or claim.text, claim.context) if text]
            for claim in claims
        ]
        queries = list(dict.fromkeys(text for each in texts for text in each))
        vectors = self._encoder.encode(queries)
        found = self._retriever.search(queries, _DEPTH, fact_checks=True, vectors=vectors)
        by_text = {each[0]: Search(*each) for each in zip(queries, vectors, found, strict=True)}
        return [[by_text[text] for text in each] for each in texts]

    def case_among(self, claim: Claim, documents: Sequence[Evidence]) -> Case:
        """The case of a claim that comes with its evidence, so that nothing is searched for."""
        passages = [passage for document in documents for passage in split_document(document)]
        vector, *vectors = self._encoder.encode([normalise(claim.text), *map(encoded_text, passages)])
        entries = [Entry(f"{n:06}", "", *pair) for n, pair in enumerate(zip(passages, vectors, strict=True))]
        fact_checks, others = (
            _ranked(vector, [Hit(e, 0, 0, 0) for e in entries if e.evidence.is_fact_check == wanted])
            for wanted in (True, False)
        )
        return Case(claim, fact_checks, others, [e for e in entries if not e.evidence.is_fact_check])


def _ranked(vector: Vectors, hits: Sequence[Hit]) -> list[Hit]:
    best = max((hit.bm25 for hit in hits), default=0.0) or 1.0
    leads = [
        Hit(hit.entry, round(near + _WORDS_WEIGHT * (hit.bm25 / best), 4), near, hit.bm25)
        for hit in hits
        if (near := cosine(hit.entry, vector)) >= _FAINTEST_COSINE
    ]
    return sorted(leads, key=lambda hit: (-hit.score, hit.entry.key))[:MAX_EVIDENCE]
