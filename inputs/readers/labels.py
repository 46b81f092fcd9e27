"""Speakers' labels: which words name a speaker, and which only may."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...text.quantities.grammar import FUNCTION_WORDS, PREPOSITIONS
from . import caseless
from .caseless import is_caseless
from .speech import CLOCK, ends_sentence, is_sound, parse_clock

UNKNOWN = ""  # someone speaks, and we cannot tell who

_LOOKS_LIKE_A_SPEAKER = """breaking update updated watch video live news report study opinion analysis
exclusive alert urgent just new poll fact facts claim verdict rating false true myth note notes source
sources photo photos read listen look see reminder warning important correction edit ps psa fyi rt via re
subject title date time location topic transcript summary example tip quote today tonight tomorrow first
second third one two three finally again also and but so now well remember here ok okay yes no problem
result part chapter section step editorial review thread official confirmed developing wow"""
_NOT_SPEAKERS = frozenset(_LOOKS_LIKE_A_SPEAKER.split())
_TITLE_WORDS = 10
_NAME_PARTICLES = frozenset({"of", "the", "de", "del", "da", "van", "von", "der", "bin", "al", "la", "and"})
_IN_TITLES = PREPOSITIONS | _NAME_PARTICLES | {"a", "an", "some", "hon"}
_IN_CLAUSES = (FUNCTION_WORDS | {"let"}) - _IN_TITLES
_ASIDE = re.compile(r"\s*[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_QUESTION_NUMBER = re.compile(r"[QT]?\d{1,3}\. ")
CAST = re.compile(r"(?:participant|moderator|panelist|speaker|guest|candidate|host|attendee)s?", re.I)

_NAME = r"(?:>>+ *|\*\*|[-–—] )?(?P<name>[^\s:*][^:\n*\t]{0,199}?)"
_COLON = r"(?:\*\*)? ?[:：](?:\*\*)?"
_TIME = rf"[\[(]?(?P<time>{CLOCK})[\])]?"
_LABELS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_NAME} *[\[(](?P<time>{CLOCK})[\])](?:{_COLON}\s*|\s*$)",  # Name (00:01):
        rf"{_NAME}{_COLON}\s+(?:(?=[\[(]|0\d:)|(?={CLOCK}(?:\s\s|\t|$))){_TIME}(?:\s+|$)",  # Name: (00:01)
        rf"{_TIME}\s+(?:- )?{_NAME}{_COLON}(?:\s+|$)",  # [00:01] Name:
        rf"\[{_NAME}\] {_TIME}$",  # [Name] 10:00:01
        rf"{_NAME}(?:\s\s+|\t| (?={CLOCK}$)){_TIME}(?:\s\s+|\t|$)",  # Name  0:01
        rf"{_NAME}{_COLON}(?:\s+|$|(?=[A-Z][a-z ]))",  # Name:
        rf"(?:(?=[\[(]|0\d?:)|(?={CLOCK}$)){_TIME}:?(?:\s+|$)",  # (00:01)
    )
)
_QUESTION = re.compile(r"\**(?P<name>Q)\**(?:\.?\s+(?!(?:and|&) A\b)|$)|(?P<answer>A)(?:\.\s+|\s\s+|\t)")
# As the Congressional Record and hearings have it: "Mr. LEE of Utah. ", "The SPEAKER pro tempore. "
_WITH_A_FULL_STOP = re.compile(
    r"(?P<name>(?:(?P<title>Mrs?\.|Ms\.|Dr\.|Miss|The|Senator|Chair(?:man|woman)?|Secretary) )?"
    r"(?:(?:[A-Z]\.|de|van) )*[A-Z][\w'’-]+(?: (?:[A-Z]\.|of|[A-Z][\w'’-]+)){0,5}(?: pro tempore)?"
    r"(?: [(\[][^()\[\]]{1,80}[)\]])?)(?<!Mr)(?<!Ms)(?<!Mrs)(?<!Dr)\.(?:\s+|$)"
)
_LATER_TURN = re.compile(r"(?<=[.?!—)\]])\s+(?=Q\s\s|(?:[A-Z][A-Z.'’-]{1,30} ){0,3}[A-Z][A-Z'’-]{2,30}:\s)")
_LATER_CASELESS_TURN = re.compile(r"(?<=[.?!؟।])\s+(?=[^:]{1,60}:\s)")
_BEFORE_A_DASH = re.compile(r"(?P<name>[^:\d]{1,80}?) ?[-–—/]\s+")


class Label(NamedTuple):
    name: str | None  # None goes on with the speaker before
    time: float | None
    rest: str


def name_in(label: str) -> str | None:
    """The speaker that these words name, without any constituency, party, pronouns or employer."""
    label = _QUESTION_NUMBER.sub("", label.strip(), count=1).partition(" | ")[0]
    label = label[1:-1] if re.fullmatch(r"\[[^\[\]]+\]", label) else label
    name, asides = _ASIDE.sub("", label).strip(), _ASIDE.findall(label)
    is_office = name.startswith("The ") or "Deputy Speaker" in name
    if is_office and asides and " " in asides[0] and _is_name(asides[0]):
        return str(asides[0])
    if not _is_name(name):
        return None
    return label if asides and " " not in name and not asides[0][:1].islower() else name


def _is_name(name: str) -> bool:
    words = name.removesuffix(" pro tempore").partition(",")[0].split()
    if not 1 <= len(words) <= 6 or re.search(r"[!?;:/@\"“”؟।]", name):
        return False
    if is_caseless(name):
        return caseless.is_a_name(words)
    if not words[0][0].isupper():
        return False
    if not name.isupper() and _is_clause([word for word in name.split() if word.islower() or word == "I"]):
        return False  # "Folks, here is the deal"
    return not _is_a_tag(words) and all(not word[0].islower() or word in _NAME_PARTICLES for word in words)


def _is_a_tag(words: Sequence[str]) -> bool:
    plain = [word.lower().strip(".") for word in words if not word.isdigit()]
    return bool(plain) and (_NOT_SPEAKERS.issuperset(plain) or plain in (["just", "in"], ["fact", "check"]))


def may_be_a_speaker(label: str, rest: str) -> bool:
    """Whether words before a colon that `name_in` cannot read are more like a label than like a clause."""
    words = _ASIDE.sub("", label).split()
    if not words or _is_a_tag(words) or re.search(r"[!?;]|^[\"“]|[a-z]{4}\. ", label):
        return False
    if is_caseless(label):
        return not caseless.is_speech(words) and not re.search("[؟।]", label)
    if len(words) > 1 and all(not word[0].islower() or word.strip(".,") in _IN_TITLES for word in words):
        return not rest[:1].islower() or not _is_clause(words)
    return len(words) <= 5 and not _is_clause(words) and not (label[0].isupper() and rest[:1].islower())


def _is_clause(words: Sequence[str]) -> bool:
    return any(re.split("['’,]", word.lower())[0] in _IN_CLAUSES for word in words)


def without_label(label: str, rest: str) -> str:
    """What is said after a doubtful label. In "Rents in 2023: 4% up", the label is part of it."""
    return rest if rest[:1].isupper() and not re.search(r"\d%|\d{4}", label) else f"{label}: {rest}"


def bracketed_label(line: str) -> Label | None:
    """Captions name a speaker as they do a sound, so only "[Ann Lee] Words" is read as a name."""
    found = re.match(r"\s*[\[(]([^\[\]()]{1,60})[\])]:?\s*(?=\w)", line)
    if not found or is_sound(found[1]) or caseless.is_a_sound(found[1].split()):
        return None
    name, rest = name_in(found[1]), line[found.end() :]
    if is_caseless(found[1]):  # one word is as likely to be a sound
        return Label(name if name and " " in name else UNKNOWN, None, rest)
    return Label(UNKNOWN if name.isupper() else name, None, rest) if name else None


def label_of(line: str, known: Sequence[str] | set[str] = ()) -> Label | None:
    """The label that any transcript might open this line with. `known` are labels, as written, to trust."""
    start = line[:400]
    if (asked := _QUESTION.match(start)) and asked["name"]:
        return Label("Q", None, line[asked.end() :].lstrip(": "))
    for pattern in _LABELS if ":" in start or "：" in start else ():
        if not (found := pattern.match(start)):
            continue
        written, time = (found.groupdict().get(group) for group in ("name", "time"))
        seconds, rest = parse_clock(time or ""), line[found.end() :].strip()
        if written is None or (name := name_in(written)):
            return Label(written and name, seconds, rest)
        if may_be_a_speaker(written := written.strip(), rest):
            stands_apart = time and not rest and re.search(r"\s\s|[\t\[(]", start)
            if written in known or stands_apart:
                return Label(written, seconds, rest)
            if not time or rest:
                return Label(UNKNOWN, seconds, without_label(written, rest))
    return None


def in_capitals(name: str) -> bool:
    return sum(map(str.isupper, name)) > len(name) / 2


class Style:
    """How one transcript writes its labels, learnt from its first lines and as it goes."""

    def __init__(self, head: Sequence[str]) -> None:
        """`head` has the lines that are not empty, with their indents."""
        openings = [
            line.strip()
            for before, line in zip([".", *head], head, strict=False)
            if ends_sentence(before) or line[0].isspace() or len(before) < 36
        ]
        doubtful = (line.partition(":")[0].strip() for line in openings if _is_doubtful(label_of(line)))
        self._known = {"Q"} | {written for written, count in Counter(doubtful).items() if count > 1}
        self.labels = [label_of(line.strip(), self._known) for line in head]
        named = [each for each in self.labels if each and each.name and each.name != "Q"]
        named = [each for each in named if each.rest or not CAST.fullmatch(each.name or "")]
        self._timed = sum(label.time is not None for label in named) > max(2, len(named) * 0.6)
        self._capitals = sum(in_capitals(label.name or "") for label in named) > len(named) * 0.6

        stopped = [found for line in openings if (found := _WITH_A_FULL_STOP.match(line)) and found["title"]]
        names = Counter(found["name"] for found in stopped if found.end() < len(found.string))
        is_plain = any(re.search("[A-Z]{3}", name) for name in names) or max(names.values(), default=0) > 1
        self.uses_full_stops = is_plain and names.total() > len(named)
        self._answers = any(line.startswith(("Q. ", "Q  ", "Q\t")) for line in openings) and not named

        lone_names = [name for line in head if (name := self._name_alone(line.strip()))]
        alone = Counter(name for name in lone_names if " " in name or name.isupper())
        self._alone_again = {
            name for name, count in Counter(filter(is_caseless, lone_names)).items() if count > 1
        }
        turns_alone = alone.total() > max(2, len(named), len(head) / 12) and len(alone) > 1
        self.uses_own_lines = turns_alone and max(alone.values()) > 1 and not self.uses_full_stops
        for line in openings:
            self.label(line)  # learns the names

    def label(self, line: str, *, mid_sentence: bool = False) -> Label | None:
        """In mid-sentence, only a label that could not be the sentence going on."""
        label = self._with_a_full_stop(line, mid_sentence) or label_of(line, self._known)
        if label is None and self._answers and (found := _QUESTION.match(line)):
            return Label("A", None, line[found.end() :])
        if label is None and not mid_sentence and (dashed := self._before_a_dash(line)):
            return dashed
        if label is None or label.time is not None or label.name in self._known:
            return label or (None if mid_sentence else self._own_line(line))
        name = label.name or UNKNOWN
        if mid_sentence and not (in_capitals(name) or re.match(r"[^:]*\)\s*:", line)):
            is_a_turn = name and label.rest[:1].isupper() and not (self._capitals or self._timed)
            return label if is_a_turn or (self.uses_full_stops and name) else None
        is_unusual = (self._timed or self._capitals) and name and " " not in name and not name.isupper()
        if is_unusual or (self.uses_full_stops and not label.rest):
            return None if label.rest[:1].islower() else Label(UNKNOWN, None, label.rest)
        if name and len(self._known) < 5_000:
            self._known.add(name)
        return label

    def turns_in(self, line: str) -> list[str]:
        """The line, cut where a lost line break has left a label inside it."""
        cuts = [0]
        for gap in _LATER_CASELESS_TURN.finditer(line) if is_caseless(line) else ():
            label = label_of(line[gap.end() : gap.end() + 200])
            before = line[max(cuts[-1], gap.start() - 200) : gap.start()]
            is_in_a_label = not re.search("[:؟।]", before) and len(before.split()) <= 2  # after its "Dr."
            if label and label.name in self._known and not is_in_a_label:
                cuts.append(gap.end())
        for gap in _LATER_TURN.finditer(line) if self._capitals and len(cuts) == 1 else ():
            label = label_of(line[gap.end() : gap.end() + 200])
            is_past_a_label = not line[max(cuts[-1], gap.start() - 20) : gap.start()].isupper()
            if label and label.name and is_past_a_label and (label.name in self._known or " " in label.name):
                cuts.append(gap.end())
        return [line[start:end].rstrip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]

    def _with_a_full_stop(self, line: str, mid_sentence: bool) -> Label | None:
        if not self.uses_full_stops or mid_sentence:
            return None
        if line.startswith("The Clerk "):  # the record's own voice, and then whatever the clerk reads
            return Label(UNKNOWN, None, line)
        if not (found := _WITH_A_FULL_STOP.match(line[:300])):
            return None
        if found["title"]:
            return Label(name_in(found["name"]) or UNKNOWN, None, line[found.end() :])
        return Label(UNKNOWN, None, line) if " " in found["name"] or found["name"].isupper() else None

    def _before_a_dash(self, line: str) -> Label | None:
        """A dash may as well be a pause, so it names only someone who has a label elsewhere."""
        if not is_caseless(line) or not (found := _BEFORE_A_DASH.match(line)):
            return None
        if found["name"] in self._known:
            return Label(found["name"], None, line[found.end() :])
        return Label(UNKNOWN, None, line) if name_in(found["name"]) else None

    def _own_line(self, line: str) -> Label | None:
        """A name alone on a line may as well be a section's title, or with no capitals, a few words said."""
        if not (name := self._name_alone(line)):
            may_be_a_title = self.uses_own_lines and is_caseless(line) and _is_bare(line)
            may_be_a_title = may_be_a_title and len(line.split()) <= _TITLE_WORDS
            return Label(UNKNOWN, None, line) if may_be_a_title and may_be_a_speaker(line, "") else None
        is_sure = self.uses_own_lines and (" " in name or name.isupper())
        is_sure = is_sure or name in self._known or len(_ASIDE.findall(line)) > 1
        if is_sure or (self.uses_own_lines and name in self._alone_again):
            return Label(name, None, "")
        return Label(UNKNOWN, None, line if is_caseless(line) else "")

    @staticmethod
    def _name_alone(line: str) -> str | None:
        if not _is_bare(line):
            return None
        name = name_in(line.strip("*"))
        return name if name and _is_name(name.replace(",", "")) else None


def _is_bare(line: str) -> bool:
    """With no closing mark, colon or figure. A Hindi word may end in a vowel sign, which is no letter."""
    ends_in_a_word = unicodedata.category(line[-1])[0] in "LM" or line[-1] in ")*"
    return len(line) <= 200 and ends_in_a_word and not re.search(r"[:\d]|\.\)", line)


def _is_doubtful(label: Label | None) -> bool:
    return label is not None and label.name == UNKNOWN
