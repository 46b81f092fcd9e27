"""Fits the fact-check match on train data: `python -m benchmarks.matching.fit DATA HOME`.

HOME holds the Snopes and PolitiFact fact-checks.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from benchmarks.matching.fit_ranking import fit_rankers
from benchmarks.matching.posts import contrasts, headlines, labelled_tweets, sentences
from benchmarks.workload import Row
from claimstream.lab.logistic import fit_linear
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.finding import Case
from claimstream.verification.leads import LeadFinder
from claimstream.verification.logistic import Linear
from claimstream.verification.match_curves import SHIPPED, shipped_curves
from claimstream.verification.methods.fact_check.comparing import ComparedCheck, MatchReader


def labelled_readings(
    posts: Sequence[Row], cases: Sequence[Case], resources: Resources
) -> list[tuple[ComparedCheck, bool]]:
    """Those that the claim diff lets through, and whether the post asserts the claim.

    A post that has a fact-check is paired only with that: others may check the same claim, unlabelled.
    """
    rows, reader = {post["id"]: post for post in posts}, MatchReader(resources)
    labelled = []
    for reading in (reading for each in reader.compare(cases) for reading in each if not reading.differences):
        row = rows[reading.pair.claim.post_id]
        if "matches" not in row or reading.pair.fact_check.id in row["matches"]:
            labelled.append((reading, row.get("label") in ("asserts", "unchanged")))
    reader.weigh([reading for reading, _ in labelled])
    return [(reading, asserts) for reading, asserts in labelled if reading.features]


def save(**curves: Linear) -> None:
    SHIPPED.write_text(shipped_curves().model_copy(update=curves).model_dump_json(indent=2) + "\n", "utf-8")
    shipped_curves.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("home", type=Path)
    arguments = parser.parse_args()
    data = arguments.data
    with Resources(load_settings(home=arguments.home)) as resources:
        ranking, reranking = fit_rankers(data, resources)
        save(ranking=ranking, reranking=reranking)
        posts = [*labelled_tweets(data, "train"), *contrasts(data, "train", 60), *headlines(data, "train")]
        cases = LeadFinder(resources).cases(sentences(posts))
        labelled = labelled_readings(posts, cases, resources)
        save(asserting=fit_linear([(reading.features, asserts) for reading, asserts in labelled]))


if __name__ == "__main__":
    main()
