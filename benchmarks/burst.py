"""A steady stream, a tenfold burst, and the steady stream again: `python -m benchmarks.burst DATA`.

One worker runs every stage. A pile of posts first shows how fast it detects, and how fast it also verifies.
The burst's rate lies between the two. In the burst, one claim of middling check-worthiness goes viral.
"""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.load import (
    POSTS_FOR_FULL_LOAD,
    Rig,
    Schedule,
    command,
    due_at,
    evenly,
    first,
    percentiles,
    supply,
    warm_rig,
)
from benchmarks.workload import Row
from claimstream.schemas import Topic

SECONDS = 15
FOLD = 10
TOWARDS_DETECTIONS_LIMIT = 0.6  # the burst's rate: 0 is what the worker can verify, and 1 what it can detect
VIRAL_POSTS = 20
_CLAIMS = (Topic.QUANTITATIVE, Topic.QUALITATIVE)
_POINTS_A_PHASE = 3


def viral(rig: Rig, start: float, seconds: float) -> Schedule:
    """The claim is the middle one, by check-worthiness, of the posts of one sentence seen so far."""
    whole_posts = [
        claim for _, claim in rig.since(0, *_CLAIMS) if claim["checkworthiness"] and not claim["context"]
    ]
    text = sorted(whole_posts, key=lambda claim: claim["checkworthiness"])[len(whole_posts) // 2]["text"]
    return [
        (start + seconds * n / VIRAL_POSTS, {"id": f"viral-{n}", "author": f"sharer{n}", "text": text})
        for n in range(VIRAL_POSTS)
    ]


def losses(rig: Rig, start: float, posts: Sequence[Row], claims: Sequence[Row]) -> dict[str, int]:
    store = rig.deployment.store
    receipts = {post["id"]: store.receipts(post["id"]) for post in posts}
    ended = {receipt.id for each in receipts.values() for receipt in each}
    return {
        "posts with no receipt": sum(not each for each in receipts.values()),
        "sentences with no receipt": sum(
            each["id"] not in ended for _, each in rig.since(start, Topic.SENTENCES)
        ),
        "claims with no stored verdict": len(claims)
        - len(store.get_verdicts([each["id"] for each in claims])),
        "claims verified twice": max(0, len(rig.since(start, Topic.VERDICTS)) - len(claims)),
        "dead letters": len(rig.since(start, Topic.DEAD_LETTERS)),
    }


def measure(data: Path, work: Path, seconds: float = SECONDS) -> dict[str, str]:
    posts = supply(data)
    with warm_rig(data, work) as rig:
        full = rig.full_load(first(posts, 2 * POSTS_FOR_FULL_LOAD * seconds))
        rate = full.verified + TOWARDS_DETECTIONS_LIMIT * (full.detected - full.verified)
        schedule = [
            *evenly(posts, rate / FOLD, seconds),
            *evenly(posts, rate, seconds, start=seconds),
            *viral(rig, 1.5 * seconds, seconds / 2),
            *evenly(posts, rate / FOLD, 2 * seconds, start=2 * seconds),
        ]
        start = rig.run(sorted(schedule, key=lambda each: each[0]))
        detected = rig.since(start, *_CLAIMS)
        stored_at = {verdict["id"]: at for at, verdict in reversed(rig.since(start, Topic.STORED))}
        lost = losses(rig, start, [post for _, post in schedule], [claim for _, claim in detected])
    if any(lost.values()):
        raise SystemExit(f"The counts do not add up: {lost}")

    before = [(at, claim) for at, claim in detected if due_at(claim) < start + seconds]
    during = [(at, claim) for at, claim in detected if seconds <= due_at(claim) - start < 2 * seconds]
    spreading = [claim for _, claim in during if claim["post_id"].startswith("viral")]
    others = [claim for _, claim in during if not claim["post_id"].startswith("viral")]
    urgent, normal = ([claim for claim in others if claim["sent_ahead"] is ahead] for ahead in (True, False))

    def delays(claims: Sequence[Row]) -> str:
        return percentiles([stored_at[claim["id"]] - due_at(claim) for claim in claims])

    def waiting(moment: float) -> str:
        marks = [claim["sent_ahead"] for at, claim in detected if at <= moment < stored_at[claim["id"]]]
        return f"{marks.count(True)}, {marks.count(False)}"

    drained = max(stored_at[claim["id"]] for _, claim in during) - start
    first_verdict = min(stored_at[claim["id"]] for claim in spreading) - min(map(due_at, spreading))
    moments = [seconds * n / _POINTS_A_PHASE for n in range(2, 4 * _POINTS_A_PHASE + 1)]
    return {
        "posts a second that the worker can verify": f"{full.verified:.0f}",
        "posts a second at which detection itself stops keeping up": f"{full.detected:.0f}",
        f"posts a second, steadily and in the burst from {seconds:g} s to {2 * seconds:g} s": (
            f"{rate / FOLD:.0f}, {rate:.0f}"
        ),
        "before the burst: post to verdict, p50 and p95": delays([claim for _, claim in before]),
        "in the burst: post to detection": percentiles([at - due_at(claim) for at, claim in during]),
        f"  post to verdict, {len(urgent)} urgent claims": delays(urgent),
        f"  post to verdict, {len(normal)} normal claims": delays(normal),
        f"  post to verdict, {len(spreading)} posts of the viral claim": delays(spreading),
        "  the viral claim's first post to its first verdict": f"{first_verdict:.2f} s",
        **{f"urgent and normal claims waiting at {each:.0f} s": waiting(start + each) for each in moments},
        "from the burst's end to its last verdict": f"{drained - 2 * seconds:.1f} s",
        f"of {len(schedule):,} posts and {len(detected):,} claims: lost, or verified twice": str(
            sum(lost.values())
        ),
    }


if __name__ == "__main__":
    command(__doc__, measure, SECONDS, "the burst's length; the whole stream takes four times as long")
