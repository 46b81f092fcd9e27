"""Where `segment` sends the sentences of posts in each language, and how often the diff vetoes a true pair.

python benchmarks/routing.py DATA
"""

import gzip
import json
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from claimstream.agents.segment import NOT_ENGLISH, Segment
from claimstream.claims.diff import Sides, diff
from claimstream.claims.standalone import as_sentence
from claimstream.claims.statements import StatementReader
from claimstream.claims.utterances import utterance_on
from claimstream.schemas import Claim, Post, Receipt
from claimstream.text.names import NameFinder
from claimstream.text.quantities import load_quantity_finder

SEVEN = ("en", "es", "pt", "fr", "de", "ar", "hi")
UNSEEN_ENGLISH = slice(15_000, 25_000)  # the thresholds were tuned on earlier rows
ASIDE = "set aside"


def rows_of(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def posts_of(rows: list[dict[str, Any]]) -> list[Post]:
    return [Post(id=str(number), source="benchmark", text=row["text"]) for number, row in enumerate(rows)]


def routes(posts: list[Post]) -> Counter[str]:
    """Each post by the language that most of its text is checked in."""
    segment, found = Segment(SEVEN), Counter[str]()
    for post in posts:
        lengths = Counter[str]()
        for _, record in segment.process([post]):
            if isinstance(record, Claim):
                lengths[record.lang] += len(record.text)
            elif isinstance(record, Receipt) and record.reason == NOT_ENGLISH:
                lengths[ASIDE] += len(record.text or "")
        found.update(route for route, _ in lengths.most_common(1))
    return found


def report_routes(name: str, rows: list[dict[str, Any]]) -> None:
    by_language = defaultdict(list)
    for row in rows:
        by_language[row.get("lang", "en")].append(row)
    for code, own in sorted(by_language.items()):
        found = routes(posts_of(own))
        right = found[code if code in SEVEN else ASIDE] / found.total()
        print(f"{name} {code}: {right:.1%} of {found.total():,} {dict(found.most_common())}")


def report_vetoes(pairs: list[dict[str, Any]]) -> None:
    reader, vetoed = StatementReader(load_quantity_finder(), NameFinder()), 0
    for pair in pairs:
        sentence = utterance_on(pair["text"], pair["claim"], lang=pair["lang"]).sentence
        texts = [(as_sentence(text, None), None) for text in (sentence, pair["text"], pair["claim"])]
        said, post, checked = reader.read(texts, pair["lang"])
        vetoed += not all(each.agrees for each in diff(Sides(said, post, checked, lambda: False)))
    print(f"The diff finds a conflict between {vetoed} of {len(pairs)} posts and their own claims")


def seconds(languages: tuple[str, ...], posts: list[Post]) -> float:
    start = time.process_time()
    Segment(languages).process(posts)
    return time.process_time() - start


def main(data: Path) -> None:
    pairs = rows_of(data / "languages/post_claims_multilingual/dev.jsonl.gz")
    english = rows_of(data / "inputs/chatter/tweets.jsonl.gz")[UNSEEN_ENGLISH]
    report_routes("posts", pairs)
    report_routes("chatter", [*rows_of(data / "languages/chatter/dev.jsonl.gz"), *english])
    report_vetoes(pairs)
    posts = posts_of(english)
    ratio = seconds(SEVEN, posts) / seconds(("en",), posts)
    print(f"Segmenting English takes {ratio:.2f} times as long with seven languages")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
