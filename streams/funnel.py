"""How many sentences each stage let through."""

from collections import Counter
from dataclasses import dataclass, field

from ..agents import segment
from ..agents.stage import Routed
from ..schemas import Receipt, Topic, Verdict


@dataclass
class Funnel:
    posts: int = 0
    set_aside: Counter[str] = field(default_factory=Counter)  # whole posts, by reason
    dropped: Counter[str] = field(default_factory=Counter)  # sentences, by stage
    verdicts: Counter[str] = field(default_factory=Counter)  # by label
    _sent: Counter[Topic] = field(default_factory=Counter)

    def count(self, output: Routed) -> None:
        self._sent[output.topic] += 1
        record = output.record
        if isinstance(record, Receipt) and record.position is None:
            self.set_aside[record.reason] += 1
        elif isinstance(record, Receipt) and record.is_dropped:
            self.dropped[record.stage] += 1
        elif isinstance(record, Verdict) and output.topic is Topic.VERDICTS:
            self.verdicts[record.verdict] += 1

    @property
    def sentences(self) -> int:
        return self._sent[Topic.SENTENCES] + self.dropped[segment.NAME]

    @property
    def checkworthy(self) -> int:
        return self._sent[Topic.CHECKWORTHY]

    @property
    def objective(self) -> int:
        return self._sent[Topic.OBJECTIVE]

    @property
    def judged(self) -> int:
        return self.verdicts.total()

    @property
    def dead_letters(self) -> int:
        return self._sent[Topic.DEAD_LETTERS]
