"""The same pairs as posts would word them, joined into longer claims, and among other sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from claimstream.claims.statements import words_of
from claimstream.verification.methods.entailment.excerpts import coverage
from training.judge.pairs import TEMPLATES, Pair, passage

_POSTS = Path(__file__).with_name("posts.txt")
_LABELS = {"S": "supported", "R": "refuted", "U": "unverified"}
_SHORT = {
    " million": "m",
    " billion": "bn",
    " percent": "%",
    "government": "govt",
    "people": "ppl",
    " and ": " & ",
}
_SHORT |= {"more than": "over", "approximately": "like", "about ": "~", " not ": " NOT ", "years": "yrs"}
_JOINTS = (", and ", " and ", "; ", ". ", ", while ", ", plus ")


def written_posts() -> Iterator[Pair]:
    title = text = ""
    for line in _POSTS.read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            title, text = line[2:].split(" | ")
        elif line[0] in _LABELS:
            yield Pair("posts", title, [passage(text, title)], line[2:], _LABELS[line[0]])


def loosened(pair: Pair, random: Random) -> Pair:
    claim = pair.claim.rstrip(". ")
    for long, short in _SHORT.items():
        if random.random() < 0.4:
            claim = claim.replace(long, short)
    if random.random() < 0.4:
        claim = re.sub(r"(?<![\d,])(\d{1,3}),000\b(?!,)", r"\1k", claim)
    if random.random() < 0.35:
        claim = claim.lower()
    if random.random() < 0.25:
        claim = f"{random.choice(TEMPLATES['openings'])} {claim}"
    if random.random() < 0.6:
        claim += random.choice(TEMPLATES["closings"])
    return replace(pair, claim=claim)


def compounds(pairs: Sequence[Pair], random: Random) -> Iterator[Pair]:
    """A supported claim joined to another about the same evidence, whose label the whole then has."""
    by_evidence: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        by_evidence[" ".join(each.text for each in pair.passages)].append(pair)
    for together in by_evidence.values():
        supported = [pair for pair in together if pair.label == "supported"]
        for other in random.sample(together, min(len(together), 4)) if supported else ():
            true = random.choice(supported)
            if coverage(words_of(true.claim), other.claim) < 0.6:
                first, second = random.sample([true.claim, other.claim], 2)
                second = re.sub(r"^(The|An?|There|In)\b", lambda word: word[0].lower(), second)
                claim = first.rstrip(". ") + random.choice(_JOINTS) + second
                yield replace(other, set="compounds", claim=claim)


def among_others(pair: Pair, neighbours: Sequence[Pair], random: Random) -> Pair:
    """With sentences of the same article that have little to do with the claim, as a whole passage has."""
    words, own = words_of(pair.claim), pair.passages[0]
    words -= words_of(own.title)
    texts = [own.text]
    for other in random.sample(neighbours, min(len(neighbours), 3)):
        text = other.passages[0].text
        if coverage(words, text) < 0.25 and all(coverage(words_of(text), each) < 0.4 for each in texts):
            texts.append(text)
    random.shuffle(texts)
    return replace(pair, passages=[passage(" ".join(texts), own.title), *pair.passages[1:]])
