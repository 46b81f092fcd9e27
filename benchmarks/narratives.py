"""Groups real claims, each of which was checked apart, and prints the groups: there should be few.

python benchmarks/narratives.py DATA/verify/snopes/factchecks.jsonl.gz --claims 5000
"""

import argparse
import gzip
import json
import tempfile
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

from claimstream.claims.narratives.keeper import Keeper
from claimstream.schemas import Verdict
from claimstream.schemas.base import now
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.streams.topology import storing_of

BATCH = 24  # as the verify stages send them


def as_verdict(number: int, text: str) -> Verdict:
    ids = dict.fromkeys(("id", "post_id", "post_key"), str(number))
    fields = {"verdict": "unverified", "confidence": 0, "method": "none", "explanation": ""}
    return Verdict.model_validate(ids | fields | {"text": text, "decided_at": now()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="gzipped JSON lines, each with a text")
    parser.add_argument("--claims", type=int, default=5_000, help="how many different texts, from the start")
    arguments = parser.parse_args()
    with gzip.open(arguments.file) as lines:
        texts = list(islice(dict.fromkeys(json.loads(line)["text"] for line in lines), arguments.claims))

    groups = defaultdict(list)
    with tempfile.TemporaryDirectory() as home, Resources(load_settings(home=home, threads=1)) as resources:
        resources.encoder, resources.comparer  # noqa: B018 (loaded before the clock starts)
        keeper, stage, began = Keeper(resources), storing_of(resources), time.process_time()
        for start in range(0, len(texts), BATCH):
            batch = [as_verdict(n, text) for n, text in enumerate(texts[start : start + BATCH], start)]
            for _, stored in stage.process(keeper.placed(batch)):
                assert isinstance(stored, Verdict)
                groups[stored.narrative_id].append(stored.text)
        seconds = time.process_time() - began

    joined = [group for group in groups.values() if len(group) > 1]
    for group in joined:
        print("\n".join(group), end="\n\n")
    print(f"{len(texts)} claims, {len(groups)} narratives, {len(joined)} with several texts")
    print(f"{1000 * seconds / len(texts):.1f} ms of one core a claim, storing included")


if __name__ == "__main__":
    main()
