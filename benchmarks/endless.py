"""Any number of different posts, from a limited supply of real ones."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle, pairwise

from benchmarks.workload import PLANTED_SHARE, Row

POSTS_A_SECOND = 50  # by the posts' own times, as on Bluesky
_AUTHORS = 300_000
_MISSPELT_SHARE = 0.25  # of the altered sentences: a real stream never stops bringing new words
_AFTER_SENTENCE = re.compile(r"(?<=[.!?…\n])(?=\s)")
_WORD = re.compile(r"(?<![@\w'’\\&])[A-Za-z]{3,}(?![\w'’])")


class Variations:
    """A sentence that comes again has a word misspelt, or swapped for one that follows the same word."""

    def __init__(self, texts: list[str], chance: random.Random) -> None:
        self._chance = chance
        self._used: set[int] = set()
        self._followers: dict[str, list[str]] = defaultdict(list)
        for text in texts:
            for word, follower in pairwise(["", *_WORD.findall(text)]):
                self._followers[word].append(follower)

    def of(self, text: str) -> str:
        return "".join(map(self._unused, _AFTER_SENTENCE.split(text)))

    def _unused(self, sentence: str) -> str:
        while (key := hash(tuple(_WORD.findall(sentence.lower())))) in self._used and _WORD.search(sentence):
            sentence = self._altered(sentence)
        self._used.add(key)
        return sentence

    def _altered(self, sentence: str) -> str:
        words = list(_WORD.finditer(sentence))
        number = self._chance.randrange(len(words))
        word = words[number]
        followers = self._followers.get(words[number - 1][0] if number else "")
        if followers and self._chance.random() >= _MISSPELT_SHARE:
            new = self._chance.choice(followers)
        else:
            at = self._chance.randrange(1, len(word[0]))
            new = word[0][:at] + self._chance.choice(string.ascii_lowercase) + word[0][at:]
        return sentence[: word.start()] + new + sentence[word.end() :]


def endless_posts(planted: list[str], chatter: list[str], count: int) -> Iterator[Row]:
    """Each has its own id, an author, and a time. The times end now."""
    chance = random.Random(0)
    variations = Variations(chatter, chance)
    claims, ordinary = cycle(planted), cycle(chatter)
    end = datetime.now(UTC)
    for number in range(count):
        text = next(claims if chance.random() < PLANTED_SHARE else ordinary)
        yield {
            "id": f"post-{number}",
            "author": f"account{chance.randrange(_AUTHORS)}",
            "posted_at": (end - timedelta(seconds=(count - number) / POSTS_A_SECOND)).isoformat(),
            "text": variations.of(text).replace("@user", f"@account{chance.randrange(_AUTHORS)}"),
        }
