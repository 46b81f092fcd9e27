"""A verifier starts behind, on topics that the release before urgent topics left."""

import sys
from datetime import datetime

import pytest

from claimstream.schemas import Claim, Topic
from claimstream.streams import Monitor
from claimstream.streams.urgency import URGENT_TOPICS
from tests.desk.serving import serving
from tests.trials import stream

pytestmark = pytest.mark.servers

FAULTY = (sys.executable, "-m", "tests.support.faulty_worker")
TOWNS = [f"{start}{end}" for start in ("Ash", "Elm", "Oak", "Fern", "Moss", "Reed") for end in "abcdefghij"]


def claim(id_, text, checkworthiness=0.5):
    fields = {"id": id_, "post_id": id_, "post_key": f"post:{id_}", "author": id_, "text": text}
    return Claim(**fields, checkworthiness=checkworthiness).model_dump(mode="json", exclude={"sent_ahead"})


def ids(records):
    return sorted(each["id"] for each in records)


def test_detection_goes_first_then_urgent_claims_and_nothing_is_lost(embedded):
    old = {embedded.topic(topic) for topic in Topic if topic not in URGENT_TOPICS.values()}
    embedded.admin.create_topics({name: {"num_partitions": 4, "replication_factor": 1} for name in old})
    front = embedded.worker("quantities", "store", "store-receipts", kafka_partitions=1).ready()
    assert len(embedded.log_ends(Topic.URGENT_QUALITATIVE)) == 4, "as many partitions as its normal topic"

    left = [claim("left", "The mayor sold the harbour.", 0.99)]
    normal = [claim(f"normal-{town}", f"The mayor of {town} closed the library.") for town in TOWNS]
    worthy = [claim(f"worthy-{town}", f"The mayor of {town} took bribes.", 0.99) for town in TOWNS]
    viral = [claim(f"viral-{n}", "The dam has burst" + "!" * n) for n in range(8)]
    everything = left + normal + worthy + viral
    embedded.put(left, Topic.QUALITATIVE)
    embedded.put(normal + worthy + viral, Topic.OBJECTIVE)
    embedded.drain("quantities")

    urgent = ids(embedded.read(Topic.URGENT_QUALITATIVE))
    assert [id_ for id_ in urgent if not id_.startswith("viral")] == ids(worthy)
    assert len(urgent) == len(worthy) + 6 == front.total("urgent_claims_total"), "from the third author on"
    assert ids(embedded.read(Topic.QUALITATIVE)) == ids(everything)
    assert front.total("records_out_total", stage="quantities") == len(everything) - len(left)

    with serving(Monitor(**embedded.options, recheck_hours=0)) as desk:
        shown = desk.get("backlog")
        assert (shown["urgent"]["waiting"], shown["normal"]["waiting"]) == (len(urgent), len(everything))
        assert shown["normal"]["oldest_seconds"] >= shown["urgent"]["oldest_seconds"] > 0

        hang = embedded.folder / "hang-verifying"
        hang.touch()
        worker = embedded.worker("segment", "verify-text", program=FAULTY).ready()

        def backlog(name="claims"):
            return [worker.total(f"backlog_{name}", priority=each) for each in ("urgent", "normal")]

        embedded.put(stream.posts(3_000, examples=0, fresh=0, foreign=1))
        worker.wait_until(lambda: backlog() == [len(urgent), len(everything)], "the backlog to show")
        worker.wait_until(lambda: worker.total("consumer_lag_records", stage="segment") == 3_000, "the posts")
        assert min(backlog("age_seconds")) > 0
        assert backlog("retention_seconds") == [shown["retention_seconds"]] * 2
        hang.unlink()
        embedded.drain("segment", "verify-text", "store", "store-receipts")
        worker.wait_until(lambda: backlog() == backlog("age_seconds") == [0, 0], "the metric to fall")
        worker.wait_until(lambda: not desk.get("backlog")["normal"]["waiting"], "the desk to follow")

    verdicts = embedded.read(Topic.VERDICTS)
    assert ids(verdicts) == ids(everything), "each once"
    assert embedded.store.count_verdicts() == len(everything)
    assert embedded.store.count_receipts() == len(everything) + 3_000

    decided = {each["id"]: datetime.fromisoformat(each["decided_at"]) for each in verdicts}
    middle_of_normal = sorted(decided[id_] for id_ in ids(normal))[len(normal) // 2]
    assert max(decided[id_] for id_ in urgent) < middle_of_normal
    segmented = [each["at"] for each in embedded.read(Topic.RECEIPTS) if each["stage"] == "segment"]
    assert max(map(datetime.fromisoformat, segmented)) < middle_of_normal
