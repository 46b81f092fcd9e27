"""The little that the readers know of English grammar."""

from .tokens import words

DETERMINERS = words("the a an this that these those his her its their our my your every each any some no 's")
PREPOSITIONS = words(
    """of in on at to for from by with without since until till during after before over under between among
    across through into per than as about against within via despite off out up down near around"""
)
AUXILIARIES = words(
    "is are was were be been being has have had will would can could may might must should do does did"
)
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | AUXILIARIES
    | words(
        """and or but so if because while when where which who whom whose what how not it he she they we you i
        them us him me there here now then also just only says said ago"""
    )
)
_IRREGULAR_PLURALS = words("people men women children police staff personnel cattle feet sheep fish dead")


def is_content(word: str) -> bool:
    return word.isalpha() and word not in FUNCTION_WORDS


def looks_plural(word: str) -> bool:
    if word in _IRREGULAR_PLURALS:
        return True
    return is_content(word) and len(word) > 3 and word[-1] == "s" and not word.endswith(("ss", "us", "is"))
