"""Text as the readers see it: runs of digits, runs of letters, and single marks."""

import re
from collections.abc import Mapping
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")

OPAQUE = "<opaque>"  # stands for a link, handle or fixed name, whose digits mean nothing

# Every repeat that can fail is bounded, so that no input takes more than linear time.
_ADDRESSES = r"""
    (?:https?://|www\.)\S+
  | (?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]+
  | (?<![\w.-])(?:[\w-]{1,63}\.){1,3}(?:(?:com|org|net|gov|edu|io|ly)\b(?:/\S*)?|[a-z]{2}/\S+)
  | @\w+ | \#\d{0,4}[^\W\d]\w* | &\#?\w{2,8};
  | (?<!\w)(?:1[-.])?(?:\(\d{3}\)\ ?|\d{3}[-.])\d{3}[-.]\d{4}\b
  | \+\d{1,3}(?:[ -]\d{2,5}){2,5}\b | \[\d{1,3}\] | \(\d/\d\) | \d\ufe0f?\u20e3
"""
_FIXED_NAMES = r"""
    \b(?: (?:covid|corona(?:virus)?|ncov)\ ?[-‐‑–]?\ ?(?:19|nineteen) | 2019-ncov | sars[- ]?cov[- ]?(?:2|two)
      | (?:9/11|26/11|7/7|24/7|20/20)(?!/\d) | 9-11(?=\ (?:attack|terror|hijack|commission|memorial))
      | nine[- ]eleven | 24x7 | twenty[- ]four[- ]seven | (?:7|seven)[- ]eleven | catch[- ]22
      | (?-i:[2-6]G|[23]D|60\ Minutes)
      | [3-6]g(?!\ (?:of|per|a)\b) | (?:four|five)[- ]g | 401\ ?\(?k | 501\ ?\(?c\)?\(?\d
      | [48]k(?=\ (?:video|tv|screen|resolution|uhd))
      | (?:formula|air\ force|marine|world\ war|day|square)[- ](?:1|2|one|two)(?![.,]\d|\ (?:milli|billi))
      | no[- ]one | one[- ](?:another|by\ one|on[- ]one) | (?:fortune|s&p|ftse|nifty|indy)\ \d{2,4}
      | (?:five|ten)\ (?:eyes|commandments) | six\ nations | one\ (?:direction|nation)
    )\b
"""
_TOKEN = re.compile(
    rf"(?P<opaque>{_ADDRESSES}|{_FIXED_NAMES})"
    r"| \d{4}(?=,\d{4}) | (?:(?<![\w.,)])\.)?\d+(?:[.,]\d+|['’]\d{3}(?!\d))* | [^\W\d_¼-¾⅐-⅞²³]+"
    r"| (?<=[a-z])['’](?:s|t|re|ve|ll|d|m)\b | [^\s\u200b-\u200f\u2060\ufeff]",
    re.IGNORECASE | re.VERBOSE,
)
_PLAIN_MARKS = str.maketrans("‐‑‒–−’％＄", "-----'%$")


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


class Tokens:
    """Indexing gives a token in lower case, and "" beyond either end, so readers may look around freely."""

    def __init__(self, text: str) -> None:
        self.text = text
        matches = list(_TOKEN.finditer(text))
        self.spans = [match.span() for match in matches]
        self.words = [OPAQUE if m.lastgroup else m[0].lower().translate(_PLAIN_MARKS) for m in matches]
        self._count = len(matches)
        long_words = [match[0] for match in matches if len(match[0]) > 3 and match[0].isalpha()]
        # In a headline or a shouted post, a capital does not mark a name.
        self.capitals_mark_names = sum(word[0].islower() for word in long_words) > len(long_words) / 5

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < self._count else ""

    def written(self, first: int, stop: int | None = None) -> str:
        """The source text of one token, or of those from `first` up to `stop`."""
        if not 0 <= first < self._count:
            return ""
        return self.text[self.spans[first][0] : self.spans[first if stop is None else stop - 1][1]]

    def glued(self, at: int) -> bool:
        """Whether this token touches the one before it."""
        return 0 < at < self._count and self.spans[at - 1][1] == self.spans[at][0]

    def hyphen(self, at: int) -> bool:
        return self[at] == "-" and self.glued(at) and self.glued(at + 1)

    def past_hyphen(self, at: int) -> int:
        return at + self.hyphen(at)

    def past(self, at: int, *optional: str) -> int:
        return at + (self[at] in optional)

    def capitalised(self, at: int) -> bool:
        return self.capitals_mark_names and self.written(at)[:1].isupper()

    def opens_sentence(self, at: int) -> bool:
        if at <= 0 or self[at - 1] in {".", "!", "?", ":", '"', "“", "‘", "'", "(", "—", "|", "says", OPAQUE}:
            return True
        return self.opens_line(at)

    def opens_line(self, at: int) -> bool:
        return at <= 0 or "\n" in self.text[self.spans[at - 1][1] : self.spans[at][0]]

    def near(self, at: int, wanted: frozenset[str], reach: int = 8) -> bool:
        return not wanted.isdisjoint(self.words[max(0, at - reach) : at + reach])


class Phrases(Generic[Meaning]):
    """A table of phrases, each listed under its meaning and parted by commas. The longest match wins."""

    def __init__(self, listed: Mapping[Meaning, str]) -> None:
        self._meanings = {
            tuple(Tokens(phrase).words): meaning
            for meaning, phrases in listed.items()
            for phrase in phrases.split(",")
        }
        self._longest = max(map(len, self._meanings))
        self.first_words = frozenset(phrase[0] for phrase in self._meanings)

    def starting(self, tokens: Tokens, first: int) -> tuple[Meaning, int] | None:
        """The meaning of the phrase that starts here, and where it stops."""
        if tokens[first] in self.first_words:
            for stop in range(min(first + self._longest, len(tokens)), first, -1):
                if (phrase := tuple(tokens.words[first:stop])) in self._meanings:
                    return self._meanings[phrase], stop
        return None

    def ending(self, tokens: Tokens, stop: int, floor: int = 0) -> tuple[Meaning, int] | None:
        """The meaning of the phrase that stops here, and where it starts (not before `floor`)."""
        for first in range(max(stop - self._longest, floor), stop):
            if (phrase := tuple(tokens.words[first:stop])) in self._meanings:
                return self._meanings[phrase], first
        return None
