"""The multilingual matcher's rows: `python -m training.matcher.multilingual DATA WORK OUT`.

WORK has the English rows of `training.matcher.corpus`, which are learnt too: the base carries them over to
other languages. `test.jsonl` has the public dev parts, and the pairs written for their claims.
`OUT/second` is a short round on debunks.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.matching.posts import fact_checks
from benchmarks.workload import PUBLISHERS, Row, as_file, rows
from claimstream.models.matcher import Asked, Utterance
from claimstream.schemas.base import digest
from claimstream.text.sentences import split_sentences
from claimstream.text.words import terms
from training.matcher.chatter import nearest
from training.matcher.corpus import NOT_IT, Pair
from training.matcher.posts import written

LANGUAGES = ("es", "pt", "fr", "de", "ar", "hi")
_ANOTHER_CLAIM = 0.35  # two claims that are nearer than this, by TF-IDF, may be one
_STATED = 0.3  # with less of the claim's words, a post often leaves the claim to its picture
_SHORT_POST = 400
_ENGLISH_SHARE = 0.6


def said_in(post: str, claim: str, lang: str) -> tuple[Utterance, float]:
    """The sentence that has most of the claim's words, as the cascade shows it, and the share that it has."""
    words = set(terms(claim, lang))
    texts = [post[start:end] for start, end in split_sentences(post, lang)] or [post]
    at = max(range(len(texts)), key=lambda n: len(words.intersection(terms(texts[n], lang))))
    reach = len(texts) if len(post) <= _SHORT_POST else 1
    said = Utterance(
        texts[at], " ".join(texts[max(0, at - reach) : at]), " ".join(texts[at + 1 : at + 1 + reach])
    )
    return said, len(words.intersection(terms(" ".join(said[:3]), lang))) / max(1, len(words))


class Corpus:
    def __init__(self, data: Path, split: str) -> None:
        self.data, self.split, self.chance = data, split, random.Random(0)
        self.posts = rows(data / f"languages/post_claims_multilingual/{split}.jsonl.gz")
        self.claims = {row["id"]: row["claim"] for row in self.posts}
        if split == "train":
            self.claims |= {row["id"]: row["text"] for name in PUBLISHERS for row in fact_checks(data, name)}
        self.written = [row for row in written("languages-*.jsonl") if row["claim_id"] in self.claims]
        self.restated = {self.claims[row["claim_id"]]: row["restated"] for row in self.written}

    def real(self, lang: str) -> Iterator[Pair]:
        posts = [row for row in self.posts if row["lang"] == lang]
        claims = list(dict.fromkeys(row["claim"] for row in posts))
        alike = dict(zip(claims, nearest(claims, claims, lang), strict=True))
        for row, near in zip(posts, nearest([row["text"] for row in posts], claims, lang), strict=True):
            claim = row["claim"]
            said, share = said_in(row["text"], claim, lang)
            label = "asserts" if share >= _STATED or self.split == "dev" else ("asserts", "discusses")
            yield from self._both_ways(f"real-{lang}", row["id"], claim, said, claim, label)
            same = {number for number, cosine in alike[claim] if cosine >= _ANOTHER_CLAIM}
            if other := next((claims[number] for number, _ in near if number not in same), None):
                said = said_in(row["text"], other, lang)[0]
                yield from self._both_ways(f"other-claim-{lang}", row["id"], claim, said, other, "unrelated")
        chatter = [
            row for row in rows(self.data / f"languages/chatter/{self.split}.jsonl.gz") if row["lang"] == lang
        ]
        found = zip(chatter, nearest([row["text"] for row in chatter], claims, lang), strict=True)
        for row, near in sorted((each for each in found if each[1]), key=lambda each: -each[1][0][1])[:200]:
            other = claims[near[0][0]]
            said = said_in(row["text"], other, lang)[0]
            yield from self._both_ways(f"chatter-{lang}", row["id"], row["id"], said, other, NOT_IT)

    def _both_ways(
        self, name: str, id_: str, group: str, said: Utterance, claim: str, label: str | tuple[str, ...]
    ) -> Iterator[Pair]:
        """Beside the claim, and beside its restatement in the other language if it has one."""
        yield Pair(name, id_, group, Asked(said, claim), label)
        if claim in self.restated:
            yield Pair(f"{name}-across", id_, group, Asked(said, self.restated[claim]), label)

    def invented(self) -> Iterator[Pair]:
        for row in self.written:
            id_, lang = row["claim_id"], row["lang"]
            claim, restated = self.claims[id_], row["restated"]
            own, english = (restated, claim) if id_.startswith("vclaim") else (claim, restated)
            for label, text in row["posts"]:
                said = said_in(text, own, lang)[0]
                yield from self._both_ways(f"written-{lang}", id_, claim, said, claim, label)
                if label == "asserts" and self.chance.random() < 0.4:  # as narratives ask
                    yield Pair("own", id_, claim, Asked(said, said.sentence), label)
                    yield Pair("repeat", id_, claim, Asked(Utterance(own), text), ("asserts", "discusses"))
                elif label == "unrelated" and self.chance.random() < 0.5:
                    yield Pair("from-english", id_, claim, Asked(Utterance(english), text), label)
            yield Pair("from-english", id_, claim, Asked(Utterance(english), own), "asserts")

    def debunks(self) -> Iterator[Pair]:
        """Each has no word for "false", and an assertion in the same tone beside it."""
        for row in written("debunks.jsonl"):
            claim = self.claims[row["claim_id"]]
            shown = self.chance.choice((claim, claim, self.restated.get(claim, claim)))
            for label, text in row["posts"]:
                asked = Asked(said_in(text, claim, row["lang"])[0], shown)
                yield Pair("debunks", row["claim_id"], claim, asked, label, 2.0 if label == "denies" else 1.0)

    def english_posts(self) -> Iterator[Pair]:
        """Those written for a checked claim, beside its restatement in another language."""
        for row in written("written-*.jsonl"):
            claim = self.claims.get(row.get("claim_id", ""), "")
            if claim in self.restated:
                asked = Asked(said_in(row["text"], claim, "en")[0], self.restated[claim])
                yield Pair("from-english", row["claim_id"], claim, asked, row["label"])

    def arabic(self) -> Iterator[Pair]:
        """A conflicting headline of ANS is another statement, and not always a denial."""
        for name, weight in (("austr", 2.0), ("ans", 0.5)):
            for row in rows(self.data / f"languages/{name}/{self.split}.jsonl.gz"):
                label = {("ans", "denies"): ("denies", "unrelated"), ("austr", "unrelated"): NOT_IT}.get(
                    (name, row["label"]), row["label"]
                )
                asked = Asked(said_in(row["text"], row["claim"], "ar")[0], row["claim"])
                yield Pair(name, row["id"], row["claim"], asked, label, weight)

    def pairs(self) -> list[Pair]:
        real = [pair for lang in LANGUAGES for pair in self.real(lang)]
        return [*real, *self.invented(), *self.english_posts(), *self.arabic()]


def main(data: Path, work: Path, out: Path) -> None:
    pairs, chance = Corpus(data, "train").pairs(), random.Random(0)
    english: list[Row] = list(map(json.loads, (work / "train.jsonl").read_bytes().splitlines()))
    parts = {
        "train": [pair.as_row() for pair in pairs if digest(pair.group) >= "10"]
        + [row for row in english if chance.random() < _ENGLISH_SHARE],
        "dev": [pair.as_row() for pair in pairs if digest(pair.group) < "10"],
        "test": [pair.as_row() for pair in Corpus(data, "dev").pairs()],
    }
    debunks = list(Corpus(data, "train").debunks())
    again = [row for row in parts["train"] if len(row["first"]) < _SHORT_POST]
    again = chance.sample(again, 750) + chance.sample([row for row in again if row["label"] == "denies"], 250)
    parts["second/train"] = [pair.as_row() for pair in debunks if digest(pair.group) >= "10"] + again
    parts["second/dev"] = [pair.as_row() for pair in debunks if digest(pair.group) < "10"] + parts["dev"][::5]
    (out / "second").mkdir(parents=True, exist_ok=True)
    for name, part in parts.items():
        as_file(out / f"{name}.jsonl", part)
        print(name, len(part), dict(Counter(row["set"] for row in part)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
