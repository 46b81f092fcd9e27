"""The report of a speech: what is worth checking, what has been checked, and all that was said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from ..schemas import Evidence, Label, Verdict
from ..schemas.citations import cited
from ..schemas.matches import Stance
from ..schemas.turns import Turn
from ..schemas.verdicts import Review, Triage
from ..store.ranking import worth_of
from ..store.search import Search
from ..store.transcripts import TURNS, Transcripts
from ..streams.resources import Resources

TOP = 10
MAX_TURNS = MAX_CLAIMS = 5_000
_SENTENCE_BREAK = re.compile(r"(?:\n|[^\w\s,;:،])\s*\Z")

Part = Literal["top", "checked", "all"]


class Said(BaseModel):
    """One time that a claim was made."""

    id: str
    text: str
    lang: str
    speaker: str | None
    offset: float | None
    verdict: Label
    review: Review | None


class Source(BaseModel):
    title: str
    text: str = Field(description="For a fact-check, the claim that it checked")
    lang: str | None
    url: str | None
    publisher: str | None
    rating: str | None


class ReportedClaim(Said):
    statement: str = Field(description="The claim, worded to stand alone where its context allowed")
    previous: str | None
    checkworthiness: float | None
    explanation: str
    stance: Stance | None
    triage: Triage | None
    sources: list[Source] = Field(description="What its verdict cites, or else the fact-check that covers it")
    repeats: list[Said] = Field(description="The other times that it was said, in order")


class Words(BaseModel):
    text: str
    claim: str | None = Field(None, description="The id of the claim that these words make")
    lang: str | None = Field(None, description="That claim's")
    verdict: Label | None = None
    reviewed: bool = False


class Passage(BaseModel):
    speaker: str | None
    offset: float | None
    words: list[Words]


class Report(BaseModel):
    recording: str
    date: datetime | None
    counts: dict[str, dict[Label, int]] = Field(
        description="Each speaker's claims by verdict; only `lang` filters them. An unknown speaker is ''"
    )
    languages: dict[str, int] = Field(description="The claims in each language, whatever the filters")
    top: list[ReportedClaim] = Field(description="Most worth checking first; none is in `already_checked`")
    already_checked: list[ReportedClaim]
    transcript: list[Passage]
    is_whole: bool = Field(description="False if parts of the transcript are not stored, or past the limit")


@dataclass(frozen=True)
class Selection:
    speaker: str | None = None  # "" is whoever is not named
    labels: Sequence[Label] = ()
    languages: Sequence[str] = ()

    def has_speaker(self, speaker: str | None) -> bool:
        return self.speaker is None or self.speaker == (speaker or "")

    def has(self, claim: Verdict) -> bool:
        has_label = not self.labels or claim.verdict in self.labels
        return self.has_speaker(claim.speaker) and has_label and self.has_language(claim)

    def has_language(self, claim: Verdict) -> bool:
        return not self.languages or claim.lang in self.languages


class Merged(NamedTuple):
    claim: Verdict
    repeats: list[Verdict]


@dataclass(frozen=True)
class Speech:
    recording: str
    turns: Sequence[Turn]
    claims: Sequence[Verdict]  # in the order spoken

    @staticmethod
    def stored(resources: Resources, recording: str) -> "Speech":
        store, turns = resources.store, Transcripts(resources.repository(TURNS)).of(recording, MAX_TURNS)
        claims = {each.id: each for each in islice(store.matching(Search(recording=recording)), MAX_CLAIMS)}
        # The same speech may have come in under another name too, and a verdict bears only one.
        if others := {turn.post_key for turn in turns} - {each.post_key for each in claims.values()}:
            for each in store.verdicts_of(list(others)):
                claims[each.id] = each.model_copy(update={"recording": recording})
        in_order = sorted(claims.values(), key=lambda each: (each.turn or 0, each.position, each.id))
        return Speech(recording, turns, in_order)

    def ranked(self, selection: Selection, part: Part) -> list[Merged]:
        """Most worth checking first. In `all`, repeats are not merged."""
        chosen = [claim for claim in self.claims if selection.has(claim)]
        merged = [Merged(claim, []) for claim in chosen] if part == "all" else _merged(chosen)
        merged.sort(key=lambda each: -worth_of(each.claim))
        if part == "top":
            return [each for each in merged if not (_is_checked(each.claim) or _is_set_aside(each))][:TOP]
        return [each for each in merged if part == "all" or _is_checked(each.claim)]

    def report(self, selection: Selection) -> Report:
        counts: dict[str, Counter[Label]] = {turn.speaker or "": Counter() for turn in self.turns}
        for claim in filter(selection.has_language, self.claims):
            counts.setdefault(claim.speaker or "", Counter())[claim.verdict] += 1
        stored = {turn.post_key for turn in self.turns}
        dates = [*(turn.posted_at for turn in self.turns), *(claim.posted_at for claim in self.claims)]
        return Report(
            recording=self.recording,
            date=next(filter(None, dates), None),
            counts={name: dict(of) for name, of in sorted(counts.items(), key=lambda pair: -pair[1].total())},
            languages=dict(Counter(claim.lang for claim in self.claims).most_common()),
            top=[_reported(each) for each in self.ranked(selection, "top")],
            already_checked=[_reported(each) for each in self.ranked(selection, "checked")],
            transcript=[each for each in self._passages(selection) if selection.has_speaker(each.speaker)],
            is_whole=len(self.turns) < MAX_TURNS
            and len(self.claims) < MAX_CLAIMS
            and all(claim.post_key in stored for claim in self.claims),
        )

    def _passages(self, selection: Selection) -> Iterator[Passage]:
        """A claim that is in no stored turn stands by itself, in its place."""
        marked, by_post = list(filter(selection.has, self.claims)), defaultdict(list)
        for claim in marked:
            by_post[claim.post_key].append(claim)
        placed = []
        for turn in self.turns:
            parts = _words(turn, by_post[turn.post_key])
            placed.append((turn.turn or 0, Passage(speaker=turn.speaker, offset=turn.offset, words=parts)))
        shown = {words.claim for _, passage in placed for words in passage.words}
        placed += [
            (claim.turn or 0, Passage(speaker=claim.speaker, offset=claim.offset, words=[_marked(claim)]))
            for claim in marked
            if claim.id not in shown
        ]
        return (passage for _, passage in sorted(placed, key=lambda pair: pair[0]))


def _merged(claims: Sequence[Verdict]) -> list[Merged]:
    """One for each narrative, in its best wording. If a fact-check covers one wording, that is the one."""
    narratives: dict[str, list[Verdict]] = {}
    for claim in claims:
        narratives.setdefault(claim.narrative_id or claim.id, []).append(claim)
    merged = []
    for said in narratives.values():
        best = max(said, key=lambda claim: (_is_checked(claim), worth_of(claim)))
        merged.append(Merged(best, [claim for claim in said if claim is not best]))
    return merged


def _is_checked(claim: Verdict) -> bool:
    """Verdicts that release 0.1.0 stored lack the flag, even where a fact-check decided them."""
    return claim.already_checked or claim.method == "fact-check"


def _is_set_aside(merged: Merged) -> bool:
    return any(each.triage and each.triage.state == "dismissed" for each in (merged.claim, *merged.repeats))


def _reported(merged: Merged) -> ReportedClaim:
    claim = merged.claim
    sources: Sequence[Evidence] = cited(claim)
    if _is_checked(claim) and not sources:
        sources = [each for each in claim.evidence if each.is_fact_check][:1]
    return ReportedClaim(
        **dict(claim),
        statement=claim.resolved or claim.text,
        sources=[Source(**dict(each)) for each in sources],
        repeats=[Said(**dict(each)) for each in merged.repeats],
    )


def _words(turn: Turn, claims: Sequence[Verdict]) -> list[Words]:
    """Claims are looked for by their text: where a sentence ends depends on the languages that were on."""
    places = [(start, claim) for claim in claims for start in _starts(claim.text, turn.text)]
    words, done = [], 0
    for start, claim in sorted(places, key=lambda place: (place[0], -len(place[1].text))):
        if start >= done:
            words += [Words(text=turn.text[done:start]), _marked(claim)]
            done = start + len(claim.text)
    return [each for each in (*words, Words(text=turn.text[done:])) if each.text]


def _starts(sentence: str, text: str) -> list[int]:
    """Each place where it opens a sentence or, if it was cut from a run-on, the first."""
    starts, start = [], -1
    while (start := text.find(sentence, start + 1)) >= 0:
        starts.append(start)
    return [each for each in starts if _SENTENCE_BREAK.search(text[:each][-20:] or "\n")] or starts[:1]


def _marked(claim: Verdict) -> Words:
    is_reviewed = claim.review is not None
    return Words(
        text=claim.text, claim=claim.id, lang=claim.lang, verdict=claim.verdict, reviewed=is_reviewed
    )
