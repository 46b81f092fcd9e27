"""A seeded stream that repeats a few claims: reworded, with lead-ins, tags, typos and any case."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import ascii_lowercase

from claimstream.schemas import Retraction, Verdict
from claimstream.schemas.base import now
from claimstream.schemas.claims import claim_id

START = datetime(2025, 3, 10, 8, tzinfo=UTC)
LEAD_INS = {
    "tune": (
        *("BREAKING: ", "Did you know that ", "Wake up people, ", "My uncle says ", "@dana_k ", "Wow, "),
        *("RT @newsfeed: ", "I just read that ", "They don't want you to know this: ", "🚨 ", "Fact: "),
        *("So apparently ", "Unbelievable - ", "Can't believe ", "For the record, ", "#BREAKING "),
    ),
    "held_out": (
        *("JUST IN: ", "Did you hear that ", "Listen up folks, ", "My neighbour told me ", "@sam99 @lee "),
        *("Omg ", "Friendly reminder that ", "What the media won't tell you: ", "⚠️ ", "Turns out "),
        *("Let's be honest, ", "Heads up: ", "In case you missed it, ", "Word is ", "Not gonna lie, "),
    ),
}
ENDINGS = {
    "tune": (" #truth", " #WakeUp #news", "!!!", " smh", " https://example.org/a1", ", please share", " 😡"),
    "held_out": (" #facts", " #Election2024 #RT", "...", " wtf", " t.co/x9Yz", " - spread the word", " 👀👀"),
}


def claims(name):
    """Each claim's wordings."""
    paragraphs = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").strip().split("\n\n")
    return [paragraph.splitlines() for paragraph in paragraphs[1:]]


def posts(name, total, *, chosen=None, wordings=5, seed=0):
    """Each post's id starts with the number of its claim."""
    pick, of_claim = random.Random(seed), claims(name)
    for number in range(total):
        claim = pick.choice(chosen or range(len(of_claim)))
        text = pick.choice(of_claim[claim][:wordings])
        if pick.random() < 0.15:
            text = _with_typo(text, pick)
        if pick.random() < 0.6:
            text = pick.choice(LEAD_INS[name]) + text
        if pick.random() < 0.6:
            text = text.removesuffix(".") + pick.choice(ENDINGS[name])
        text = pick.choices([str, str.lower, str.upper], [7, 2, 1])[0](text)
        at = START + timedelta(seconds=number)
        yield {"id": f"{claim}-{number}", "text": text, "author": f"a{pick.randrange(2000)}", "date": str(at)}


def _with_typo(text, pick):
    words = text.split(" ")
    place = pick.choice([n for n, word in enumerate(words) if len(word) > 3 and word.strip(".").isalpha()])
    word = words[place]
    at = pick.randrange(1, len(word.strip(".")) - 1)
    middle = pick.choice(
        [
            word[at + 1] + word[at],
            word[at + 1],
            word[at] * 2 + word[at + 1],
            pick.choice(ascii_lowercase) + word[at + 1],
        ]
    )
    words[place] = word[:at] + middle + word[at + 2 :]
    return " ".join(words)


def sighting(post_id, text, label="unverified", minute=0, **fields):
    """A verdict as the verify stages would send it."""
    key = f"post:{post_id}"
    return Verdict(
        **{"author": f"author of {post_id}", "posted_at": START + timedelta(minutes=minute)} | fields,
        id=claim_id(key, text),
        post_id=str(post_id),
        post_key=key,
        text=text,
        verdict=label,
        decided_at=now(),
        confidence=0.9,
        method="none" if label == "unverified" else "fact-check",
        explanation="As the test says.",
    )


def deletion(verdict):
    return Retraction(post_key=verdict.post_key, post_version=1, deleted=True)
