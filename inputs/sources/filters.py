"""Which posts the user asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...schemas import Post, SetupError
from ...text.folding import LETTERS
from ...text.languages import ENGLISH, language_of

FILTERED_OUT = "filtered out"
_LANGUAGE = re.compile(r"[a-z]{2,3}")


@dataclass(frozen=True)
class Filters:
    """A post needs one of the keywords, one of the accounts and one of the languages, of those given."""

    keywords: Sequence[str] = ()
    accounts: Sequence[str] = ()
    languages: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not all(value.strip() for value in (*self.keywords, *self.accounts)):
            raise SetupError("A keyword or an account is empty.")
        for language in self.languages:
            if not _LANGUAGE.fullmatch(_primary(language)):
                raise SetupError(f"{language!r} is not a language code, such as en.")

    @property
    def phrases(self) -> list[str]:
        """Each keyword and its plurals: all that a post may match."""
        keywords = (keyword.strip() for keyword in self.keywords)
        return list(dict.fromkeys(form for keyword in keywords for form in (keyword, *_plurals(keyword))))

    @property
    def handles(self) -> list[str]:
        return [account.strip().removeprefix("@") for account in self.accounts]

    @property
    def codes(self) -> list[str]:
        return [_primary(language) for language in self.languages]

    def applied_to(self, post: Post) -> Post | None:
        """Deletions pass, and so does an edit, without its text: the post may have matched before."""
        if not self._has_account(post):
            return None
        if post.event == "delete" or (self._has_keyword(post) and self._has_language(post)):
            return post
        return post.model_copy(update={"text": "", "attachments": ()}) if post.event == "edit" else None

    def _has_account(self, post: Post) -> bool:
        names = {name.casefold() for name in (post.author, post.author_id, post.speaker) if name}
        if not self.accounts or (post.event == "delete" and not post.author):
            return True
        return not names.isdisjoint(self._folded_handles)

    def _has_keyword(self, post: Post) -> bool:
        return not self.keywords or bool(self._pattern.search(post.all_text.casefold()))

    def _has_language(self, post: Post) -> bool:
        """Clients often declare the wrong language, so the text counts too, and for English only the text."""
        if not self.languages or _primary(post.lang or "") in set(self.codes) - {ENGLISH}:
            return True
        return language_of(post.all_text, post.lang, self.codes) is not None

    @cached_property
    def _folded_handles(self) -> frozenset[str]:
        return frozenset(handle.casefold() for handle in self.handles)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        phrases = (r"\s+".join(map(re.escape, phrase.casefold().split())) for phrase in self.phrases)
        return re.compile(rf"(?<![{LETTERS}])(?:{'|'.join(phrases)})(?![{LETTERS}])")


def _plurals(keyword: str) -> list[str]:
    """The regular English ones. Some endings have two: churches and stomachs, cities and Kennedys."""
    word = keyword.lower()
    if not re.search(r"[a-z0-9]\Z", word):
        return []
    if word.endswith(("s", "x", "z", "sh")):
        return [f"{keyword}es"]
    if word.endswith(("ch", "o")):
        return [f"{keyword}s", f"{keyword}es"]
    return [f"{keyword}s", f"{keyword[:-1]}ies"] if re.search(r"[^\Waeiou]y\Z", word) else [f"{keyword}s"]


def _primary(language: str) -> str:
    return re.split(r"[-_]", language.strip().lower())[0]
