"""Writes one question for each quantity: T5 offers a few, and the reward of Q2FC picks the best.

The paper trains its generator on that reward with PPO. Choosing among candidates needs no new weights.
"""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from ....claims.statements import words_of
from ....schemas import Quantity
from ...dependencies import Dependencies
from .parts import Part

if TYPE_CHECKING:
    from ....models.questions.reader import Reader
    from ....models.questions.t5 import T5

_OPENINGS = {
    "date": ("When", "In what year"),
    "money": ("How much", "What"),
    "percent": ("What percentage", "What was", "How much"),
    "percentage_points": ("By how many", "How much"),
    "fraction": ("What percentage", "How many"),
    "multiple": ("How many times", "How much"),
    "measure": ("How", "What is"),
    "duration": ("How long", "How old", "How many"),
    "ordinal": ("What", "Which", "What number"),
    "count": ("How many", "What"),
}
_ECHOES = {"date": "what date", "count": "how many", "money": "how much", "percent": "what percentage"}
_GOOD_ENOUGH = 0.9
_POOR = 0.5


class Questioner:
    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies

    @cached_property
    def writer(self) -> "T5":
        from ....models.questions.t5 import T5

        return T5(self._dependencies.threads)

    @cached_property
    def reader(self) -> "Reader":
        from ....models.questions.reader import Reader

        return Reader(self._dependencies.threads, self._dependencies.device)

    def ask(self, part: Part) -> str:
        quantity = part.quantity
        openings = list(_OPENINGS[quantity.kind])
        if quantity.kind == "count" and quantity.counted:
            openings[0] += f" {quantity.counted}"
        best = self._best(part, self._candidates(part, openings))
        if not best and quantity.kind == "date":  # left to itself, T5 shuns the passive: "When was he born?"
            best = self._best(part, self._candidates(part, ["When was"]))
        return best or _echo(part)

    def _candidates(self, part: Part, openings: list[str]) -> list[str]:
        """The quantity is given as the answer, and may not be repeated."""
        quantity = part.quantity
        prompt = f"Context: {part.clause.text}\nAnswer: {quantity.text}\nQuestion:"
        written = self.writer.write(prompt, openings, [quantity.text, *_numerals(quantity)])
        questions = [_dated(f"{text.partition('?')[0].rstrip(' .')}?", part) for text in written]
        return [text for text in dict.fromkeys(questions) if not _gives_away(text, quantity)]

    def _best(self, part: Part, candidates: list[str]) -> str | None:
        """The reward is the mean of two chances: that the reader finds this quantity in the claim, and that
        the claim entails the question with that answer.
        """
        quantity, claim = part.quantity, part.clause.text
        answers = self.reader.read([(text, claim) for text in candidates])
        chances = [answer.chance_of(quantity.start, quantity.end) for answer in answers]
        best, most = None, _POOR
        ranked = sorted(
            zip(chances, candidates, strict=True), key=lambda pair: -_promise(pair[0], pair[1], part)
        )
        for chance, text in ranked:
            if most >= _GOOD_ENOUGH or chance < _POOR:
                continue
            [inference] = self._dependencies.entailment.infer([(claim, f"{text} {quantity.text}.")])
            if (reward := (chance + inference.entailment) / 2) > most:
                best, most = text, reward
        return best


def _promise(chance: float, question: str, part: Part) -> float:
    """Entailment is dear, so the question that keeps most of the claim, and adds least, is tried first."""
    words = words_of(question)
    return chance + len(words & part.clause.words) / max(1, len(words | part.clause.words))


def _echo(part: Part) -> str:
    """The clause, with a question word in the quantity's place."""
    text = part.with_answer(_ECHOES.get(part.quantity.kind, "what"))
    return text.rstrip(" .") + "?"


def _numerals(quantity: Quantity) -> list[str]:
    return re.findall(r"\d+(?:[.,]\d+)*", quantity.text)


def _gives_away(question: str, quantity: Quantity) -> bool:
    secrets = _numerals(quantity) or [quantity.text]
    return any(re.search(rf"(?<!\w){re.escape(text)}(?!\d)", question, re.IGNORECASE) for text in secrets)


def _dated(question: str, part: Part) -> str:
    """A question that drops the year would be answered by any year's figure."""
    quantity = part.quantity
    period = quantity.period.text if quantity.period and quantity.kind != "date" else ""
    return (
        question if period in question or period not in part.clause.text else f"{question[:-1]} in {period}?"
    )
