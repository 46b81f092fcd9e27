"""The matcher's rows: `python -m training.matcher.corpus DATA WORK`, after `training.matcher.mine`.

Rows are split by claim. `test.jsonl` has the public dev parts, and `pool.jsonl` those for a teacher.
"""

import csv
import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.matching.posts import contrasts, fact_checks, headlines, labelled_tweets, spoken_labels
from benchmarks.workload import PUBLISHERS, Row, as_file, rows
from claimstream.claims.utterances import utterance_on
from claimstream.lab.detection.shipped.claims import loaded
from claimstream.models.matcher import Asked, Utterance, asked_later
from claimstream.schemas.base import digest
from claimstream.text.sentences import split_sentences
from claimstream.text.words import terms
from training.matcher.chatter import near_chatter
from training.matcher.posts import HERE, Source, unlabelled, written

DEV_DEBATE, DEV_DAYS = "20160926", ("2016-09-26", "2016-09-27")
NOT_IT = ("discusses", "unrelated")
_TWEET_LABELS = {"asks": "discusses", "related": "discusses"}
_CONTRAST_LABELS = {"unchanged": "asserts", "negation": "denies", "debunk": "denies", "question": "discusses"}
_LATER_KINDS = dict.fromkeys(("tone-and-near-truth", "reply-under-parent", "what-is-left-out"), "tone")
_LATER_KINDS["sayings-and-sources"] = "sayings"
_LATER_KINDS["doubts-and-near-truths"] = "doubts"


class Pair(NamedTuple):
    set: str
    id: str
    group: str  # the claim that it is split by
    asked: Asked
    label: str | tuple[str, ...]
    weight: float = 1.0

    def as_row(self) -> Row:
        first, second = self.asked.as_pair()
        return {
            "id": self.id,
            "set": self.set,
            "first": first,
            "second": second,
            "label": self.label,
            "weight": self.weight,
        }


def table(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def overlap(claim: str, text: str) -> float:
    words = set(terms(claim))
    return len(words.intersection(terms(text))) / max(1, len(words))


def kept_back(data: Path, checks: Iterable[Row]) -> set[str]:
    """The fact-checks of the dev posts and of the dev debate, which are never trained on."""
    scored = (row for name in PUBLISHERS for row in rows(data / f"verify/{name}/dev.jsonl.gz"))
    of_the_debate = {row["id"] for row in checks if row.get("claim_date") in DEV_DAYS}
    return {key for row in scored for key in row["matches"]} | of_the_debate


class Corpus:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.chance = data, random.Random(0)
        self.checks = {row["id"]: row for name in PUBLISHERS for row in fact_checks(data, name)}
        self.sources = {source.id: source for source in unlabelled(data)}
        self.chatter = [
            (Source(f"chatter/{row['id']}", row["text"]), key)
            for row, key in near_chatter(data, list(self.checks.values()))
        ]
        self.sources |= {source.id: source for source, _ in self.chatter}
        near = map(json.loads, (work / "near.jsonl").read_bytes().splitlines())
        self.near = {row["id"]: row["near"] for row in near if row["id"] in self.sources}
        self.kept_back = kept_back(data, self.checks.values())

    def beside(
        self,
        name: str,
        source: Source,
        key: str,
        label: str | tuple[str, ...],
        weight: float = 1.0,
        parent: str | None = None,
    ) -> Pair:
        check = self.checks[key]
        if source.around:
            utterance = Utterance(source.text, *source.around, source.speaker, parent)
        else:
            utterance = utterance_on(source.text, check["text"], source.speaker, parent)
        return Pair(
            name,
            f"{source.id}|{key}",
            key,
            Asked(utterance, check["text"], check.get("speaker")),
            label,
            weight,
        )

    def tweets(self, split: str) -> Iterator[Pair]:
        for row in labelled_tweets(self.data, split):
            label = _TWEET_LABELS.get(row["label"], row["label"])
            yield self.beside(
                "snopes", Source(f"snopes/{row['id']}", row["text"]), row["matches"][0], label, 2.0
            )

    def cited(self) -> Iterator[Pair]:
        """Tweets with no label, which their fact-check's article cites."""
        labelled = {row["id"] for row in table("snopes-labels.tsv")}
        for row in rows(self.data / "verify/snopes/train.jsonl.gz"):
            if row["id"] not in labelled:
                source = self.sources[f"snopes/{row['id']}"]
                yield self.beside("cited", source, row["matches"][0], ("asserts", "denies", "discusses"))

    def spoken(self, split: str) -> Iterator[Pair]:
        files = {part: rows(self.data / f"verify/politifact/{part}.jsonl.gz") for part in ("train", "dev")}
        texts = {row["id"]: row["text"] for each in files.values() for row in each}
        wanted = {row["id"] for row in files[split]}
        for row in spoken_labels():
            if row["id"] in wanted and not row["id"].startswith(DEV_DEBATE):
                stem, _, number = row["id"].rpartition("_")
                before, after = (texts.get(f"{stem}_{int(number) + step:04}", "") for step in (-1, 1))
                source = Source(
                    row["id"], texts[row["id"]], self.checks[row["claim_id"]]["speaker"], (before, after)
                )
                yield self.beside("politifact", source, row["claim_id"], row["label"], 1.5)

    def public(self, split: str) -> Iterator[Pair]:
        for name in ("tsd_ct", "fact_gpt", "speeches", "emergent", "post_claims"):
            for row in rows(self.data / f"pairs/{name}/{split}.jsonl.gz"):
                label, speaker = row["label"], "Donald Trump" if name == "speeches" else None
                is_doubtful = (name == "post_claims" and overlap(row["claim"], row["text"]) < 0.35) or (
                    (name, label) == ("fact_gpt", "asserts") and row["text"].endswith("?")
                )
                if is_doubtful and split == "train":
                    continue
                if label == "discusses" and name in ("fact_gpt", "speeches"):
                    label = NOT_IT
                claim = row["claim"].removeprefix("Claim ")
                asked = Asked(utterance_on(row["text"], claim, speaker), claim)
                yield Pair(
                    name, f"{name}/{row['id']}", claim, asked, label, 0.6 if name == "emergent" else 1.3
                )

    def changed(self, split: str, count: int) -> Iterator[Pair]:
        for row in contrasts(self.data, split, count):
            label = _CONTRAST_LABELS.get(row["label"], "unrelated")
            source = Source(row["id"], row["text"], row.get("speaker"))
            yield self.beside(f"contrast-{row['label']}", source, row["matches"][0], label, 0.6)

    def written_for_checks(self) -> Iterator[Pair]:
        posts = [row for row in written("written-*.jsonl") if row.get("claim_id") in self.checks]
        others = self._other_claims({row["claim_id"] for row in posts})
        for number, row in enumerate(posts):
            speaker, context = row.get("speaker") or None, row.get("context") or None
            source = Source(f"written/{number}", row["text"], speaker)
            pair = self.beside("written", source, row["claim_id"], row["label"], parent=context)
            if speaker and context and self.chance.random() < 0.8:
                said = pair.asked.utterance
                said = said._replace(before=f"{context} {said.before}", parent=None)
                pair = pair._replace(asked=pair.asked._replace(utterance=said))
            yield pair
            if others[row["claim_id"]] and self.chance.random() < 0.35:
                other = self.beside(
                    "other-claim", source, self.chance.choice(others[row["claim_id"]]), NOT_IT, 0.7
                )
                yield other._replace(group=row["claim_id"], label="unrelated")

    def _other_claims(self, keys: set[str]) -> dict[str, list[str]]:
        """On the same subject, but not so near that they may be the same claim."""
        every = list(self.checks)
        vectors = TfidfVectorizer(analyzer=terms).fit_transform(row["text"] for row in self.checks.values())
        others = defaultdict(list)
        for number, key in enumerate(every):
            if key in keys:
                cosines = (vectors @ vectors[number].T).toarray().ravel()
                cosines[cosines > 0.36] = 0
                others[key] = [every[n] for n in cosines.argpartition(-3)[-3:]]
        return others

    def own_sentences(self) -> Iterator[Pair]:
        """Beside a sentence of the post itself, or of another post."""
        for number, row in enumerate(written("own-*.jsonl")):
            name = _LATER_KINDS.get(row["kind"], "own")
            asked = Asked(
                utterance_on(row["text"], row["claim"], None, row.get("context") or None), row["claim"]
            )
            yield Pair(name, f"own/{number}", row["group"], asked, row["label"])
        plain = [
            *self.chance.sample(rows(self.data / "verify/fever/train.jsonl.gz"), 250),
            *self.chance.sample(rows(self.data / "verify/scifact/train.jsonl.gz"), 80),
            *self.chance.sample(rows(self.data / "pairs/statistical_claims/train.jsonl.gz"), 150),
            *self.chance.sample(headlines(self.data, "train"), 60),
        ]
        for row in plain:
            if "?" not in row["text"]:
                said = utterance_on(row["text"], row["text"])
                yield Pair(
                    "plain", f"plain/{row['id']}", row["text"], Asked(said, said.sentence), "asserts", 0.7
                )

    def lasting(self) -> Iterator[Pair]:
        for row in table("lasting-labels.tsv"):
            key, label = row["claim_id"], "asserts" if row["label"] == "lasting" else "unrelated"
            yield Pair("lasting", f"lasting/{key}", key, asked_later(self.checks[key]["text"]), label)

    def revisions(self) -> Iterator[Pair]:
        """Keeps the base's eye for one changed figure or name."""
        labels = {"supported": "asserts", "refuted": ("denies", "unrelated")}
        for row in self.chance.sample(rows(self.data / "pairs/vitaminc/train.jsonl.gz"), 1_500):
            if row["label"] in labels and len(row["evidence"]) < 250:
                asked = Asked(Utterance(row["evidence"]), row["text"])
                yield Pair(
                    "vitaminc", f"vitaminc/{row['id']}", row["title"], asked, labels[row["label"]], 0.4
                )

    def mined(self) -> Iterator[Pair]:
        """Those that were read have their labels. Of the rest, unlikely ones are taken for unrelated."""
        read = {(row["id"], row["claim_id"]): row["label"] for row in table("mined-labels.tsv")}
        for (id_, key), label in read.items():
            if id_ in self.sources:
                yield self.beside("mined", self.sources[id_], key, label, 1.5)
        own = {
            f"snopes/{row['id']}": row["matches"] for row in rows(self.data / "verify/snopes/train.jsonl.gz")
        }
        for id_, near in self.near.items():
            if id_.startswith(("claim/", "covid/")):
                continue
            wrong = [
                key
                for key, chance, _ in near
                if chance < 0.1 and key not in own.get(id_, ()) and (id_, key) not in read
            ]
            if wrong and self.chance.random() < (0.8 if id_ in own else 0.3):
                yield self.beside("near-miss", self.sources[id_], wrong[0], "unrelated", 0.5)

    def wrapped(self) -> Iterator[Pair]:
        """A narrative is worded as its first post was, so a lead-in may stand on the claim's side too."""
        checks = [
            row for row in self.checks.values() if 30 < len(row["text"]) < 130 and '"' not in row["text"]
        ]
        chosen = self.chance.sample(checks, 900)
        texts = [row["text"].removeprefix("Says ") for row in chosen]
        others = self._other_claims({row["id"] for row in chosen})
        for row, text, claim, post in zip(
            chosen, texts, loaded(texts), loaded(texts[::-1])[::-1], strict=True
        ):
            if text.rstrip(".").lower() in claim.lower() and text.rstrip(".").lower() in post.lower():
                said = Utterance(self.chance.choice((text, post)))
                yield Pair("wrapped", f"wrapped/{row['id']}", row["id"], Asked(said, claim), "asserts", 0.7)
                if self.chance.random() < 0.5:
                    said = Utterance(self.checks[self.chance.choice(others[row["id"]])]["text"])
                    yield Pair(
                        "wrapped", f"wrapped/{row['id']}", row["id"], Asked(said, claim), "unrelated", 0.7
                    )

    def pool(self) -> Iterator[Pair]:
        """Each kind of question that the cascade asks, on other people's words."""
        for id_, near in self.near.items():
            for key, chance, _ in near[:3]:
                if chance >= 0.03:
                    pair = self.beside("near", self.sources[id_], key, ())
                    yield pair
                    if chance >= 0.5:
                        back = Asked(Utterance(pair.asked.claim), pair.asked.utterance.sentence)
                        yield pair._replace(set="reversed", asked=back)
        for source, key in self.chatter[:12_000]:
            yield self.beside("chatter", source, key, ())
        for source in self.sources.values():
            if "emoji" not in source.id and self.chance.random() < 0.45:
                start, end = self.chance.choice(split_sentences(source.text) or [(0, 0)])
                around = source.around or (source.text[:start], source.text[end:])
                said = Utterance(source.text if source.around else source.text[start:end], *around)
                if len(said.sentence.split()) >= 5:
                    yield Pair("own", source.id, source.id, Asked(said, said.sentence), ())

    def restyled(self, pair: Pair) -> Iterator[Pair]:
        """Case and stops say nothing, but for the alternating case of mockery. Nor does a missing speaker."""
        said, draw = pair.asked.utterance, self.chance.random()
        texts = (said.sentence, said.before, said.after)
        if pair.set == "lasting":
            pass
        elif draw < 0.12:
            said = Utterance(*(text.lower().rstrip(".") for text in texts), *said[3:])
        elif draw < 0.16:
            said = Utterance(*map(str.upper, texts), *said[3:])
        elif draw < 0.19 and pair.label == "asserts" and not said.speaker and len(said.sentence) < 90:
            mocked = "".join(
                letter.upper() if n % 2 else letter.lower() for n, letter in enumerate(said.sentence)
            )
            yield pair._replace(asked=pair.asked._replace(utterance=Utterance(mocked)), label="denies")
        yield pair._replace(asked=pair.asked._replace(utterance=said))


def main(data: Path, work: Path) -> None:
    corpus = Corpus(data, work)
    test = [*corpus.tweets("dev"), *corpus.spoken("dev"), *corpus.public("dev"), *corpus.changed("dev", 100)]
    pairs = [
        *corpus.tweets("train"),
        *corpus.cited(),
        *corpus.spoken("train"),
        *corpus.public("train"),
        *corpus.changed("train", 200),
        *corpus.written_for_checks(),
        *corpus.own_sentences(),
        *corpus.lasting(),
        *corpus.revisions(),
        *corpus.mined(),
        *corpus.wrapped(),
    ]
    pairs = [pair for pair in pairs if pair.group not in corpus.kept_back]
    parts = {
        "train": [each for pair in pairs if digest(pair.group) >= "18" for each in corpus.restyled(pair)],
        "dev": [pair for pair in pairs if digest(pair.group) < "18"],
        "test": test,
        "pool": [pair for pair in corpus.pool() if pair.group not in corpus.kept_back],
    }
    for name, part in parts.items():
        as_file(work / f"{name}.jsonl", (pair.as_row() for pair in part))
        print(name, len(part), dict(Counter(pair.set for pair in part)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
