"""Finds the fact-checks and passages that may bear on a claim."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import merge

from ..claims.queries import queries_of, searchable
from ..evidence.index import Entry, Vectors, cosine
from ..evidence.languages import with_language
from ..evidence.passages import encoded_text, split_document
from ..evidence.retrieval import Hit
from ..schemas import Claim, Evidence
from ..text.languages import ENGLISH
from ..text.normalise import normalise
from ..text.words import terms
from .dependencies import Dependencies
from .finding import MAX_EVIDENCE, Case
from .multilingual_leads import MultilingualLeads
from .ranking import QUICK, THOROUGH, Effort, rank
from .ranking_features import Search, article_of, leads_of, share
from .reach import language_in

_DEPTH = 40
_WORDS_WEIGHT = 0.5  # of the BM25 score, as a share of the query's best, beside the cosine
_FAINTEST_COSINE = 0.42  # below it a hit shares a word with the claim, not a subject


class LeadFinder:
    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._retriever = dependencies.retriever
        self._encoder = dependencies.encoder
        index, self._languages = dependencies.multilingual_index, dependencies.settings.language_codes
        self._multilingual = MultilingualLeads(index, dependencies.index, self._languages) if index else None

    def is_in_use(self, lang: str) -> bool:
        """A stored claim may be in a language that has since been turned off. It gets no leads."""
        return lang == ENGLISH or lang in self._languages

    def cases(self, claims: Sequence[Claim]) -> list[Case]:
        leads = zip(claims, self.fact_checks(claims, QUICK), self._passages(claims), strict=True)
        return [Case(*each) for each in leads]

    def fact_checks(self, claims: Sequence[Claim], effort: Effort) -> list[list[Hit]]:
        """A hit's score is the chance that the fact-check is about the claim's post."""
        in_english = _for_those(claims, _is_english, lambda some: self._english_fact_checks(some, effort))
        if not self._multilingual:
            return in_english
        others = _for_those(claims, lambda claim: self.is_in_use(claim.lang), self._multilingual.fact_checks)
        # Each keeps its own order among equal chances.
        return [
            list(merge(*both, key=lambda hit: -hit.score))[:MAX_EVIDENCE]
            for both in zip(in_english, others, strict=True)
        ]

    def _english_fact_checks(self, claims: Sequence[Claim], effort: Effort) -> list[list[Hit]]:
        searches = self.searches(claims)
        found = (
            leads_of(claim, each, effort.leads, effort.least_cosine)
            for claim, each in zip(claims, searches, strict=True)
        )
        labelled = ([lead._replace(hit=self._labelled(lead.hit)) for lead in each] for each in found)
        leads = [
            [lead for lead in each if language_in(lead.hit.entry.evidence) == ENGLISH] for each in labelled
        ]
        rankings = rank([each[-1].text for each in searches], leads, effort, self._dependencies)
        return [ranking[:MAX_EVIDENCE] for ranking in rankings]

    def _passages(self, claims: Sequence[Claim]) -> list[list[Hit]]:
        in_english = _for_those(claims, _is_english, self._passages_for_english)
        if not self._multilingual:
            return in_english
        others = _for_those(
            claims,
            lambda claim: not _is_english(claim) and self.is_in_use(claim.lang),
            self._multilingual.passages,
        )
        return [first or second for first, second in zip(in_english, others, strict=True)]

    def _passages_for_english(self, claims: Sequence[Claim]) -> list[list[Hit]]:
        sentences = [normalise(claim.resolved or claim.text) for claim in claims]
        vectors = self._encoder.encode(sentences)
        found = self._retriever.search(sentences, _DEPTH, fact_checks=False, vectors=vectors)
        return [list(map(self._labelled, _ranked(*each))) for each in zip(vectors, found, strict=True)]

    def _labelled(self, hit: Hit) -> Hit:
        """With its language. Where English alone is in use, none is looked for."""
        if not self._multilingual:
            return hit
        entry = hit.entry
        return replace(
            hit, entry=Entry(entry.key, entry.collection, with_language(entry.evidence), entry.vector)
        )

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
        texts = list(map(queries_of, claims))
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


def _is_english(claim: Claim) -> bool:
    return claim.lang == ENGLISH


def _for_those(
    claims: Sequence[Claim],
    is_one: Callable[[Claim], bool],
    find: Callable[[Sequence[Claim]], list[list[Hit]]],
) -> list[list[Hit]]:
    """What is found for some of the claims, and nothing for the rest."""
    some = list(filter(is_one, claims))
    found = iter(find(some) if some else ())
    return [next(found) if is_one(claim) else [] for claim in claims]
