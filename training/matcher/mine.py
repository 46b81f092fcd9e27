"""Finds each unlabelled post's nearest fact-checks: `python -m training.matcher.mine DATA HOME WORK`.

HOME holds the Snopes and PolitiFact fact-checks. WORK gets `near.jsonl`.
"""

import json
import sys
from itertools import islice
from pathlib import Path

from claimstream.schemas import Claim
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.leads import LeadFinder
from claimstream.verification.ranking import QUICK
from training.matcher.posts import unlabelled


def main(data: Path, home: Path, work: Path) -> None:
    posts = unlabelled(data)
    with Resources(load_settings(home=home)) as resources, (work / "near.jsonl").open("w") as lines:
        finder = LeadFinder(resources)
        while batch := list(islice(posts, 128)):
            claims = [
                Claim(id="", post_id="", post_key="", text=post.text, speaker=post.speaker) for post in batch
            ]
            for post, hits in zip(
                batch, finder.fact_checks(claims, QUICK._replace(doubt=(1, 0))), strict=True
            ):
                near = [(hit.entry.evidence.id, round(hit.score, 4), round(hit.cosine, 3)) for hit in hits]
                lines.write(json.dumps({"id": post.id, "near": near}) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
