"""The models and back ends that stages share, each loaded when it is first asked for."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from .settings import Settings

if TYPE_CHECKING:
    from ..agents.filtering import Cut
    from ..claims.comparison import ClaimComparer
    from ..claims.known_claims import KnownClaims
    from ..claims.references import Resolver
    from ..claims.statements import StatementReader
    from ..evidence.index import EvidenceIndex
    from ..evidence.multilingual import MultilingualIndex
    from ..evidence.ratings import Ratings
    from ..evidence.retrieval import Retriever
    from ..models.encoder import Encoder
    from ..models.entailment import EntailmentModel
    from ..models.judge import Judge
    from ..models.matcher import Matcher
    from ..models.reranker import Reranker
    from ..store.backends.server import Connection
    from ..store.base import Store
    from ..store.repositories import RecordKind, Repository, T
    from ..text.quantities import QuantityFinder
    from ..verification.verifier import Verifier

# One folder down, where the inventory does not list it: it can be made again.
MULTILINGUAL_FOLDER = "multilingual/fact-checks"


class Resources:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.threads, self.device = settings.threads, settings.device
        self._opened = ExitStack()
        self._repositories: dict[str, Repository[Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def on_close(self, close: Callable[[], object]) -> None:
        self._opened.callback(close)

    @cached_property
    def search_connection(self) -> "Connection | None":
        """None if evidence and verdicts stay in the home folder."""
        settings = self.settings
        if not settings.search_url:
            return None
        from ..store.backends.server import Connection
        from ..store.backends.server.inventory import ServerInventory

        connection = Connection(
            settings.search_url.get_secret_value(),
            prefix=settings.search_prefix,
            api_key=settings.search_api_key.get_secret_value() if settings.search_api_key else None,
            username=settings.search_username,
            password=settings.search_password.get_secret_value() if settings.search_password else None,
            ca_file=settings.search_ca_file,
        )
        connection.inventory = ServerInventory(connection, settings.home)
        return self._opened.enter_context(closing(connection))

    def _folder(self, name: str) -> Path:
        from ..store.backends.inventory import HomeInventory

        HomeInventory(self.settings.home).begin()
        return self.settings.home / name

    @cached_property
    def index(self) -> "EvidenceIndex":
        if self.search_connection:
            from ..evidence.server import ServerIndex

            return ServerIndex(self.search_connection)
        from ..evidence.embedded import EmbeddedIndex

        return self._opened.enter_context(closing(EmbeddedIndex(self._folder("evidence"))))

    @cached_property
    def multilingual_index(self) -> "MultilingualIndex | None":
        """None if English alone is in use."""
        if not self.settings.is_multilingual:
            return None
        from ..evidence.multilingual import OWN_LANGUAGE, MultilingualIndex

        copy: EvidenceIndex
        if self.search_connection:
            from ..evidence.server import ServerIndex

            copy = ServerIndex(self.search_connection, analysis=OWN_LANGUAGE, copy="multilingual")
        else:
            from ..evidence.embedded import EmbeddedIndex

            folder = self._folder(MULTILINGUAL_FOLDER)
            copy = self._opened.enter_context(closing(EmbeddedIndex(folder, analysis=OWN_LANGUAGE)))
        return MultilingualIndex(self.index, copy, self.multilingual_encoder)

    @cached_property
    def store(self) -> "Store":
        if self.search_connection:
            from ..store.server import ServerStore

            return ServerStore(self.search_connection)
        from ..store.embedded import EmbeddedStore

        return self._opened.enter_context(closing(EmbeddedStore(self._folder("store"))))

    def repository(self, kind: "RecordKind[T]") -> "Repository[T]":
        if kind.name not in self._repositories:
            from ..store.repositories.embedded import EmbeddedRepository

            if self.search_connection:
                from ..store.repositories.server import ServerRepository

                self._repositories[kind.name] = ServerRepository(self.search_connection, kind)
            else:
                opened = EmbeddedRepository(self._folder("store"), kind)
                self._repositories[kind.name] = self._opened.enter_context(closing(opened))
        return self._repositories[kind.name]

    @cached_property
    def ratings(self) -> "Ratings":
        from ..evidence.ratings import Ratings

        return Ratings(self.settings.ratings)

    @cached_property
    def encoder(self) -> "Encoder":
        from ..models.encoder import Encoder

        return Encoder(self.threads, self.device, self.settings.encoder)

    @cached_property
    def multilingual_encoder(self) -> "Encoder":
        from ..models.encoder import Encoder
        from ..models.pretrained import MULTILINGUAL_ENCODER

        return Encoder(self.threads, self.device, MULTILINGUAL_ENCODER.source.name)

    @cached_property
    def reranker(self) -> "Reranker":
        from ..models.reranker import Reranker

        return Reranker(self.threads, self.device, self.settings.reranker)

    @cached_property
    def retriever(self) -> "Retriever":
        from ..evidence.retrieval import Retriever

        return Retriever(self.index, self.encoder)

    @cached_property
    def known_claims(self) -> "KnownClaims":
        from ..claims.known_claims import KnownClaims
        from ..models.heads import bundled_heads

        self._keep_blas_to_one_thread()
        settings = self.settings
        # The filters' own pass gives a vector too, unless the user chose other models.
        is_one_pass = settings.checkworthy == settings.encoder == "default"
        english = bundled_heads("heads", self.threads, self.device) if is_one_pass else self.encoder
        others = (
            bundled_heads("multilingual_heads", self.threads, self.device)
            if settings.is_multilingual
            else None
        )
        return KnownClaims(self.index, english, self.multilingual_index, others, settings.language_codes)

    @cached_property
    def quantity_finder(self) -> "QuantityFinder":
        from ..text.quantities import load_quantity_finder

        return load_quantity_finder(self.settings.quantities)

    @cached_property
    def statement_reader(self) -> "StatementReader":
        from ..claims.statements import StatementReader
        from ..text.names import NameFinder
        from ..text.quantities import load_quantity_finder

        # Comparing figures needs their values, whichever method labels the claims.
        is_shared = self.settings.quantities == "default"
        return StatementReader(self.quantity_finder if is_shared else load_quantity_finder(), NameFinder())

    @cached_property
    def entailment(self) -> "EntailmentModel":
        from ..models.entailment import EntailmentModel

        return EntailmentModel(self.threads, self.device, self.settings.entailment)

    @cached_property
    def judge(self) -> "Judge":
        from ..models.by_name import full_name
        from ..models.judge import EntailmentJudge, TrainedJudge
        from ..models.pretrained import ENTAILMENT

        if full_name(self.settings.entailment, ENTAILMENT) != ENTAILMENT.source.name:
            return EntailmentJudge(self.entailment)
        return TrainedJudge(self.threads, self.device, self.settings.judge)

    @cached_property
    def matcher(self) -> "Matcher":
        from ..models.matcher import Matcher

        settings = self.settings
        multilingual = settings.multilingual_matcher if settings.language_codes != ("en",) else None
        return Matcher(settings.matcher, self.threads, self.device, multilingual)

    @cached_property
    def comparer(self) -> "ClaimComparer":
        from ..claims.comparison import ClaimComparer

        return ClaimComparer(self.matcher, self.statement_reader)

    @cached_property
    def resolver(self) -> "Resolver":
        from ..claims.references import Resolver

        return Resolver(self.encoder)

    def cut(self, task: Literal["gate", "checkworthy", "subjectivity"]) -> "Cut":
        from ..agents.filtering import Cut
        from ..models.detection import load_detector
        from ..models.detection.methods import MULTILINGUAL

        def cut(method: str, lang: str) -> Cut:
            detector = loaded(task, method, self.threads, self.device)
            return Cut(detector, detector.thresholds_in(lang).cascade_threshold if chosen is None else chosen)

        loaded, chosen = cache(load_detector), getattr(self.settings, f"{task}_threshold")
        others = [] if task == "gate" else [lang for lang in self.settings.language_codes if lang != "en"]
        english = cut(getattr(self.settings, task), "en")
        return replace(english, languages={lang: cut(MULTILINGUAL, lang) for lang in others})

    def new_verifier(self, method: str | None = None) -> "Verifier":
        """A verifier that tries the named methods, or else those of the settings."""
        from ..verification.methods import load_methods
        from ..verification.verifier import Verifier

        self._keep_blas_to_one_thread()
        methods = load_methods(method or self.settings.verdict_methods, self)
        return Verifier(self, methods)

    def _keep_blas_to_one_thread(self) -> None:
        """NumPy's threads spin long after each product, which robs the models."""
        from threadpoolctl import threadpool_limits

        self._opened.enter_context(threadpool_limits(1, "blas"))
