"""Picks the sentences of a passage that bear on a claim: entailment is dear, and surer on short texts."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ....claims.statements import words_of
from ....schemas import Evidence
from ....text.sentences import split_sentences

MOST_CHARS = 900  # with the claim, about what the model can read
_MOST_SENTENCES = 3
_WHOLE_CHARS = 240
_GAP = " … "
_QUALIFIER = re.compile(r"\([^()]*\)\s*$")


def excerpt(passage: Evidence, claim_words: frozenset[str]) -> Evidence:
    """The passage, cut to the few sentences that between them have most of the claim's words."""
    spans = split_sentences(passage.text)
    if len(passage.text) <= _WHOLE_CHARS or len(spans) < 2:
        return passage
    shared = [words_of(passage.text[start:end]) & claim_words for start, end in spans]
    wanted = set(claim_words)
    chosen: list[int] = []
    while len(chosen) < _MOST_SENTENCES:
        best = max(
            range(len(spans)), key=lambda n: (n not in chosen, len(shared[n] & wanted), len(shared[n]))
        )
        is_second_view = len(chosen) == 1 and 2 * len(shared[best]) >= len(shared[chosen[0]])
        if best in chosen or (chosen and not shared[best] & wanted and not is_second_view):
            break
        chosen.append(best)
        wanted -= shared[best]
    text, previous = "", None
    for number in sorted(chosen):
        joint = "" if previous is None else " " if number == previous + 1 else _GAP
        text, previous = text + joint + passage.text[slice(*spans[number])], number
    return passage.model_copy(update={"text": text})


def shortened(passages: Sequence[Evidence], claim: str) -> tuple[Evidence, ...]:
    """As much of the passages as the model can read. The sentences with least of the claim go first."""
    if len(joint_premise(passages)) <= MOST_CHARS:
        return tuple(passages)
    words = words_of(claim)
    sentences = [[each.text[start:end] for start, end in split_sentences(each.text)] for each in passages]
    shared = {
        (number, place): (words_of(text) | words_of(passages[number].title)) & words
        for number, texts in enumerate(sentences)
        for place, text in enumerate(texts)
    }
    own = {(number, place): len(words_of(sentences[number][place]) & words) for number, place in shared}
    kept: dict[int, list[int]] = {}
    wanted, room, titles = set(words), MOST_CHARS, set()
    while shared:
        number, place = best = max(shared, key=lambda at: len(shared[at] & wanted) + own[at])
        title, found = passages[number].title, shared.pop(best)
        size = len(sentences[number][place]) + 1 + (0 if title in titles else len(title))
        if size <= room or not kept:
            kept.setdefault(number, []).append(place)
            titles.add(title)
            wanted, room = wanted - found, room - size
    return tuple(_cut(passages[number], sentences[number], sorted(kept[number])) for number in sorted(kept))


def _cut(passage: Evidence, sentences: Sequence[str], kept: Sequence[int]) -> Evidence:
    text = sentences[kept[0]]
    for previous, place in pairwise(kept):
        text += (" " if place == previous + 1 else _GAP) + sentences[place]
    return passage.model_copy(update={"text": text})


def coverage(claim_words: frozenset[str], text: str) -> float:
    return len(claim_words & words_of(text)) / len(claim_words) if claim_words else 0.0


def premise(passage: Evidence) -> str:
    """A sentence needs its title: many start with "He" or "It"."""
    title, text = passage.title.strip(), passage.text.replace(_GAP, " ")
    if not title or title.casefold() in text.casefold():
        return text
    return f"{title} {text}" if title[-1] in ".?!" else f"{title}: {text}"


def joint_premise(passages: Sequence[Evidence]) -> str:
    """Several passages as one text, with each title said once."""
    by_title: dict[str, list[str]] = {}
    for passage in passages:
        by_title.setdefault(passage.title, []).append(passage.text)
    return " ".join(
        premise(Evidence(id="", title=title, text=" ".join(texts))) for title, texts in by_title.items()
    )


def subject_of(passage: Evidence) -> str:
    """The title as a text would name it: "Lost", for "Lost (TV series)"."""
    return _QUALIFIER.sub("", passage.title).strip()
