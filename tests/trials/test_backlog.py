"""A worker that starts far behind keeps its memory flat, and its place in every group."""

import psutil
import pytest

from claimstream.streams.topology import TOPOLOGY
from tests.trials import stream
from tests.trials.forms import forms

pytestmark = pytest.mark.servers

MEGABYTE = 2**20


@forms("total", short=4_000, long=200_000)
def test_a_backlog(embedded, total):
    # Nine posts in ten are in another language, and end at `segment`; the rest go through the models.
    posts = list(stream.posts(total, foreign=0.9, examples=0.01, fresh=0.0002))
    embedded.put(posts[: total // 4])
    worker = embedded.worker().ready()
    process, memory = psutil.Process(worker.pid), []
    # Posts that are set aside overtake the rest, so a count of receipts may come before any model has run.
    embedded.drain(timeout=3000)
    settled = process.memory_info().rss
    embedded.put(posts[total // 4 :])

    def is_done():
        memory.append(process.memory_info().rss)
        assert worker.get("/health")[0] == 200
        return embedded.is_drained()

    worker.wait_until(is_done, "the backlog to clear", timeout=3000, every=1)

    peak = max(memory)
    print(f"{total} posts: {settled / MEGABYTE:.0f} MB after a quarter, {peak / MEGABYTE:.0f} MB at the peak")
    assert peak - settled < 0.15 * settled
    assert worker.total("rebalances_total") == len(TOPOLOGY), "one assignment for each stage"
    assert worker.total("records_in_total", stage="segment") == total
    assert embedded.store.count_receipts() == worker.total("receipts_total") >= total
