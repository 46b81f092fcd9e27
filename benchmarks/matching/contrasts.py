"""Contrast sets: real checked claims and real tweets, each changed so that it no longer asserts the claim."""

import random
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from claimstream.text.spacy_models import load_pipeline

PLACES = """California Texas Florida Ohio Virginia Oregon Wisconsin Illinois Alabama Arizona Colorado Chicago
    Mexico Canada China Russia Germany France Australia Japan Iran Syria Sweden Israel London""".split()  # noqa: SIM905
PEOPLE = [
    *("Donald Trump", "Barack Obama", "Hillary Clinton", "Joe Biden", "Bernie Sanders", "Nancy Pelosi"),
    *("Mitt Romney", "Ted Cruz", "Mike Pence", "Marco Rubio", "George Soros", "Elizabeth Warren"),
]
# The two splits share no wording, so that dev shows what happens to phrases that nothing was tuned on.
QUESTIONS = {
    "train": ["Is it true that {c}?", "{C}?", "{C}. Can someone check this?", "{C}, or did I dream that?"],
    "dev": [
        *("{C}?? Since when?", "Has anyone looked into whether {c}", "So {c}, is that for real?"),
        *("{C}. Where does this come from, and does it hold up?", "I'd like to know if {c}."),
        *("{C}. Fact or fiction?", "Just asking: {c}...?"),
    ],
}
DEBUNKS = {
    "train": [
        *("It is not true that {c}.", "{C}. This is a hoax.", "FALSE: {C}.", "{C}. Never happened."),
        *(
            "Stop telling people that {c}.",
            "{C}. Sure, and pigs can fly.",
            "{C}. The records show otherwise.",
        ),
        *("You may have seen that {c}. Please ignore it.", "{C}. I checked, and it's made up."),
        *("Only a fool would accept that {c}.", "{C}. What a load of garbage.", "{C} - says a troll farm."),
        *(
            "Contrary to what you read, it isn't so that {c}.",
            "{C}. That story was invented by a prank site.",
        ),
        *("{C}. Snopes looked into it and found nothing.", "Nothing supports the story that {c}."),
    ],
    "dev": [
        *("There is no truth to the tale that {c}.", "{C}. Wrong on every count.", "Debunked: {c}."),
        *("People keep posting that {c}, and it simply isn't so.", "{C}. Complete fiction, don't share it."),
        *("My aunt is convinced that {c}.", "{C}. Except none of that is accurate.", "No, {c} is a lie."),
        *("Reminder: the story that {c} has been shown to be untrue.", '"{C}." Total BS.'),
        *("{C}. This has been corrected many times already.", "Don't let anyone tell you {c}."),
        *("{C}. Officials say that this did not occur.", "A viral post wrongly says {c}."),
    ],
}

Change = Callable[
    [str, str, random.Random, str], str | None
]  # the text, its checked claim, chance, the split
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_NUMBER = re.compile(r"(?<![\w/.,-])(?!(?:19|20)\d\d\b)\d[\d,]*(?<!,)(?![\w/:]|\.\d)")
_MONTH = re.compile(r"\b(?:Jan|Feb|March|April|May|June|July|Aug|Sept|Oct|Nov|Dec)")


def _shared(pattern: re.Pattern[str], text: str, claim: str) -> str | None:
    return next((found for found in pattern.findall(text) if found in pattern.findall(claim)), None)


def number(text: str, claim: str, chance: random.Random, _: str) -> str | None:
    if _MONTH.search(text) or not (old := _shared(_NUMBER, text, claim)):
        return None
    value = int(old.replace(",", ""))
    new = chance.choice(
        [value * 2 + 1, value + max(2, value // 5), max(value // 2, 2) + (value in (2, 3)) * 3]
    )
    return _NUMBER.sub(lambda found: f"{new:,}" if found[0] == old else found[0], text)


def year(text: str, claim: str, chance: random.Random, _: str) -> str | None:
    old = _shared(_YEAR, text, claim)
    return old and text.replace(old, str(int(old) + chance.choice([-5, -2, -1, 1, 3])))


def place(text: str, claim: str, chance: random.Random, _: str) -> str | None:
    old = _shared(re.compile(rf"\b(?:{'|'.join(PLACES)})\b"), text, claim)
    return old and re.sub(rf"\b{old}\b", chance.choice([new for new in PLACES if new not in claim]), text)


def person(text: str, claim: str, chance: random.Random, _: str) -> str | None:
    for first, last in map(str.split, PEOPLE):
        if re.search(rf"\b{last}\b", text) and f"{first} {last}" in claim:
            new = chance.choice([name for name in PEOPLE if name.split()[1] not in claim]).split()
            return text.replace(first, new[0]).replace(last, new[1])
    return None


@cache
def _parser() -> Any:
    return load_pipeline(exclude=("ner",))


def negation(text: str, claim: str, chance: random.Random, _: str) -> str | None:
    """Of the main verb. Only a single sentence is sure to have its claim there."""
    first, *others = _parser()(text).sents
    root = first.root
    if others or root.pos_ not in ("VERB", "AUX") or any(child.dep_ == "neg" for child in root.children):
        return None
    verb = next((child for child in root.lefts if child.dep_ in ("aux", "auxpass")), root)
    if verb.pos_ == "AUX":
        negated = f"{verb.text} {chance.choice(['not', 'not', 'never'])}"
    elif helper := {"VBD": "did", "VBZ": "does", "VBP": "do"}.get(verb.tag_):
        negated = helper + chance.choice([" not ", "n't "]) + verb.lemma_
    else:
        return None
    return text[: verb.idx] + negated + text[verb.idx + len(verb) :]


def _framed(frames: dict[str, list[str]]) -> Change:
    def change(text: str, claim: str, chance: random.Random, split: str) -> str | None:
        core = text.strip(' ."')
        if re.search(r"[.!?:] ", core):
            return None
        inner = re.sub(r"^(?:The|A|An|In|There|It)\b", lambda word: word[0].lower(), core)
        return chance.choice(frames[split]).format(C=core, c=inner)

    return change


CHANGES: dict[str, Change] = {
    "unchanged": lambda text, *_: text,
    "number": number,
    "year": year,
    "place": place,
    "person": person,
    "negation": negation,
    "question": _framed(QUESTIONS),
    "debunk": _framed(DEBUNKS),
}
