"""Any number of different posts, from a limited supply of real ones."""

import random
import re
import string
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle

from benchmarks.workload import PLANTED_SHARE, Row

POSTS_A_SECOND = 50  # by the posts' own times, as on Bluesky
_AUTHORS = 300_000
_AFTER_SENTENCE = re.compile(r"(?<=[.!?…\n])(?=\s)")
_WORD = re.compile(r"(?<![@\w'’\\&])[A-Za-z]{3,}(?![\w'’])")


class Variations:
    """No sentence comes twice. Misspellings also keep new words coming, as a real stream does."""

    def __init__(self, texts: list[str], chance: random.Random) -> None:
        self._chance, self._texts = chance, texts
        self._used: set[int] = set()

    def of_claim(self, text: str) -> str:
        """It stays the same claim, with typing errors."""
        return "".join(map(self._unused, _AFTER_SENTENCE.split(text)))

    def of_chatter(self, text: str) -> str:
        """A sentence that has been used gets the second half of another."""
        sentences = _AFTER_SENTENCE.split(text)
        return "".join(self._unused(self._spliced(s) if _key(s) in self._used else s) for s in sentences)

    def _unused(self, sentence: str) -> str:
        while _key(sentence) in self._used and (words := list(_WORD.finditer(sentence))):
            word = self._chance.choice(words)
            at = self._chance.randrange(word.start() + 1, word.end())
            sentence = sentence[:at] + self._chance.choice(string.ascii_lowercase) + sentence[at:]
        self._used.add(_key(sentence))
        return sentence

    def _spliced(self, sentence: str) -> str:
        ours = sentence.split(" ")
        theirs = self._chance.choice(_AFTER_SENTENCE.split(self._chance.choice(self._texts))).split()
        return " ".join([*ours[: (len(ours) + 1) // 2], *theirs[len(theirs) // 2 :]])


def _key(sentence: str) -> int:
    return hash(tuple(_WORD.findall(sentence.lower())))


def endless_posts(planted: list[str], chatter: list[str], count: int) -> Iterator[Row]:
    """Each has its own id, an author, and a time. The times end now."""
    chance = random.Random(0)
    variations = Variations(chatter, chance)
    claims, ordinary = cycle(planted), cycle(chatter)
    end = datetime.now(UTC)
    for number in range(count):
        is_planted = chance.random() < PLANTED_SHARE
        text = variations.of_claim(next(claims)) if is_planted else variations.of_chatter(next(ordinary))
        yield {
            "id": f"post-{number}",
            "author": f"account{chance.randrange(_AUTHORS)}",
            "posted_at": (end - timedelta(seconds=(count - number) / POSTS_A_SECOND)).isoformat(),
            "text": text.replace("@user", f"@account{chance.randrange(_AUTHORS)}"),
        }
