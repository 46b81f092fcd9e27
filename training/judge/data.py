"""Writes the passage judge's train.jsonl and dev.jsonl, from the train parts of public sets."""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from claimstream.claims.statements import words_of
from claimstream.evidence.passages import split_document
from claimstream.schemas import Evidence
from claimstream.verification.methods.entailment.excerpts import coverage
from training.judge.figures import figure_pairs
from training.judge.near_misses import Corpus, near_misses
from training.judge.pairs import Pair, group_of, is_held_back, passage, passages_of, rows_in
from training.judge.variations import among_others, compounds, loosened, written_posts

# Left out: quantemp's labels are not of its snippets, and covid_fact calls unsupported claims refuted.
_SETS = "pairs/vitaminc pairs/anli pairs/fool_me_twice pairs/wice pairs/factcheck_bench pairs/check_covid"
_SETS += " pairs/averitec verify/fever verify/scifact"
_WEIGHTS = {"vitaminc": 0.6, "figures": 0.6, "factcheck_bench": 1.5, "scifact": 1.5, "check_covid": 1.5}
_COPIES = {
    "posts": 4,
    "fool_me_twice": 1,
    "factcheck_bench": 1,
    "check_covid": 1,
    "scifact": 1,
    "averitec": 1,
}
_MOST_HELD_BACK = 500  # of each set, so that none sets the calibration alone
_COVID = re.compile(r"covid|coronavirus|sars-cov", re.IGNORECASE)


def labelled(data: Path) -> dict[str, list[Pair]]:
    sets = {"posts": list(written_posts())}
    for folder in (data / name for name in _SETS.split()):
        sets[folder.name] = [
            Pair(folder.name, group_of(row), passages_of(row), row["text"], row["label"])
            for row in rows_in(folder / "train.jsonl.gz")
            if row["label"] != "disputed"
        ]
    # Its pages are long, and what supports the claim may have been cut.
    sets["wice"] = [
        pair
        for pair in sets["wice"]
        if pair.label != "supported" or coverage(words_of(pair.claim), pair.premise) > 0.7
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
        *near_misses(sets["scifact"], Corpus(corpus("scifact")), 2),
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
    joined = [pair for name in ("posts", "fever", "anli") for pair in compounds(sets[name], random)]
    for name, share in (("vitaminc", 0.2), ("fever", 0.6), ("fool_me_twice", 0.4)):
        sets[name] = list(in_context(sets[name], share, misses, random))
    pairs = []
    for pair in (
        *(p for each in sets.values() for p in each),
        *misses,
        *joined,
        *figure_pairs(1_300, places, random),
    ):
        copies = _COPIES.get(pair.set, 0)
        pairs.append(loosened(pair, random) if not copies and random.random() < 0.2 else pair)
        if not is_held_back(pair.group):
            pairs += [loosened(pair, random) for _ in range(copies)]
    return pairs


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
            row |= {"label": pair.label}
            file.write(json.dumps(row | {"weight": _WEIGHTS.get(pair.set, 1)}, ensure_ascii=False) + "\n")
            counts[pair.set, pair.label] += 1
    for name in sorted({name for name, _ in counts}):
        print(path.stem, name, *(counts[name, label] for label in ("supported", "refuted", "unverified")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the folders pairs and verify")
    parser.add_argument("out", type=Path)
    parser.add_argument("--without-covid", action="store_true", help="to measure a field that is new to it")
    arguments, random = parser.parse_args(), Random(0)
    train: list[Pair] = []
    held_back: dict[str, list[Pair]] = defaultdict(list)
    for pair in all_pairs(arguments.data, random):
        texts = " ".join([pair.set, pair.claim, *(each.title + each.text for each in pair.passages)])
        if not (arguments.without_covid and _COVID.search(texts)):
            (held_back[pair.set] if is_held_back(pair.group) else train).append(pair)
    arguments.out.mkdir(parents=True, exist_ok=True)
    write(sorted(train, key=lambda pair: pair.group), arguments.out / "train.jsonl")
    dev = (p for each in held_back.values() for p in random.sample(each, min(len(each), _MOST_HELD_BACK)))
    write(dev, arguments.out / "dev.jsonl")


if __name__ == "__main__":
    main()
