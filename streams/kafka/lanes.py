"""A lane is a stage reading one topic. A verifier has two, an urgent and a normal one."""

from dataclasses import dataclass
from typing import Any, Literal

from ...agents.stage import Stage
from ...schemas import Topic
from ..resources import Resources
from ..topology import Row
from ..urgency import URGENT_TOPICS, SendingAhead, SpreadTracker

Priority = Literal["first", "urgent", "normal"]  # `first` is for every stage that does not verify


@dataclass(frozen=True)
class Lane:
    row: Row
    topic: Topic
    priority: Priority

    @property
    def name(self) -> str:
        """Also names its consumer group."""
        return f"{self.row.name}-urgent" if self.priority == "urgent" else self.row.name

    @property
    def verifies(self) -> bool:
        return self.priority != "first"


def lanes_of(row: Row) -> list[Lane]:
    if row.reads not in URGENT_TOPICS:
        return [Lane(row, row.reads, "first")]
    return [Lane(row, URGENT_TOPICS[row.reads], "urgent"), Lane(row, row.reads, "normal")]


def urgent_topics_of(row: Row) -> set[Topic]:
    """Those that it reads or writes."""
    return {URGENT_TOPICS[topic] for topic in (row.reads, *row.writes) if topic in URGENT_TOPICS}


def build_stage(row: Row, resources: Resources) -> Stage[Any]:
    stage, settings = row.build(resources), resources.settings
    if URGENT_TOPICS.keys().isdisjoint(row.writes):
        return stage
    return SendingAhead(stage, settings.urgent_checkworthiness, SpreadTracker(settings.urgent_authors))
