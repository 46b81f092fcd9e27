"""Which stored claims a change of the evidence bears on. Cheap tests come first, and need no model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ...claims.stored import claim_of
from ...evidence.index import Entry
from ...evidence.languages import with_language
from ...evidence.statistics.series import Heading
from ...schemas import Evidence, Verdict
from ...schemas.base import Timestamp, Value, digest
from ...text.languages import ENGLISH
from ...text.words import indexed_terms, terms
from ...verification.dependencies import Dependencies
from ...verification.finding import Case
from ...verification.leads import LeadFinder
from ...verification.methods.statistics.catalogue import Catalogue
from .lost_evidence import identity

_MAX_KEYS = 200_000  # after a larger import, any lead is taken to be new
_MAX_WORDED = 5_000  # and after this many, every claim would share words with one of them
_SHORT = 6  # words: with a text this short, one word in common is enough


class Change(Value):
    """What happened to the evidence between two looks at it."""

    noticed: Timestamp
    after: int  # the index's marks
    last: int
    growth: int  # in passages and fact-checks
    new_tables: frozenset[str]
    has_lost_tables: bool


def table_id(heading: Heading) -> str:
    return digest(heading.model_dump_json())[:12]


class Bearing:
    def __init__(self, change: Change, dependencies: Dependencies) -> None:
        self.change, self._dependencies = change, dependencies
        tables = (
            each for each in dependencies.index.series.headings() if table_id(each) in change.new_tables
        )
        self._new_tables = Catalogue(dependencies, tables)
        self._new_keys: set[str] = set()
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._lengths: list[int] = []
        self._new_languages: set[str | None] = set()  # of fact-checks
        for entry in dependencies.index.added_between(change.after, change.last):
            self._note(entry)
            if len(self._new_keys) > _MAX_KEYS:
                break

    def lost_evidence(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        lost = {each.id for each in verdicts if each.calculation and self.change.has_lost_tables}
        if len(self._new_keys) > min(self.change.growth, _MAX_KEYS):
            cited = list({evidence.id for each in verdicts for evidence in each.evidence})
            present = {identity(entry.evidence) for entry in self._dependencies.index.with_ids(cited)}
            lost |= {
                each.id for each in verdicts if not present.issuperset(map(identity, self._needed_by(each)))
            }
        return [each for each in verdicts if each.id in lost]

    def may_gain(self, verdict: Verdict) -> bool:
        return self._may_use_tables(verdict) or self._is_beyond_words(verdict) or self._shares_words(verdict)

    def gain_evidence(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """Those that name a new table's measure, or that a search finds a new lead for."""
        gaining = {each.id for each in verdicts if self._may_use_tables(each)}
        if others := [claim_of(each) for each in verdicts if each.id not in gaining]:
            gaining |= {
                case.claim.id
                for case in LeadFinder(self._dependencies).cases(others)
                if self._has_new_lead(case)
            }
        return [each for each in verdicts if each.id in gaining]

    def _needed_by(self, verdict: Verdict) -> Sequence[Evidence]:
        """In a language that is off, checking again can only withdraw a verdict: a lost lead must not."""
        is_on = verdict.lang in (ENGLISH, *self._dependencies.settings.language_codes)
        return verdict.evidence if is_on else verdict.evidence[:1]

    def _note(self, entry: Entry) -> None:
        self._new_keys.add(entry.key)
        if len(self._lengths) < _MAX_WORDED:
            words = set(indexed_terms(entry.evidence).split())
            for word in words:
                self._holders[word].append(len(self._lengths))
            self._lengths.append(len(words))
            if self._dependencies.settings.is_multilingual and entry.evidence.is_fact_check:
                self._new_languages.add(with_language(entry.evidence).lang)

    def _may_use_tables(self, verdict: Verdict) -> bool:
        return self._new_tables.may_speak_to(verdict.text)

    def _is_beyond_words(self, verdict: Verdict) -> bool:
        """A fact-check in another language need share no word with its claim."""
        return any(lang != ENGLISH or verdict.lang != ENGLISH for lang in self._new_languages)

    def _shares_words(self, verdict: Verdict) -> bool:
        if len(self._new_keys) > _MAX_WORDED:
            return True
        words = set(terms(f"{verdict.context or verdict.text}\n{verdict.previous or ''}"))
        shared = Counter(number for word in words for number in self._holders.get(word, ()))
        if shared and len(set(terms(verdict.text))) <= _SHORT:
            return True
        return any(count > 1 or self._lengths[number] <= _SHORT for number, count in shared.items())

    def _has_new_lead(self, case: Case) -> bool:
        leads = (*case.fact_checks, *case.passages)
        return any(len(self._new_keys) > _MAX_KEYS or lead.entry.key in self._new_keys for lead in leads)
