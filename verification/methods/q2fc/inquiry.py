"""Asks about each quantity of a claim, and gathers the answers from each source in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....claims.standalone import missing_context, standalone
from ....claims.statements import Statement, words_of
from ....schemas import Evidence
from ...dependencies import Dependencies
from ...finding import Case
from ..entailment.excerpts import subject_of
from .answers import LIKELY, Answer, answer, lines_for
from .books import Source, load_sources
from .lines import Line, lines_of
from .parts import Part, askable, parts_of
from .questions import Questioner

_RELEVANT_COSINE = 0.42


@dataclass
class Enquiry:
    part: Part
    question: str
    answer: Answer | None = None

    @property
    def is_answered(self) -> bool:
        found = self.answer
        return bool(found and found.chance >= LIKELY and found.outcome != "unanswered" and not found.obstacle)


@dataclass(frozen=True)
class Inquiry:
    said: Statement
    enquiries: Sequence[Enquiry]
    lines: Sequence[Line]


class Inquirer:
    def __init__(self, dependencies: Dependencies, questioner: Questioner) -> None:
        self._dependencies = dependencies
        self._questioner = questioner
        self._sources = load_sources(dependencies.settings, lambda: questioner.writer)

    def inquire(self, case: Case) -> Inquiry | None:
        """Nothing is generated, and no model loaded, for a claim that no source could answer."""
        passages = [hit.entry.evidence for hit in case.passages if hit.cosine >= _RELEVANT_COSINE]
        looks_outside = case.brought is None and any(source.look_up for source in self._sources)
        if not (passages or looks_outside) or not (said := self._statement(case)):
            return None
        parts = parts_of(said, askable(said, [passage.title for passage in passages]))
        if not parts:
            return None
        reader = self._dependencies.statement_reader
        indexed = lines_of(said, passages, "limited", reader)
        if not looks_outside and not any(lines_for(part, indexed) for part in parts):
            return None
        enquiries = [Enquiry(part, self._questioner.ask(part)) for part in parts]
        lines: list[Line] = []
        for source in self._sources if case.brought is None else [Source("limited", None)]:
            for enquiry in [each for each in enquiries if not each.is_answered]:
                offered = self._outside(source, enquiry) if source.look_up else indexed
                lines += [line for line in offered if line not in lines]
                found = answer(
                    enquiry.part, enquiry.question, offered, self._questioner.reader, case.claim.place
                )
                if found and (not enquiry.answer or Enquiry(enquiry.part, "", found).is_answered):
                    enquiry.answer = found
        return Inquiry(said, enquiries, lines)

    def _statement(self, case: Case) -> Statement | None:
        nearest = case.passages[0].entry.evidence if case.passages else Evidence(id="", text="")
        text = standalone(case.claim)
        if missing_context(text, subject_of(nearest)):
            return None
        return self._dependencies.statement_reader.read([(text, case.claim.day)])[0]

    def _outside(self, source: Source, enquiry: Enquiry) -> list[Line]:
        assert source.look_up
        clause, asked = enquiry.part.clause, words_of(enquiry.question)
        secret = words_of(enquiry.part.quantity.text)
        dropped = [
            name.text
            for name in clause.names
            if words_of(name.text) - asked and not words_of(name.text) & secret
        ]
        question = f"{', '.join(dropped)}: {enquiry.question}" if dropped else enquiry.question
        return lines_of(clause, source.look_up(question), source.book, self._dependencies.statement_reader)
