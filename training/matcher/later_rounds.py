"""Rows for two short rounds: `python -m training.matcher.later_rounds DATA WORK OUT`.

`OUT/comments` teaches what people put around a claim, and `OUT/quotations` a speech that a fact-check quotes.
Each repeats a sample of the first round's rows in WORK, so that those are not forgotten.
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.matching.posts import fact_checks
from benchmarks.workload import Row, as_file
from claimstream.claims.utterances import utterance_on
from claimstream.models.matcher import Asked, Utterance
from claimstream.schemas.base import digest
from claimstream.text.sentences import split_sentences
from training.filters.labelled import label_of
from training.matcher.corpus import Pair, kept_back
from training.matcher.posts import Source, unlabelled, written

# The post's field, the claim's, the label, and the share of groups that give such a pair.
_PAIRS = (
    ("commented", "claim", "asserts", 1.0),
    ("wrapped", "claim", "asserts", 0.6),
    ("reworded", "wrapped", "asserts", 0.6),
    ("knocked_down", "claim", "denies", 1.0),
    ("twin", "claim", "unrelated", 0.7),
    ("claim", "twin", "unrelated", 0.5),
    ("twin", "commented", "unrelated", 0.2),
)
_OWN_SENTENCE = 0.35
_AGAIN = {
    "doubts": 1.0,
    "tone": 0.8,
    "sayings": 1.0,
    "snopes": 1.0,
    "politifact": 0.8,
    "tsd_ct": 0.6,
    "post_claims": 0.6,
    "mined": 0.3,
    "written": 0.15,
    "lasting": 0.12,
    "contrast-question": 0.3,
    "contrast-debunk": 0.3,
}
_AGAIN_OF_OTHERS = 0.07
_QUOTED = re.compile(r'"([^"]{40,})"')
_EDITORS_OWN = re.compile(r" ?(?:\([^)]*\)|\[[^\]]*\]|\.\.\.|…)")


def comments(chance: random.Random) -> Iterator[Pair]:
    for row in written("wrappers.jsonl"):
        claim = row["claim"]
        for post, known, label, share in _PAIRS:
            if chance.random() < share:
                yield Pair("wrappers", post, claim, Asked(utterance_on(row[post], claim), row[known]), label)
        if chance.random() < _OWN_SENTENCE:
            said = utterance_on(row[chance.choice(("commented", "wrapped"))], claim)
            yield Pair("wrappers", "own", claim, Asked(said, said.sentence), "asserts")
        for thread, label in (("endorsed", "asserts"), ("listed_as_myth", "denies")):
            if thread in row:
                parent, reply = row[thread]
                yield Pair(
                    "wrappers", thread, claim, Asked(utterance_on(reply, claim, None, parent), claim), label
                )


def _as_quoted(sentence: str, chance: random.Random) -> str:
    """A fact-checker quotes the whole of it, or leaves out how it began."""
    words = sentence.split()
    quoted = " ".join(words[chance.choice((0, chance.randrange(len(words) // 4 + 1))) :])
    return chance.choice(('"{}"', '"{}"', 'Says "{}"')).format(quoted)


def quotations(data: Path, chance: random.Random) -> Iterator[Pair]:
    """Real speech beside a check made from it, and real checks beside the speech that they quote."""
    spoken: list[Source] = [each for each in unlabelled(data) if each.around and each.speaker]
    worthy = [each for each in spoken if label_of(each.text) == 2 and len(each.text.split()) >= 10]
    for source, later in chance.sample(list(zip(worthy, worthy[2:], strict=False)), 220):
        said = Utterance(source.text, *source.around, source.speaker)
        for other, label in ((source, "asserts"), (later, "unrelated")):
            if other.speaker == source.speaker and "?" not in other.text:
                asked = Asked(said, _as_quoted(other.text, chance), source.speaker)
                yield Pair("quotations", source.id, source.id, asked, label)
    published = fact_checks(data, "politifact")
    scored = kept_back(data, published)
    checks = [
        (row, _EDITORS_OWN.sub("", found[1]))
        for row in published
        if (found := _QUOTED.search(row["text"])) and len(found[1]) > 0.6 * len(row["text"])
        if len(split_sentences(found[1])) == 1  # one of several would teach that half a claim asserts it
        if row["id"] not in scored and "?" not in row["text"]
    ]
    openings = [each.text.partition(", ")[0] for each in spoken if 8 < each.text.find(", ") < 50]
    for row, quoted in chance.sample(checks, 260):
        text = chance.choice((quoted, f"{chance.choice(openings)}, {quoted}"))
        said = Utterance(text, *chance.choice(spoken).around, row["speaker"])
        yield Pair("quotations", row["id"], row["id"], Asked(said, row["text"], row["speaker"]), "asserts")


def write(new: list[Pair], work: Path, out: Path, share: float, chance: random.Random) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for part in ("train", "dev"):
        first: list[Row] = list(map(json.loads, (work / f"{part}.jsonl").read_bytes().splitlines()))
        again = [
            row
            for row in first
            if chance.random() < (0.4 if part == "dev" else share * _AGAIN.get(row["set"], _AGAIN_OF_OTHERS))
        ]
        own = [pair.as_row() for pair in new if (digest(pair.group) < "10") == (part == "dev")]
        as_file(out / f"{part}.jsonl", own + again)
        print(out.name, part, len(own), "new and", len(again), "again")


def main(data: Path, work: Path, out: Path) -> None:
    chance = random.Random(0)
    commented = list(comments(chance))
    write(commented, work, out / "comments", 1.0, chance)
    write([*quotations(data, chance), *chance.sample(commented, 250)], work, out / "quotations", 0.35, chance)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
