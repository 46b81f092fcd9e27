"""Who inherits a rating: `python -m benchmarks.matching.score DATA HOME [SET...]`.

HOME holds the Snopes and PolitiFact fact-checks. Every sentence goes to verification, past the filters.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from scipy.stats import binomtest

from benchmarks.matching.posts import contrasts, headlines, labelled_tweets, sentences
from benchmarks.workload import Row
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.finding import Finding
from claimstream.verification.leads import LeadFinder
from claimstream.verification.methods import load_methods
from claimstream.verification.verifier import Verifier

SETS = {
    "tweets": labelled_tweets,
    "contrasts": lambda data, split: contrasts(data, split, 100),
    "headlines": headlines,
}


def decided(posts: Sequence[Row], verifier: Verifier) -> dict[str, list[Finding]]:
    findings = defaultdict(list)
    claims = iter(sentences(posts))
    while batch := list(islice(claims, 256)):
        for claim, finding in zip(batch, verifier.verify(batch), strict=True):
            if finding.label != "unverified":
                findings[claim.post_id].append(finding)
    return findings


def report(name: str, posts: Sequence[Row], findings: dict[str, list[Finding]]) -> None:
    """Lists what has to be read: each verdict that is not plainly right."""
    kinds = defaultdict(list)
    for post in posts:
        found, kind = findings.get(post["id"], []), post.get("label", "all")
        is_own = any(each.evidence[0].id in post.get("matches", ()) for each in found)
        should_inherit = kind in ("asserts", "unchanged")
        kinds[kind].append(is_own if should_inherit else bool(found))
        for finding in [] if should_inherit and is_own else found:
            print(f"  {kind}, {finding.label} {finding.confidence:.2f}: {post['text']!r}")
            print(f"    by {finding.method}: {finding.evidence[0].text!r}")
    for kind, inherited in sorted(kinds.items()):
        count, total = sum(inherited), len(inherited)
        low, high = binomtest(count, total).proportion_ci(method="wilson")
        print(f"{name} {kind}: {count} of {total}, {count / total:.1%} ({low:.1%} to {high:.1%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("sets", nargs="*", default=list(SETS), help=", ".join(SETS))
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    parser.add_argument("--method", default="fact-check")
    arguments = parser.parse_args()
    with Resources(load_settings(home=arguments.home)) as resources:
        methods = load_methods(arguments.method, resources)
        verifier = Verifier(LeadFinder(resources), methods, resources.index.revision)
        for name in arguments.sets:
            posts = SETS[name](arguments.data, arguments.split)
            report(name, posts, decided(posts, verifier))


if __name__ == "__main__":
    main()
