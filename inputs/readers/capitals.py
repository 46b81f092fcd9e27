"""Live captions are often all in capitals, which the models would take for shouting, or for names."""

import re

_ACRONYMS = """AI BBC CBO CDC CEO CIA CNN COVID DHS DOJ EPA EU FBI FDA FEMA GDP GOP HIV IMF IRS ISIS NAFTA
NASA NATO NHS NRA OECD OK TV UK UN USA"""
ACRONYMS = frozenset(_ACRONYMS.split())
_NAMES = """I I'm I'll I've I'd Mr Mrs Ms Dr January February April June July August September October
November December Monday Tuesday Wednesday Thursday Friday Saturday Sunday America American Americans
Congress Senate Democrat Democrats Republican Republicans Medicare Medicaid Europe China Russia Britain
Mexico Canada"""
_SPELLINGS = {word.lower(): word for word in (*ACRONYMS, *_NAMES.split())}
_WORD = re.compile(
    r"(?P<initials>\b(?:[a-z]\.){2,}|(?<=\bthe )us\b)"
    r"|(?P<month>\b(?:may|march)(?= \d))|\w+(?:'(?:m|ll|ve|d)\b)?"
)


def in_sentence_case(sentence: str) -> str:
    """The sentence unchanged, unless it is in capitals. Most names lose theirs."""
    capitals, small = sum(map(str.isupper, sentence)), sum(map(str.islower, sentence))
    if capitals < 5 or small > capitals / 5:  # allows for "2nd" and "McCAIN"
        return sentence
    lowered = _WORD.sub(_spelled, sentence.lower())
    return re.sub(r"\w", lambda letter: letter[0].upper(), lowered, count=1)


def _spelled(word: re.Match[str]) -> str:
    if word["initials"]:
        return word[0].upper()
    return word[0].title() if word["month"] else _SPELLINGS.get(word[0], word[0])
