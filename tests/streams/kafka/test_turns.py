"""The order in which lanes get the model thread."""

import asyncio

import pytest

from claimstream.streams.kafka import turns as module
from claimstream.streams.kafka.turns import Turns

PATIENT = {"first": 0, "urgent": 1_000, "normal": 2_000}


async def work(turns, priority, batches, done):
    for left in reversed(range(batches)):
        async with turns.turn(priority, priority, lambda left=left: left > 0):
            done.append(priority)
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.001)  # delivers its outputs


def test_a_lane_with_more_to_do_keeps_its_place_while_it_delivers(monkeypatch):
    monkeypatch.setattr(module, "RETURN_SECONDS", 100)
    done = []

    async def main():
        turns = Turns(patience=PATIENT)
        await asyncio.gather(*(work(turns, each, 3, done) for each in ("normal", "urgent", "first")))

    asyncio.run(main())
    assert done == ["normal", *["first"] * 3, *["urgent"] * 3, "normal", "normal"]


@pytest.mark.timeout(60)
def test_endless_detection_starves_nobody():
    async def main():
        turns, done = Turns(patience=PATIENT | {"normal": 0.02}), []
        detecting = asyncio.create_task(work(turns, "first", 10**9, done))
        await work(turns, "normal", 3, done)
        assert not detecting.done()
        assert "first" in done

    asyncio.run(main())


@pytest.mark.timeout(60)
def test_only_urgent_claims_are_verified_beside_filters_that_fall_behind(monkeypatch):
    done = []

    async def main():
        filters = Turns()
        others = Turns(yields_to=filters, patience=PATIENT)
        async with filters.turn("filter", "first"):
            monkeypatch.setattr(module, "BEHIND_SECONDS", 0)
            await work(others, "normal", 1, done)  # to be busy is not to be behind
            filters.note_full_batch()
            waiting = asyncio.create_task(work(others, "normal", 1, done))
            await work(others, "urgent", 2, done)
            done.append("filtered")
        await waiting

    asyncio.run(main())
    assert done == ["normal", "urgent", "urgent", "filtered", "normal"]


@pytest.mark.timeout(60)
def test_a_failure_or_a_cancelled_wait_frees_the_thread():
    async def main():
        turns, done = Turns(patience=PATIENT), []
        with pytest.raises(ZeroDivisionError):
            async with turns.turn("first", "first", lambda: True):
                waiting = asyncio.create_task(work(turns, "urgent", 1, done))
                await asyncio.sleep(0)
                waiting.cancel()
                raise ZeroDivisionError
        await work(turns, "normal", 1, done)
        assert done == ["normal"]

    asyncio.run(main())
