"""Takes records through some rows of the topology, with lists for topics."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..agents.stage import Routed, Stage
from ..schemas import Topic
from .topology import Row

Topics = Mapping[Topic, Sequence[Any]]
Process = Callable[[str, Stage[Any], Sequence[Any]], list[Routed]]


def through(
    stages: Mapping[str, Stage[Any]], rows: Sequence[Row], before: Topics, process: Process
) -> Topics:
    """What the topics hold once these rows have read them."""
    topics = {topic: list(before.get(topic, ())) for topic in Topic}
    for row in rows:
        stage, records = stages[row.name], tuple(topics[row.reads])
        for start in range(0, len(records), row.batch_size):
            for topic, record in process(row.name, stage, records[start : start + row.batch_size]):
                topics[topic].append(record)
    return topics
