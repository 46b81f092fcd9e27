"""What a post's sentence claims, without the lead-in, the hashtags and the exclamations around it."""

import html
import re
from typing import NamedTuple

from ...models.lexicon import Lexicon
from ...schemas import Verdict
from ...schemas.base import digest
from ...text.normalise import normalise
from .remarks import EMPTY, FEWEST_WORDS, UNTRUE, denies, is_aside, without_an_aside
from .spelling import expanded, with_cues_mended, words_in
from .word_lists import CHATTER, OWN_VOICE, VERBS, WANTS_OBJECT

DENIED = "It is not true that "
MAX_CHARS = 1_000
_CUES = EMPTY | {"false", "myth", "hoax", "untrue", "debunked", "evidence"}

_LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S*", re.IGNORECASE)
_TAG = r"[#@]\w+(?:[.@-]\w+)*"
_FIRST_TAG = re.compile(rf"^\W*?(?:RT\s+)?({_TAG})([\s,:!|-]*)", re.IGNORECASE)
_LAST_TAGS = re.compile(rf"(?:(?:via\s+)?(?<![\w#@]){_TAG}[^\w#@]*)+$")
# A post's place in a thread or a list, and "100% true": numbers that are not the claim's.
_COUNTER = re.compile(
    r"^\(?\d{1,3}(?:/\d*\)?|[.)])\s+(?=[A-Z])|\s[(\[](?:[a-z]+ |#)?(?!(?:19|20)\d\d\b)\d+(?:/\d+)?[)\]]\W*$"
    r"|(?<=[.!?%])\s\d{1,2}/\d{0,2}\W*$|\b100% (?=(?i:true|real|fact|confirmed)\b)"
)
_CLAIM_IS_FALSE = re.compile(
    rf"""^(?:the|this|that)?\ ?(?:\w+\ )?(?:claims?|idea|story|rumou?rs?|notion|theory|reports?)\ that\ (.+?)
    \ (?:is|are|was|has\ been|have\ been)\ (?:\w+\ )?(?:an?\ )?(?:{UNTRUE}|not\ true)$""",
    re.IGNORECASE | re.VERBOSE,
)
_REFERS_BACK = re.compile(r"(?:he|she|they|it|his|her|their|its)\b", re.IGNORECASE)
_ASKS = re.compile(r"^(?:is|are|was|were|do|does|did|can|could|has|have|will|would|should)\b", re.IGNORECASE)


class Gist(NamedTuple):
    text: str
    scope: str  # who "we" or "he" is; claims of different scopes are never one


def gist_of(verdict: Verdict, lexicon: Lexicon) -> Gist:
    text = claimed(verdict.text, lexicon, verdict.context)
    meant = [verdict.speaker or verdict.place or ""] if OWN_VOICE.search(text) else []
    if _REFERS_BACK.match(text.removeprefix(DENIED)):
        meant += sorted(set(filter(lexicon.name, words_in(verdict.previous or ""))) - EMPTY)
    return Gist(text, digest(*meant) if any(meant) else "")


def claimed(sentence: str, lexicon: Lexicon, context: str | None = None) -> str:
    """A claim that the sentence, or a remark after it in `context`, calls false starts with `DENIED`."""
    text = _plain(sentence[:MAX_CHARS], lexicon)
    after = _next_sentence(sentence, context)
    is_denied = denies(after) and is_aside(after, lexicon)
    while cut := without_an_aside(text, lexicon):
        text, is_denied = cut.rest, is_denied or denies(cut.aside)
    is_question = "?" in sentence and _ASKS.match(text)
    text = text.strip(" .,;:!?-\"'()[]|")
    if called_false := _CLAIM_IS_FALSE.match(text):
        return DENIED + called_false[1]
    if is_denied:
        return DENIED + text
    return f"{text}?" if is_question else text or sentence[:MAX_CHARS]


def _next_sentence(sentence: str, context: str | None) -> str:
    after = (context or "").partition(sentence)[2].strip()
    return expanded(normalise(re.split(r"(?<=[.!?])\s", after)[0]))


def _plain(text: str, lexicon: Lexicon) -> str:
    """Tags that are a part of the sentence become words, and the others go."""
    text = _LINK.sub(" ", html.unescape(text)).replace("—", " - ").replace("…", "... ").strip()
    while (first := _FIRST_TAG.match(text)) and _stands_apart(first, text[first.end() :], lexicon):
        text = text[first.end() :]
    if last := _LAST_TAGS.search(text):
        rest = text[: last.start()]
        words = words_in(rest)
        is_open = rest.rstrip()[-1:].isalnum() and (len(words) < FEWEST_WORDS or words[-1] in WANTS_OBJECT)
        if words:
            text = rest + (last[0].split()[0] if is_open else "")
    text = _COUNTER.sub("", normalise(re.sub(r"(?<!\w)@(?=\w)", "#", text)))
    return with_cues_mended(expanded(text), _CUES, lexicon)


def _stands_apart(tag: re.Match[str], rest: str, lexicon: Lexicon) -> bool:
    if len(following := words_in(rest)) < FEWEST_WORDS:
        return False
    if tag[2].strip() or rest[0] in "#@" or CHATTER.issuperset(words_in(normalise(tag[1]))):
        return True
    is_subject = following[0] in VERBS or (following[0].endswith("ed") and rest[0].islower())
    starts_anew = rest[0].isupper() and not rest.isupper()
    return not is_subject and (tag[1][0] == "@" or starts_anew or not lexicon.name(tag[1][1:].lower()))
