"""Where answers come from. Only the index is asked unless the settings name more."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from .....schemas import Evidence, SetupError
from ....settings import VerificationSettings

if TYPE_CHECKING:
    from .....models.questions.t5 import T5

Book = Literal["limited", "open", "closed"]
_NAMES = ("index", "wikipedia", "google", "searxng", "model", "local-model")


class Source(NamedTuple):
    book: Book
    look_up: Callable[[str], list[Evidence]] | None  # none for the index: a case comes with its passages


def load_sources(settings: VerificationSettings, writer: Callable[[], "T5"]) -> list[Source]:
    names = dict.fromkeys(name.strip().lower() for name in settings.q2fc_sources.split(","))
    return [_source(name, settings, writer) for name in names]


def _source(name: str, settings: VerificationSettings, writer: Callable[[], "T5"]) -> Source:
    if name not in _NAMES:
        raise SetupError(f"q2fc_sources has {name!r}, which is no source. Choose from {', '.join(_NAMES)}.")
    if name == "index":
        return Source("limited", None)
    from . import closed_book

    if name == "model":
        return Source("closed", closed_book.ChatModel(settings).look_up)
    if name == "local-model":
        return Source("closed", closed_book.LocalModel(writer).look_up)
    return Source("open", _open_book(name, settings))


def _open_book(name: str, settings: VerificationSettings) -> Callable[[str], list[Evidence]]:
    from .....evidence.fetching.searches import SEARCHES
    from .....evidence.trust import is_recognised

    search = SEARCHES[name](settings)

    def look_up(question: str) -> list[Evidence]:
        found = search.look_up(question)
        return [each for each in found if not each.is_fact_check or is_recognised(each.url, settings)]

    return look_up
