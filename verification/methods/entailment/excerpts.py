"""Picks the sentences of a passage that bear on a claim: entailment is dear, and surer on short texts."""

import re
from collections.abc import Sequence

from ....claims.statements import words_of
from ....schemas import Evidence
from ....text.sentences import split_sentences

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
