"""Makes other people's text inert in any chat or mail client, once, before a channel sees it."""

import re
import unicodedata

from ..text.bidi import isolated
from ..text.folding import LETTERS
from ..text.languages.display import is_right_to_left

# Escaping differs by service and Apprise undoes some of it, so each active character becomes a look-alike.
_LOOK_ALIKES = str.maketrans("<>@[]*_~`|\\#{}", "＜＞＠［］∗＿∼ˋ∣＼＃｛｝")
_ENTITY = re.compile(r"&(?=\w+;|＃)|&(?=[a-z]{2})")
_COLON = re.compile(r"(?<!\d):(?=\S)|:(?=[^\d\s])")  # of a scheme or an :emoji:, but not of 10:30
_JOINERS = "\u200c\u200d"
_IN_A_WORD = rf"{LETTERS}\u064b-\u065f{_JOINERS}"  # with Arabic's vowel marks
_DOMAIN_DOT = re.compile(
    rf"(?<=[{_IN_A_WORD}])[.．｡](?=[^\W\d_][{_IN_A_WORD}-])|(?<=[A-Za-z0-9])。(?=[A-Za-z]{{2}})"
)
# Joiners are spelling in the scripts from Arabic to Sinhala. Elsewhere they could only hide something.
_IDLE_JOINER = re.compile(rf"(?<![\u0600-\u0dff])[{_JOINERS}]")
_DIGIT_DOMAIN = re.compile(r"\d+(?:\.\d+){3,}")
_COMMAND = re.compile(r"(?<![\w/])/(?=[\w/])")  # Telegram makes /word a button
_INVISIBLE = {"Cc", "Cf", "Cs", "Co"}


def escaped(text: str, limit: int = 300) -> str:
    """The text on one line, unable to mention, format or link, and at most `limit` characters long."""
    line = " ".join(text[: 20 * limit].split())
    line = "".join(each for each in line if each in _JOINERS or unicodedata.category(each) not in _INVISIBLE)
    line = _IDLE_JOINER.sub("", line)
    line = _ENTITY.sub("＆", line.translate(_LOOK_ALIKES))
    line = _COMMAND.sub("∕", line.replace("//", "∕∕"))
    line = _COLON.sub("꞉", line)
    line = _DIGIT_DOMAIN.sub(lambda address: address[0].replace(".", "［.］"), line)
    line = _DOMAIN_DOT.sub("［.］", line)
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def inline(text: str, limit: int, lang: str | None = None) -> str:
    """Escaped, and unable to reorder the words around it."""
    return isolated(escaped(text, limit), is_right_to_left=is_right_to_left(lang))
