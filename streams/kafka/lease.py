"""What a worker has fetched, finished and committed of the partitions that it holds."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from aiokafka import TopicPartition

from ...schemas import SetupError


@dataclass
class Progress:
    """Offsets in one partition. Each is that of the next record, as in a commit."""

    fetched: int
    finished: int
    committed: int | None = None
    log_end: int = 0
    moved_at: float = field(default_factory=time.monotonic)
    sent_at: deque[float] = field(default_factory=deque)  # of each unfinished run, by the producer's clock

    @property
    def lag(self) -> int:
        return max(0, self.log_end - self.finished)

    def waited(self, wall_clock: float) -> float:
        """The age of the oldest record that is fetched and not finished."""
        return max(0, wall_clock - self.sent_at[0]) if self.sent_at else 0

    def saw_log_end(self, offset: int, now: float) -> None:
        if not self.lag:
            self.moved_at = now  # time spent with nothing to do is no stall
        self.log_end = offset

    def stalled(self, now: float, patience: float) -> bool:
        return self.lag > 0 and now - self.moved_at > patience


class Lease:
    """One assignment of partitions, from one rebalance to the next.

    Once it has ended, no new batch of its records is started: their next owner reads them again.
    """

    def __init__(self, partitions: Iterable[TopicPartition]) -> None:
        self.partitions = sorted(partitions)
        self.progress: dict[TopicPartition, Progress] = {}
        self.ended = asyncio.Event()

    def starting_at(self, partition: TopicPartition, offset: int) -> Progress:
        """The partition's progress, which begins at `offset` if this is the first sight of it."""
        if partition not in self.progress:
            self.progress[partition] = Progress(fetched=offset, finished=offset)
        return self.progress[partition]

    def finish(self, partition: TopicPartition, start: int, end: int) -> None:
        progress = self.progress[partition]
        if start != progress.finished:
            raise SetupError(
                f"Offsets {progress.finished} to {start} of {partition.topic}[{partition.partition}] were "
                "fetched but never handled. They are not committed, so a restart will read them again."
            )
        progress.finished, progress.moved_at = end, time.monotonic()
        if progress.sent_at:
            progress.sent_at.popleft()

    def uncommitted(self) -> dict[TopicPartition, int]:
        known = self.progress.copy()  # the consumer's thread adds to it
        return {partition: at.finished for partition, at in known.items() if at.finished != at.committed}
