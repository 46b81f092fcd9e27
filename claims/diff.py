"""Tells "the same claim" from "a similar one": how a post and a checked claim agree and differ."""

import re
from collections.abc import Iterator

from ..schemas.matches import Aspect, Comparison
from ..text.names import Name
from .figures import are_comparable, listed
from .pair import Pair, agrees, differs, without
from .periods import CHANGES, compare_periods
from .polarity import are_opposite
from .stance import Stance, is_framed, stance_of
from .statements import Statement, is_named_in, words_of

_PICTURE = r"photo\w*|pics?|pictures?|images?|videos?|footage|clips?|screenshots?|memes?|recordings?"
_MEDIA = re.compile(rf"\b(?:{_PICTURE}|drawings?|watch)\b", re.IGNORECASE)
_ABOUT_MEDIA = re.compile(
    rf"\b(?:{_PICTURE})\b.*?\b(?:show|depict|captur|document|featur|prove|reveal|is\b|are\b|was\b)",
    re.IGNORECASE,
)
_OWN_VOICE = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|this (?:state|city|country|county|town|government))\b")
_NOBODY_IN_PARTICULAR = re.compile(
    r"viral|posts?\b|blog|e-?mail|social media|users|tweets|multiple|various", re.I
)
_UNNAMED_SUBJECT = re.compile(r"^\W*(?:he|she|they|it|his|her|their|this|that|these|those)\b", re.IGNORECASE)
_PER = re.compile(
    r"\b(?:(?:per|each|every|an?) (minute|hour|day|week|month|year)|(hour|dai|week|month|year|annual)ly)\b",
    re.IGNORECASE,
)


def diff(pair: Pair) -> tuple[Comparison, ...]:
    """One comparison for each aspect that either text has. Only a post with no difference may inherit."""
    found: dict[Aspect, Comparison] = {}
    for compare in (_figures, compare_periods, _names, _medium, _claimant, _polarity, _stance):
        for comparison in compare(pair):
            earlier = found.get(comparison.aspect)
            if earlier is None or (earlier.agrees and not comparison.agrees):
                found[comparison.aspect] = comparison
    return tuple(found.values())


def differs_but_for_names(pair: Pair) -> bool:
    """Finding names is most of a diff's cost, and these aspects need none."""
    aspects = (_figures, compare_periods, _medium, _polarity, _stance)
    return not all(comparison.agrees for compare in aspects for comparison in compare(pair))


def _figures(pair: Pair) -> Iterator[Comparison]:
    stated = [*pair.said.figures, *pair.post.figures]
    theirs, ours = without(pair.checked.figures, stated), pair.added_figures
    unsaid = without(pair.checked.figures, pair.said.figures)
    if ours and (rivals := theirs or [f for f in unsaid if any(are_comparable(f, own) for own in ours)]):
        yield differs("figure", f"the fact-check has {listed(rivals)} where the post has {listed(ours)}")
    elif theirs:
        yield differs("figure", f"the post lacks the fact-check's {listed(theirs)}")
    elif (per := _per(pair.checked)) and (own := _per(pair.said)) and per.isdisjoint(own):
        yield differs("figure", f"the fact-check counts by the {min(per)} and the post by the {min(own)}")
    elif pair.checked.figures:
        yield agrees("figure", f"both have {listed(pair.checked.figures)}")
    elif ours:
        yield agrees("figure", f"the post adds {listed(ours)}, where the fact-check has no figure")


def _per(statement: Statement) -> set[str]:
    spans = ["".join(found).lower() for found in _PER.findall(statement.text)]
    return {{"dai": "day", "annual": "year"}.get(span, span) for span in spans}


def _aspect(name: Name) -> Aspect:
    return "place" if name.kind == "place" else "subject"


def _names(pair: Pair) -> Iterator[Comparison]:
    said, checked, absent, added = pair.said, pair.checked, pair.absent_names, pair.added_names
    for theirs in checked.names_missing_from(said):
        for ours in added:
            is_rival = theirs in absent and theirs.kind == ours.kind != "other" and theirs.text != "U.S."
            if is_rival or _neighbours(theirs, checked) & _neighbours(ours, said):
                yield differs(
                    _aspect(theirs), f"the fact-check is about {theirs.text} and the post {ours.text}"
                )
    shared = [name for name in checked.names if name not in absent]
    title = words_of(pair.fact_check.title)
    for name in absent:
        # Fact-checkers add the country for their readers, and keep for the title only who matters.
        is_subject = name.kind == "person" and name == next(n for n in checked.names if n.kind == "person")
        is_needed = is_subject or (name.kind != "other" and not shared)
        if is_needed and (not title or is_named_in(name, title) or (added and not shared)):
            yield differs(_aspect(name), f"the fact-check is about {name.text}, and the post is not")
    for name in added:
        if name.kind != "other" and not shared:
            yield differs(_aspect(name), f"the post is about {name.text}, and the fact-check is not")
    for name in shared:
        yield agrees(_aspect(name), f"both name {name.text}")


def _neighbours(name: Name, statement: Statement) -> set[tuple[str, ...]]:
    """The two words on each side of a name. A name in another's place has the same."""
    before = re.findall(r"\w+", statement.text[: name.start].lower())[-2:]
    after = re.findall(r"\w+", statement.text[name.start + len(name.text) :].lower())[:2]
    return {(side, *words) for side, words in (("before", before), ("after", after)) if len(words) == 2}


def _medium(pair: Pair) -> Iterator[Comparison]:
    if _ABOUT_MEDIA.search(pair.checked.text) and not _MEDIA.search(pair.claim.context or pair.claim.text):
        yield differs("subject", "the fact-check is about a picture or a video")


def _claimant(pair: Pair) -> Iterator[Comparison]:
    """Words such as "I", "we" and "this state" mean something else from another speaker."""
    claimant, checked = pair.fact_check.claimant, pair.checked
    if not claimant or _NOBODY_IN_PARTICULAR.search(claimant):
        return
    has_no_setting = not checked.names and CHANGES.search(checked.text)
    if is_named_in(Name(claimant, "person", 0), words_of(pair.claim.speaker or "")):
        yield agrees("claimant", f"both were said by {claimant}")
    elif _OWN_VOICE.search(checked.text) or _UNNAMED_SUBJECT.match(checked.text) or has_no_setting:
        yield differs("claimant", f"what the checked claim means depends on its speaker, {claimant}")
    else:
        yield agrees("claimant", f"the checked claim was {claimant}'s, and means the same from anyone")


def _polarity(pair: Pair) -> Iterator[Comparison]:
    if are_opposite(pair.said.text, pair.checked.text):
        yield differs("polarity", "one is negated and the other is not")
    else:
        yield agrees("polarity", "neither negates the other")


def _stance(pair: Pair) -> Iterator[Comparison]:
    stance = stance_of(pair.claim, pair.checked.text)
    if stance is Stance.ASSERTS and is_framed(pair.said.text, pair.checked.text):
        stance = Stance.REPORTS
    if stance is Stance.ASSERTS:
        yield agrees("stance", "the post states it as a fact")
    else:
        yield differs("stance", f"the post {stance}")
