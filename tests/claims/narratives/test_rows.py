"""A row is true to its stored verdicts, whatever is repeated, revised, deleted or cut short."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from claimstream.claims.narratives import grouping, keeper
from claimstream.claims.narratives.grouping import Grouper
from claimstream.claims.narratives.keeper import Keeper
from claimstream.schemas import Retraction, Review, UnavailableError
from claimstream.schemas.base import now
from claimstream.store.narratives import NARRATIVES
from claimstream.store.narratives.records import RECOUNTS, WORDINGS
from claimstream.streams.upkeep.jobs import Upkeep
from tests.claims.narratives.repeats import START, deletion, sighting

CLAIM = "Vaccines cause autism in children."
SHOUTED = "BREAKING: VACCINES CAUSE AUTISM IN CHILDREN!!! #truth"
MISSPELT = "vacines cause autism in children"


def everything_kept(worker):
    repositories = map(worker.resources.repository, (NARRATIVES, WORDINGS))
    return " ".join(record.model_dump_json() for repository in repositories for record in repository.find())


def revised(verdict, /, **fields):
    return verdict.model_copy(update={"decided_at": now(), **fields})


def test_a_row_through_replays_a_restart_revisions_and_deletions(new_worker):
    worker = new_worker()
    early = [sighting(1, "Vaccines cause autism in childrn", author="ann"), sighting(2, SHOUTED, minute=50)]
    late = [sighting(3, MISSPELT, minute=100, author="ann"), sighting(4, CLAIM, minute=130, author=None)]
    worker.put(*early)
    worker = new_worker()
    first, second, third, fourth = worker.put(*early, *late, *late)
    row = worker.row_of(first)
    assert (row.count, row.authors, row.rate, row.earlier_rate, row.text) == (4, 2, 2, 1, CLAIM)
    assert (row.first_seen, row.last_seen) == (START, START + timedelta(minutes=130))
    assert [each.id for each in worker.narratives.rising(since=START)] == [row.id]
    assert worker.narratives.rising() == worker.narratives.top(labels=["refuted"]) == []

    worker.put(revised(second, verdict="refuted", method="fact-check"))
    row = worker.row_of(first)
    assert (row.verdict, row.text, row.labels) == ("refuted", SHOUTED, {"refuted": 1, "unverified": 3})

    review = Review(verdict="disputed", reviewer="rev", reviewed_at=now())
    worker.put(revised(third, verdict="disputed", method="review", review=review))
    row = worker.row_of(first)
    assert (row.verdict, row.reviewed, row.verdict_id, row.count) == ("disputed", True, third.id, 4)

    worker.put(deletion(first), deletion(third))
    row = worker.row_of(first)
    assert (row.verdict, row.count, row.authors, row.first_seen) == ("refuted", 2, 1, second.posted_at)
    assert not any(trace in everything_kept(worker) for trace in ("childrn", "vacines", first.id, third.id))
    (fifth,) = new_worker().put(sighting(5, "Wow, vaccines cause autsim in children"))
    assert fifth.narrative_id == first.narrative_id

    worker.put(*map(deletion, (second, fourth, fifth)), *early)
    assert everything_kept(worker) == ""


def test_workers_that_meet_a_claim_at_once_start_one_narrative(new_worker):
    workers = [new_worker() for _ in range(3)]
    workers[0].put(sighting("first", "The harbour bridge closed in March."))
    spellings = ["Vaccines cause autsim in children", "Vacines cause autism in children", CLAIM]

    def put(number):
        return [workers[number].put(sighting(f"{number}-{n}", spellings[number]))[0] for n in range(3)]

    with ThreadPoolExecutor(3) as threads:
        stored = [verdict for some in threads.map(put, range(3)) for verdict in some]
    assert len({verdict.narrative_id for verdict in stored}) == 1
    assert workers[0].row_of(stored[0]).count == 9


def test_a_worker_that_outlasts_its_lease_starts_no_second_narrative(new_local_worker, monkeypatch):
    monkeypatch.setattr(grouping, "LEASE_SECONDS", 0)
    slow, quick = Grouper(new_local_worker().resources), new_local_worker()
    learn, overtaking = slow._learn, []

    def learn_slowly(*arguments, **options):
        learn(*arguments, **options)
        if not overtaking:
            overtaking.extend(quick.put(sighting(2, CLAIM)))

    slow._learn = learn_slowly
    assert slow.narratives_of([sighting(1, MISSPELT)]) == [(overtaking[0].narrative_id, None)]


def test_an_edit_moves_a_post_to_the_narrative_of_its_new_words(new_local_worker):
    worker = new_local_worker()
    before, other = worker.put(sighting(1, "The bridge cost $40 million."), sighting(2, CLAIM))
    edit = Retraction(post_key=before.post_key, post_version=2, deleted=False)
    (after,) = worker.put(edit, sighting(1, CLAIM, post_version=2))
    assert after.narrative_id == other.narrative_id
    assert [row.count for row in worker.narratives.top()] == [2]
    assert "bridge" not in everything_kept(worker)


def test_a_deletion_leaves_no_trace_in_the_files(new_local_worker, tmp_path):
    worker = new_local_worker()
    secret, _ = worker.put(sighting(1, "Quentin Zabriskie stole the payroll."), sighting(2, CLAIM))
    worker.put(deletion(secret))
    files = list(tmp_path.glob("store/narrative*"))
    assert files
    assert not [file.name for file in files if b"Zabriskie" in file.read_bytes()]


def test_a_crash_after_the_store_removed_a_verdict_is_made_good(new_local_worker, monkeypatch):
    worker = new_local_worker()
    first, _ = worker.put(sighting(1, CLAIM), sighting(2, SHOUTED))

    def crash(*_):
        raise UnavailableError("the test's crash")

    with monkeypatch.context() as patched, pytest.raises(UnavailableError):
        patched.setattr(keeper, "recount", crash)
        worker.put(deletion(first))
    worker = new_local_worker()
    worker.put(deletion(first))
    Upkeep(worker.resources).finish()
    assert (worker.row_of(first).count, worker.row_of(first).text) == (1, SHOUTED)


def test_a_large_narrative_is_counted_by_upkeep(new_local_worker, monkeypatch):
    monkeypatch.setattr(keeper, "LARGE", 1)
    monkeypatch.setattr(keeper, "_SIGHTINGS_A_SECOND", 0.001)
    worker = new_local_worker()
    first, _ = worker.put(sighting(1, CLAIM), sighting(2, CLAIM))
    worker.put(sighting(3, CLAIM))
    assert worker.row_of(first).count == 2
    Upkeep(worker.resources).finish()
    assert worker.row_of(first).count == 3
    assert worker.resources.repository(RECOUNTS).count() == 0


def test_idle_narratives_are_retired_and_stay_so(new_local_worker):
    worker = new_local_worker()
    old, _ = worker.put(sighting(1, CLAIM), sighting(2, CLAIM))
    cut_off = now()
    (recent,) = worker.put(sighting(3, "The bridge cost $40 million."))
    Keeper(worker.resources).retire(cut_off)
    worker.put(deletion(old))
    assert [row.id for row in worker.narratives.top()] == [recent.narrative_id]
    assert "autism" not in everything_kept(worker)


def test_expired_verdicts_leave_their_narratives(new_local_worker):
    worker = new_local_worker()
    old = sighting(1, CLAIM).model_copy(update={"decided_at": now() - timedelta(days=100)})
    _, recent = worker.put(old, sighting(2, SHOUTED))
    Upkeep(worker.resources).finish()
    assert worker.row_of(recent).count == 1
    assert old.id not in everything_kept(worker)


def test_memory_is_bounded_and_keeps_what_was_repeated(new_local_worker):
    worker = new_local_worker()
    grouper = Grouper(worker.resources, capacity=4)
    (narrative,) = set(grouper.narratives_of([sighting(1, CLAIM), sighting(2, MISSPELT)]))
    others = grouper.narratives_of([sighting(n, f"The bridge cost ${n} million.") for n in range(10, 20)])
    assert len(set(others)) == 10
    assert len(grouper._known._neighbours) == 4
    assert grouper.narratives_of([sighting(3, "Vaccines cause autsim in children")]) == [narrative]
