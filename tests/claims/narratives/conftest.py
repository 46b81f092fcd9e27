from contextlib import ExitStack

import pytest

from claimstream.store.narratives import Narratives
from claimstream.streams.topology import TOPOLOGY
from tests.support.monitors import monitor_with


class Worker:
    """The two last stages, with connections and memory of its own."""

    def __init__(self, resources):
        self.resources = resources
        self.stages = [row.build(resources) for row in TOPOLOGY if row.name in ("narratives", "store")]
        self.narratives = Narratives(resources.repository)

    def put(self, *records):
        for stage in self.stages:
            records = [output.record for output in stage.process(records)]
        return records

    def row_of(self, verdict):
        return self.narratives.get([verdict.narrative_id]).get(verdict.narrative_id)


def _workers(home, settings):
    with ExitStack() as stack:
        yield lambda: Worker(stack.enter_context(monitor_with(home, **settings)).resources)


@pytest.fixture
def new_worker(back_end, tmp_path):
    yield from _workers(tmp_path, back_end.settings())


@pytest.fixture
def new_local_worker(tmp_path):
    yield from _workers(tmp_path, {})
