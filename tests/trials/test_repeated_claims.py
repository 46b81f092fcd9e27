"""Posts that repeat a few claims in varied words: a narrative for each, and one alert a narrative."""

from collections import Counter, defaultdict
from contextlib import closing

from claimstream.schemas.alerts import Rule, Terms
from claimstream.store.narratives import Narratives
from claimstream.streams.alerting import alerts_of
from tests.alerts.receivers import Receiver
from tests.claims.narratives import repeats
from tests.support.monitors import monitor_with
from tests.trials.forms import forms


@forms(
    "name, claims, wordings, total, most, strays",
    short=("tune", range(6), 2, 120, 9, 0),
    long=("held_out", range(20), 5, 10_000, 50, 15),
)
def test_repeats_make_few_narratives_and_one_alert_each(
    tmp_path, name, claims, wordings, total, most, strays
):
    posts = repeats.posts(name, total, chosen=claims, wordings=wordings)
    with monitor_with(tmp_path) as monitor, closing(Receiver()) as receiver:
        terms = Terms(name="all", rule=Rule(verdicts=["unverified"]))  # there is no evidence
        alerts_of(monitor.resources).subscribe(terms, receiver.url, from_http=False)
        members = defaultdict(list)
        for verdict in monitor.watch(posts):
            members[verdict.narrative_id].append(verdict)
        rows = Narratives(monitor.resources.repository).top(limit=1_000)

    sizes = [row.count for row in rows]
    print(f"{total} posts, {sum(sizes)} flagged: {len(rows)} narratives of {sizes}")
    # A claim and its denial share a narrative, on its two sides.
    sides = defaultdict(Counter)
    for id_, each in members.items():
        for verdict in each:
            sides[id_, verdict.stance == "denies"][verdict.post_id.partition("-")[0]] += 1
    misplaced = sum(each.total() - max(each.values()) for each in sides.values())
    print(f"{misplaced} posts are with another claim")
    assert misplaced <= strays
    assert len(set().union(*sides.values())) == len(claims)
    assert {row.id: (row.count, row.authors) for row in rows} == {
        id_: (len(each), len({verdict.author for verdict in each})) for id_, each in members.items()
    }
    alerted = Counter(request.json["data"]["claim"]["narrative_id"] for request in receiver.requests)
    assert alerted == dict.fromkeys(members, 1)
    assert len(rows) <= most
