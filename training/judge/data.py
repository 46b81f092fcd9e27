"""Writes the passage judge's train.jsonl and dev.jsonl, from the train parts of public sets."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from claimstream.claims.statements import words_of
from claimstream.evidence.passages import split_document
from claimstream.schemas import Evidence
from training.judge.events import event_pairs
from training.judge.figures import figure_pairs
from training.judge.near_misses import Corpus, near_misses
from training.judge.pairs import Pair, group_of, is_held_back, passage, passages_of, rows_in
from training.judge.variations import among_others, compounds, loosened, written_posts

# QuanTemp's labels are not of its snippets, and COVID-Fact calls unsupported claims refuted.
# SciFact is left out to measure a kind of claim and evidence that the judge has not been taught.
_SETS = "pairs/vitaminc pairs/fool_me_twice pairs/factcheck_bench pairs/check_covid"
_SETS += " pairs/averitec verify/fever"
_LABELS = ("supported", "refuted", "unverified")
# For each set, the pairs of each label and the longest in characters.
# The base was trained on FEVER, so it needs only a reminder.
_SHARES = {
    "vitaminc": ((480, 400, 400), 260),
    "figures": ((260, 220, 340), 230),
    "events": ((80, 100, 260), 200),
    "posts": ((190, 190, 250), 600),
    "compounds": ((30, 30, 50), 330),
    "fool_me_twice": ((300, 280, 0), 350),
    "factcheck_bench": ((150, 45, 190), 660),
    "check_covid": ((190, 170, 190), 420),
    "averitec": ((70, 90, 25), 600),
    "fever": ((80, 80, 200), 300),
    "vitaminc-near": ((0, 0, 150), 260),
    "fever-near": ((0, 0, 170), 330),
    "fool_me_twice-near": ((0, 0, 120), 330),
    "check_covid-near": ((0, 0, 50), 380),
    "averitec-near": ((0, 0, 30), 500),
    "real-claims-near": ((0, 0, 130), 280),
}
_DEV_SHARE = 0.07  # of those numbers, from the pairs that are held back


def labelled(data: Path) -> dict[str, list[Pair]]:
    sets = {"posts": list(written_posts())}
    for folder in (data / name for name in _SETS.split()):
        sets[folder.name] = [
            Pair(folder.name, group_of(row), passages_of(row), row["text"], row["label"])
            for row in rows_in(folder / "train.jsonl.gz")
            if row["label"] != "disputed"
        ]
    return sets


def mined(data: Path, sets: dict[str, list[Pair]], random: Random) -> list[Pair]:
    def own(name: str) -> Corpus:
        return Corpus(each for pair in sets[name] for each in pair.passages)

    def corpus(name: str) -> list[Evidence]:
        return [
            passage(row["text"], row["title"]) for row in rows_in(data / f"verify/{name}/corpus.jsonl.gz")
        ]

    wikipedia = Corpus([*corpus("fever"), *(split_document(each)[0] for each in corpus("hover"))])
    named = [p for p in sets["vitaminc"] if words_of(p.passages[0].title) <= words_of(p.claim)]
    real = [
        Pair("real-claims", row["text"], [passage(row["text"])], row["text"], "unverified")
        for row in rows_in(data / "verify/politifact/factchecks.jsonl.gz")
        if len(row["text"]) < 200
    ]
    return [
        *near_misses(random.sample(sets["fever"], 2_500), wikipedia, 1),
        *near_misses(random.sample(named, 2_500), own("vitaminc"), 1),
        *near_misses(sets["fool_me_twice"], own("fool_me_twice"), 1, same_title=True),
        *near_misses(sets["averitec"], own("averitec"), 1),
        *near_misses(random.sample(sets["check_covid"], 500), own("check_covid"), 1),
        *near_misses(random.sample(real, 1_500), Corpus(pair.passages[0] for pair in real), 1),
        *near_misses(random.sample(real, 700), wikipedia, 1),
    ]


def in_context(pairs: Sequence[Pair], share: float, misses: Sequence[Pair], random: Random) -> Iterator[Pair]:
    """Retrieval gives more than the deciding sentence: the rest of its passage, and other documents."""
    articles: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        articles[pair.group].append(pair)
    miss_of = {miss.claim: miss.passages[0] for miss in misses}
    for pair in pairs:
        if random.random() >= share:
            yield pair
        elif pair.claim in miss_of and len(miss_of[pair.claim].text) < 400 and random.random() < 0.5:
            both = [*pair.passages, miss_of[pair.claim]]
            yield replace(pair, passages=random.sample(both, len(both)))
        else:
            yield among_others(pair, articles[pair.group], random)


def all_pairs(data: Path, random: Random) -> list[Pair]:
    sets = labelled(data)
    misses = mined(data, sets, random)
    places = [row["names"][0] for row in rows_in(data / "pairs/world_bank/places.jsonl.gz")]
    places = [name for name in places if name.isalpha() and name != "World"]
    places += ["England", "Scotland", "Texas", "Ohio", "Ontario", "Leeds", "Chicago", "the UK", "the US"] * 4
    joined = [pair for name in ("posts", "fever") for pair in compounds(sets[name], random)]
    for name, share in (("vitaminc", 0.2), ("fever", 0.6), ("fool_me_twice", 0.4)):
        sets[name] = list(in_context(sets[name], share, misses, random))
    invented = [*figure_pairs(1_300, places, random), *event_pairs(900, places, random)]
    return [
        loosened(pair, random) if pair.set != "posts" and random.random() < 0.15 else pair
        for pair in (*(pair for each in sets.values() for pair in each), *misses, *joined, *invented)
    ]


def sampled(pairs: Sequence[Pair], times: float, random: Random, *, whole: bool) -> list[Pair]:
    """Each set's share, so that none drowns the rest. Long pairs cost most, so a small run has few."""
    kinds: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        length = len(pair.claim) + sum(len(each.text) for each in pair.passages)
        if pair.set in _SHARES and (whole or length <= _SHARES[pair.set][1]):
            kinds[pair.set, pair.label].append(pair)
    return [
        pair
        for (name, label), own in kinds.items()
        for pair in random.sample(own, min(len(own), round(times * _SHARES[name][0][_LABELS.index(label)])))
    ]


def write(pairs: Iterable[Pair], path: Path) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    with path.open("w", encoding="utf-8") as file:
        for number, pair in enumerate(pairs):
            row = {
                "id": f"{path.stem}-{number}",
                "set": pair.set,
                "first": pair.premise,
                "second": pair.claim,
            }
            file.write(json.dumps(row | {"label": pair.label}, ensure_ascii=False) + "\n")
            counts[pair.set, pair.label] += 1
    for name in sorted({name for name, _ in counts}):
        print(path.stem, name, *(counts[name, label] for label in _LABELS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the folders pairs and verify")
    parser.add_argument("out", type=Path)
    parser.add_argument("--times", type=float, default=1.4, help="so many times each set's share")
    parser.add_argument("--long", action="store_true", help="keep long pairs too, as for a GPU")
    asked, random = parser.parse_args(), Random(0)
    pairs = all_pairs(asked.data, random)
    asked.out.mkdir(parents=True, exist_ok=True)
    for part, times in (("train", asked.times), ("dev", asked.times * _DEV_SHARE)):
        own = [pair for pair in pairs if is_held_back(pair.group) == (part == "dev")]
        write(
            sorted(sampled(own, times, random, whole=asked.long), key=lambda pair: pair.group),
            asked.out / f"{part}.jsonl",
        )


if __name__ == "__main__":
    main()
