"""Invented events. Another year or place refutes what happens once, and leaves open what can happen again."""

from collections.abc import Iterator, Sequence
from random import Random

from training.judge.pairs import TEMPLATES, Pair, passage

_GIVEN = "Anna Pierre Maria Tom Leila Jorge Ingrid Kofi Mei Samuel Olga Ravi Clara Henrik Yusuf Nora"
_FAMILY = "Marsh Okafor Lindqvist Duval Romero Tanaka Novak Hale Brandt Costa Whitby Rahman Ferris Keane"
_TRADES = "lawyer teacher painter surgeon novelist biologist geologist farmer singer diplomat historian poet"


def event_pairs(count: int, places: Sequence[str], random: Random) -> Iterator[Pair]:
    def subject_of(kind: str, family: str) -> str:
        return {
            "person": f"{random.choice(_GIVEN.split())} {family}",
            "firm": f"{family} {random.choice(('Group', 'Foods', 'Energy', 'Bank', 'Motors'))}",
            "team": f"{family} {random.choice(('United', 'Rovers', 'Athletic', 'City'))}",
            "country": random.choice(places),
        }[kind]

    def worded(event: dict, subject: str, value: str) -> str:
        text = random.choice(event["wordings"]).format(s=subject, x=value)
        return f"{text[0].upper()}{text[1:]}."

    for number in range(count):
        event, family = random.choice(TEMPLATES["events"]), random.choice(_FAMILY.split())
        subject, other = (subject_of(event["subject"], family) for _ in range(2))
        start = random.randint(1900, 1995)
        years = [str(year) for year in range(start, start + 30)]
        values = {"year": years, "place": sorted(set(places)), "trade": _TRADES.split()}[event["value"]]
        true, wrong = random.sample(values, 2)
        title = random.choice(("", subject))
        evidence = [passage(worded(event, subject, true), title)]
        claims = [
            (worded(event, subject, true), "supported"),
            (worded(event, subject, wrong), "refuted" if event["once"] else "unverified"),
        ]
        if other != subject:
            claims.append((worded(event, other, wrong), "unverified"))
        yield from (Pair("events", f"events {number}", evidence, *each) for each in claims)
