import socket
import time
from contextlib import closing

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from claimstream.inputs.sources.filters import Filters
from claimstream.inputs.sources.inputs import Inputs
from claimstream.schemas import SetupError
from claimstream.streams.settings import load_settings
from tests.support.processes import LOOPBACK, free_port, wait_until
from tests.support.services import commit, jetstream, web_service


def ages(port):
    text = httpx.get(f"http://{LOOPBACK}:{port}/metrics", trust_env=False).text
    (family,) = text_string_to_metric_families(text)
    assert family.name == "claimstream_source_last_event_age_seconds"
    return {sample.labels["source"]: sample.value for sample in family.samples}


def test_each_source_has_the_age_of_its_last_event_and_a_heartbeat_is_none(tmp_path):
    def heartbeats(ask):
        ask.reply()
        while True:
            ask.wfile.write(b":thump\n\n")
            time.sleep(0.02)

    port, behind = (
        free_port(),
        commit(0, "Filtered out") | {"time_us": (time.time_ns() - 600 * 10**9) // 1_000},
    )
    inputs = Inputs(load_settings(home=tmp_path, source_metrics_port=port), "test", filters=Filters(["tax"]))
    with jetstream([behind]) as (bluesky, _), web_service({"/api/v1/streaming/hashtag": heartbeats}) as url:
        names = (bluesky, f"mastodon:{url}#one", f"mastodon:{url}#two")
        sources = [inputs.read(name, lambda _: None, lambda _: None) for name in names]
        assert [next(source) for source in sources] == [None] * 3
        mastodon = f"Mastodon at {url.removeprefix('http://')}"
        wait_until(
            lambda: ages(port)[f"Bluesky at {bluesky.removeprefix('ws://')}"] >= 600, "Bluesky's event"
        )
        wait_until(lambda: ages(port)[f"{mastodon} (2)"] > 1, "the age to grow through the heartbeats")
        sources[1].close()
        assert 1 < ages(port)[mastodon] < 600
        for source in sources:
            source.close()
    with pytest.raises(httpx.ConnectError):
        ages(port)


def test_a_port_that_is_taken_is_named(read):
    with closing(socket.create_server((LOOPBACK, 0))) as taken, jetstream([]) as (url, _):
        port = taken.getsockname()[1]
        with pytest.raises(SetupError, match=f"Cannot serve metrics on {LOOPBACK}:{port}"):
            read(url, source_metrics_port=port)
