"""Leads where the claim, the evidence or both are in another language than English.

The English cross-encoder and its curves know nothing of such pairs, so they have two small rankings of their
own. Within a language, shared words count. Across two, only meaning, figures and names can.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..claims.queries import queries_of
from ..evidence.index import Entry, EvidenceIndex, cosine, cosines
from ..evidence.languages import UNDETERMINED, with_language
from ..evidence.multilingual import MultilingualIndex
from ..evidence.passages import encoded_text
from ..evidence.retrieval import Hit
from ..schemas import Claim
from ..text.languages import ENGLISH
from ..text.words import indexed_terms, terms
from .finding import MAX_EVIDENCE
from .logistic import Features
from .match_curves import multilingual_curves
from .ranking_features import Lead, Search, leads_of, share

_DEPTH = 40
_LEADS_WITHIN, _LEADS_ACROSS = 16, 8
_FAINTEST_WITHIN, _FAINTEST_ACROSS = 0.15, 0.5  # cosines; within a language, words alone can make a lead
_PASSAGE_DEPTH, _PASSAGES = 10, 3  # each of the latter is encoded on the spot
_PASSAGE_WORDS, _PASSAGE_COSINE = 2, 0.5
_CAPITALISED = re.compile(r"(?<=\s)[^\W\d_]{3,}")


class Leads(NamedTuple):
    within: list[Lead]  # in the claim's language
    across: list[Lead]


class MultilingualLeads:
    def __init__(self, index: MultilingualIndex, passages: EvidenceIndex, languages: Sequence[str]) -> None:
        self._index, self._passages, self._encoder = index, passages, index.encoder
        self._languages = frozenset((ENGLISH, *languages))
        index.catch_up()

    def fact_checks(self, claims: Sequence[Claim]) -> list[list[Hit]]:
        """A hit's score is the chance that it is about the claim's post. English pairs are left out."""
        held = self._index.languages() & self._languages
        asking = [claim for claim in claims if held - {ENGLISH} or (held and claim.lang != ENGLISH)]
        found = dict(zip(map(id, asking), self.searches(asking), strict=True))
        return [
            _ranked(leads_among(claim, found[id(claim)])) if id(claim) in found else [] for claim in claims
        ]

    def searches(self, claims: Sequence[Claim]) -> list[list[Search]]:
        asked = [[(text, claim.lang) for text in queries_of(claim)] for claim in claims]
        if not (queries := list(dict.fromkeys(query for each in asked for query in each))):
            return []
        vectors = self._encoder.encode([text for text, _ in queries])
        # English words would find only English fact-checks.
        worded = [("" if lang == ENGLISH else text, lang) for text, lang in queries]
        searches = {
            (text, lang): Search(text, vector, [hit for hit in hits if self._is_wanted(hit, lang)])
            for (text, lang), vector, hits in zip(
                queries, vectors, self._index.search(worded, vectors, _DEPTH), strict=True
            )
        }
        return [[searches[query] for query in each] for each in asked]

    def passages(self, claims: Sequence[Claim]) -> list[list[Hit]]:
        """Passages have no multilingual vector, so they are found by words and then tried by meaning."""
        texts = [queries_of(claim)[0] for claim in claims]
        found = self._passages.search(texts, None, _PASSAGE_DEPTH, fact_checks=False) if texts else []
        return [
            self._near(text, claim.lang, each.by_words)
            for claim, text, each in zip(claims, texts, found, strict=True)
        ]

    def _is_wanted(self, hit: Hit, lang: str) -> bool:
        own = hit.entry.evidence.lang
        return own in self._languages and not own == lang == ENGLISH

    def _near(self, text: str, lang: str, found: Sequence[tuple[Entry, float]]) -> list[Hit]:
        words = frozenset(terms(text, lang))
        alike = [
            (entry, bm25)
            for entry, bm25 in found
            if len(words.intersection(indexed_terms(entry.evidence, lang).split())) >= _PASSAGE_WORDS
        ][:_PASSAGES]
        if not alike:
            return []
        query, *vectors = self._encoder.encode([text, *(encoded_text(entry.evidence) for entry, _ in alike)])
        hits = []
        for (entry, bm25), vector in zip(alike, vectors, strict=True):
            encoded = Entry(entry.key, entry.collection, with_language(entry.evidence), vector)
            if (near := cosine(encoded, query)) >= _PASSAGE_COSINE:
                hits.append(Hit(encoded, near, near, bm25))
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.key))


def leads_among(claim: Claim, searches: Sequence[Search]) -> Leads:
    def those(is_own: bool) -> list[Search]:
        return [
            each._replace(
                hits=[hit for hit in each.hits if (hit.entry.evidence.lang == claim.lang) == is_own]
            )
            for each in searches
        ]

    within = leads_of(claim, those(True), _LEADS_WITHIN, _FAINTEST_WITHIN)
    for lead in within:
        lead.features.update(_in_any_language(searches, lead.hit.entry))
    return Leads(within, leads_across(those(False)))


def leads_across(searches: Sequence[Search]) -> list[Lead]:
    """The nearest hits, with the features that hold whatever the two languages are."""
    entries = list({hit.entry.key: hit.entry for each in searches for hit in each.hits}.values())
    nearness = zip(entries, *(cosines(entries, each.vector) for each in searches), strict=True)
    near = [(entry, each) for entry, *each in nearness if max(each) >= _FAINTEST_ACROSS]
    near.sort(key=lambda pair: (-sum(pair[1]), pair[0].key))
    return [
        Lead(Hit(entry, 0.0, each[0], 0.0), _in_any_language(searches, entry))
        for entry, each in near[:_LEADS_ACROSS]
    ]


def _in_any_language(searches: Sequence[Search], entry: Entry) -> Features:
    near = [cosine(entry, each.vector) for each in searches]
    said = frozenset(terms(searches[-1].text, UNDETERMINED))
    figures, names = _figures_and_names(entry.evidence.text)
    return {
        "cosine": sum(near) / len(near),
        "best_cosine": max(near),
        "figures": share(figures, said),
        "names": math.log1p(len(names & said)),
    }


@lru_cache(2_048)
def _figures_and_names(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Unstemmed, since each language would stem a name in its own way."""
    names = " ".join(word for word in _CAPITALISED.findall(text) if word[0].isupper())
    figures = (term for term in terms(text, UNDETERMINED) if term[0].isdigit())
    return frozenset(figures), frozenset(terms(names, UNDETERMINED))


def _ranked(leads: Leads) -> list[Hit]:
    """Each curve gives odds against the post's having no fact-check, so the two can share one sum."""
    curves = multilingual_curves()
    odds = [
        (lead.hit, math.exp(curve.logit(lead.features)))
        for some, curve in ((leads.within, curves.within), (leads.across, curves.across))
        for lead in some
    ]
    total = 1 + sum(own for _, own in odds)
    hits = [replace(hit, score=own / total) for hit, own in odds]
    return sorted(hits, key=lambda hit: (-hit.score, hit.entry.key))[:MAX_EVIDENCE]
