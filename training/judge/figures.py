"""Invented figures in prose and in table rows, with claims about the same or another time, place or group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from training.judge.pairs import TEMPLATES, Pair, passage

_MONTHS = "January February March April May June July August September October November December"
_PEOPLE = ("women", "men", "under-25s", "over-65s", "graduates", "migrants", "rural residents", "teenagers")
_AREAS = ("rural areas", "the capital", "the north", "coastal towns", "the poorest districts")


class Measure(NamedTuple):
    heading: str
    form: str  # of a value
    typical: float
    divided_by: str
    wordings: Sequence[str]

    @property
    def groups(self) -> Sequence[str]:
        return {"people": _PEOPLE, "areas": _AREAS}.get(self.divided_by, ())


_MEASURES = [Measure(**fields) for fields in TEMPLATES["measures"]]
_FILLERS = (
    "The figures are provisional and may be revised.",
    "The statistics office publishes the series every spring.",
    "Officials said that the method of counting had not changed.",
    "The survey covered 12,000 households.",
    "Ministers have promised a review.",
)


@dataclass(frozen=True)
class Fact:
    measure: Measure
    place: str
    when: str
    value: float
    group: str = ""

    def worded(self, value: str, random: Random, *, formal: bool = False) -> str:
        wordings = self.measure.wordings
        text = (wordings[0] if formal else random.choice(wordings)).format(p=self.place, v=value)
        if self.group:
            text = f"{'among' if self.group in _PEOPLE else 'in'} {self.group}, {text}"
        if self.when:
            text = f"in {self.when}, {text}" if random.random() < 0.3 else f"{text} in {self.when}"
        return text[0].upper() + text[1:] + "."

    def written(self, value: float | None = None, digits: int = 6) -> str:
        value = float(f"{self.value if value is None else value:.{digits}g}")
        if value >= 1e6:
            number = f"{value / 1e9:.3g} billion" if value >= 1e9 else f"{value / 1e6:.3g} million"
        elif value >= 100:
            number = f"{value:,.0f}"
        else:
            number = f"{value:.2f}" if self.measure.form[0] in "£€" else f"{round(value, 1):g}"
        return self.measure.form.format(number)


def figure_pairs(count: int, places: Sequence[str], random: Random) -> Iterator[Pair]:
    """About eight claims for each of `count` passages."""
    for number in range(count):
        facts = _facts(places, random)
        evidence = (_table if random.random() < 0.5 else _prose)(facts, random)
        claims = list(_claims(facts, places, random))
        for claim, label in random.sample(claims, min(8, len(claims))):
            yield Pair("figures", f"figures {number}", [passage(*evidence)], claim, label)


def _facts(places: Sequence[str], random: Random) -> list[Fact]:
    """One to three, which differ in one respect."""
    measure, year = random.choice(_MEASURES), random.randint(1995, 2025)
    first = Fact(measure, random.choice(places), str(year), measure.typical * random.uniform(0.5, 1.6))
    respect = random.choice(("when", "when", "place", "measure", *(("group",) if measure.groups else ())))
    if respect == "group":
        first = replace(first, group=random.choice(measure.groups))
    elif respect != "when" and random.random() < 0.25:
        first = replace(first, when=f"{random.choice(_MONTHS.split())} {year}")
    facts = [first]
    for step in range(1, random.choice((1, 2, 2, 3))):
        other = replace(first, value=first.value * random.choice((0.84, 1.14)) ** step)
        if respect == "when":
            other = replace(other, when=str(year - step))
        elif respect == "place":
            other = replace(other, place=random.choice(places))
        elif respect == "group":
            other = replace(other, group=random.choice(measure.groups))
        else:
            second = random.choice(_MEASURES)
            other = replace(other, measure=second, value=second.typical * random.uniform(0.5, 1.6))
        if all(replace(other, value=each.value) != each for each in facts):
            facts.append(other)
    return facts


def _prose(facts: Sequence[Fact], random: Random) -> tuple[str, str]:
    sentences = [fact.worded(fact.written(), random, formal=random.random() < 0.7) for fact in facts]
    sentences += random.sample(_FILLERS, random.randint(0, 2))
    random.shuffle(sentences)
    return " ".join(sentences), random.choice(("", "Annual report", facts[0].measure.heading))


def _table(facts: Sequence[Fact], random: Random) -> tuple[str, str]:
    """What all the facts share goes into the title or a cell. What differs heads the columns, or the rows."""
    colon, between = random.choice(((": ", "; "), (": ", "; "), (": ", ", "), (": ", ". "), (" ", " | ")))
    labels = {
        random.choice(("Area", "Country", "Region")): [fact.place for fact in facts],
        random.choice(("Year", "Period", "Date")): [fact.when for fact in facts],
        "Group": [fact.group for fact in facts],
        "Measure": [fact.measure.heading for fact in facts],
    }
    title, cells, varying = [], [], ("Measure", labels["Measure"])
    for heading, values in labels.items():
        if len(set(values)) > 1:
            varying = heading, values
        elif values[0] and heading != "Measure":
            if random.random() < 0.5:
                title.append(values[0])
            else:
                cells.append(f"{heading}{colon}{values[0]}")
    name = facts[0].measure.heading
    if varying[0] != "Measure" and random.random() < 0.5:
        rows = [
            between.join([*cells, f"{varying[0]}{colon}{label}", f"{name}{colon}{fact.written()}"]) + "."
            for label, fact in zip(varying[1], facts, strict=True)
        ]
        return " ".join(rows), ", ".join(["Table 1", *title])
    cells += [f"{label}{colon}{fact.written()}" for label, fact in zip(varying[1], facts, strict=True)]
    return between.join(cells), ", ".join(["Key figures" if varying[0] == "Measure" else name, *title])


def _claims(facts: Sequence[Fact], places: Sequence[str], random: Random) -> Iterator[tuple[str, str]]:
    fact = random.choice(facts)
    low, high = (fact.written(fact.value * random.uniform(*span), 2) for span in ((0.5, 0.9), (1.12, 1.5)))
    hedge = random.choice(("about", "around", "roughly", "like", "some"))
    over, under = random.choice(("over", "more than", "at least")), random.choice(("under", "less than"))
    wrong = random.choice((low, high, fact.written(fact.value * random.choice((0.1, 0.3, 1.8)), 2)))
    said = [
        (fact.written(), "supported"),
        (f"{random.choice(('only', 'just', 'a whopping'))} {fact.written()}", "supported"),
        (f"{hedge} {fact.written(digits=2)}", "supported"),
        (random.choice((f"{over} {low}", f"{under} {high}")), "supported"),
        (random.choice((f"{over} {high}", f"{under} {low}")), "refuted"),
        (random.choice((wrong, f"{hedge} {wrong}")), "refuted"),
        (random.choice((low, high)), "refuted"),
    ]
    if fact.value > 100:
        said.append((fact.written(digits=2), "supported"))
    rivals = [other for other in facts if other != fact and other.measure == fact.measure]
    said += [(other.written(), "refuted") for other in rivals if abs(other.value / fact.value - 1) > 0.1]
    for value, label in said:
        yield fact.worded(value, random), label
    if all(other.when == fact.when for other in facts):  # code decides whether the figure is too old
        for value, label in random.sample(said, 3):
            yield replace(fact, when="").worded(value, random), label
    for other in _elsewhere(fact, places, random):
        if all(replace(other, value=each.value) != each for each in facts):
            value = other.written(other.value * random.choice((1, random.uniform(0.4, 1.7))))
            yield other.worded(value, random), "unverified"
    yield from _comparisons(fact, rivals, random)


def _elsewhere(fact: Fact, places: Sequence[str], random: Random) -> Iterator[Fact]:
    """The same, but of another time, place, group or measure."""
    year = int(fact.when[-4:])
    yield replace(fact, when=f"{fact.when[:-4]}{year + random.choice((-10, -5, -3, -1, 1, 2, 4))}")
    spans = (f"{random.choice(_MONTHS.split())} {year}", f"the first half of {year}", f"the decade to {year}")
    yield replace(fact, when=random.choice((*spans, str(year))))
    yield replace(fact, place=random.choice(places))
    if fact.measure.groups:
        yield replace(fact, group=random.choice(("", *fact.measure.groups)))
    if fact.group:
        yield replace(fact, group="")
    yield replace(fact, measure=random.choice([m for m in _MEASURES if m.form[-1] == fact.measure.form[-1]]))


def _comparisons(fact: Fact, rivals: Sequence[Fact], random: Random) -> Iterator[tuple[str, str]]:
    name = fact.measure.heading
    if fact.when.isdigit() and not fact.group:
        since = int(fact.when) - random.randint(5, 30)
        claim = random.choice(
            ("was the highest on record in {}", "hit a 20-year low in {}", "rose between {1} and {0}")
        )
        yield f"{name} in {fact.place} {claim.format(fact.when, since)}.", "unverified"
    for other in rivals[:1]:
        says_more = random.random() < 0.5
        label = "supported" if says_more == (fact.value > other.value) else "refuted"
        if other.when < fact.when and abs(other.value / fact.value - 1) > 0.05:
            verb = random.choice(
                ("rose", "went up", "climbed") if says_more else ("fell", "dropped", "went down")
            )
            yield f"{name} in {fact.place} {verb} between {other.when} and {fact.when}.", label
        elif other.place != fact.place and abs(other.value / fact.value - 1) > 0.05:
            word = "higher" if says_more else "lower"
            yield f"{fact.place} had {word} {name.lower()} than {other.place} in {fact.when}.", label
