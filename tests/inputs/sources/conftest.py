import time
from contextlib import closing

import pytest

from claimstream.inputs.sources.filters import Filters
from claimstream.inputs.sources.inputs import Inputs
from claimstream.streams.settings import load_settings


@pytest.fixture
def read(tmp_path):
    """An input's first `count` items, and any that follow before it goes idle. Its cursor is then saved."""

    def read(name, count=10**6, filters=None, from_now=False, on_skip=lambda _: None, **settings):
        quick = {"source_retry_seconds": 0.001, "source_silence_seconds": 0.7, "feed_poll_seconds": 0.05}
        inputs = Inputs(load_settings(home=tmp_path, **quick | settings), "test", from_now=from_now)
        inputs.filters = filters or Filters()
        items, deadline = [], time.monotonic() + 60
        with closing(inputs.read(str(name), lambda _: None, on_skip)) as source:
            was_idle = False
            for item in source:
                if item is None and ((was_idle and len(items) >= count) or time.monotonic() > deadline):
                    break
                was_idle = item is None
                items += [item] if item else []
        return items

    return read
