import asyncio
import signal

import pytest

from claimstream.streams.kafka.worker import on_stop_signal


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("is_unix", [True, False])
def test_a_signal_stops_the_worker_on_any_event_loop(monkeypatch, number, is_unix):
    async def run():
        loop, stopping = asyncio.get_running_loop(), asyncio.Event()
        if not is_unix:  # Windows's loops inherit this method, which only raises
            monkeypatch.setattr(
                type(loop), "add_signal_handler", asyncio.AbstractEventLoop.add_signal_handler
            )
        with on_stop_signal(stopping.set):
            signal.raise_signal(number)
            await asyncio.wait_for(stopping.wait(), 30)

    before = signal.getsignal(number)
    asyncio.run(run())
    assert signal.getsignal(number) == before
