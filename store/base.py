"""What a store does, whichever back end holds it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice

from ..schemas import BadRecordError, DeadLetter, Label, Receipt, Retraction, Verdict
from ..schemas.verdicts import Triage
from .revisions import merged
from .search import EVERYTHING, Clock, Facet, Order, Search, Spread, page_end
from .times import MICROSECOND, moment_at
from .tombstones import DELETED, Tombstones, is_withdrawn, keys_of, tombstones_of, went_with_account

Forget = Callable[[Sequence[Verdict]], object]
Change = Callable[[str, Verdict | None], Verdict | None]
_REMOVED_AT_ONCE = 1_000


class Store(ABC):
    """Writes are durable on return and safe to repeat. An outage raises `UnavailableError`.

    No write needs a transaction over several records. A deletion raises a tombstone and then looks for what
    it covers; a writer writes and then looks at the tombstones. The second sees what the first did.
    """

    def put_verdicts(
        self, records: Sequence[Verdict | Retraction], forget: Forget | None = None
    ) -> list[Verdict]:
        """Apply these, and return what now stands for each claim. `revisions.py` has the rules.

        A retraction removes its post's or account's verdicts, and keeps them out if they arrive later; a
        deletion does the same to dead letters. `forget` is told of those verdicts before they go.
        """
        if retractions := [record for record in records if isinstance(record, Retraction)]:
            self._withdraw(retractions, forget)
        verdicts = [record for record in records if isinstance(record, Verdict)]
        keys = keys_of(verdicts)
        tombstones = self._tombstones(keys)
        offers: dict[str, list[Verdict]] = {}
        for verdict in verdicts:
            if not is_withdrawn(verdict, tombstones):
                offers.setdefault(verdict.id, []).append(verdict)

        def with_offers(id_: str, held: Verdict | None) -> Verdict | None:
            for offered in offers[id_]:
                held = merged(held, offered)
            return held

        standing = self._update(list(offers), with_offers)
        tombstones = self._tombstones(keys)
        if late := [verdict for verdict in verdicts if is_withdrawn(verdict, tombstones)]:
            newer = {
                id_
                for id_, held in self.get_verdicts(_ids(late)).items()
                if not is_withdrawn(held, tombstones)
            }
            self._remove([verdict for verdict in late if verdict.id not in newer], tombstones, forget)
        return [standing[id_] for id_ in offers if not is_withdrawn(standing[id_], tombstones)]

    def set_triage(self, ids: Sequence[str], triage: Triage | None) -> list[Verdict]:
        """Gives those that exist, as they now stand. It makes no revision."""
        change = {"triage": triage}
        changed = self._update(
            list(dict.fromkeys(ids)), lambda _, held: held and held.model_copy(update=change)
        )
        return list(changed.values())

    def deleted(self, post_keys: Sequence[str]) -> set[str]:
        return {key for key, tombstone in self._tombstones(list(post_keys)).items() if tombstone == DELETED}

    def expire_verdicts(
        self, before: datetime, *, reviewed: bool = False, forget: Forget | None = None
    ) -> int:
        """Remove the automatic verdicts, or else the reviewed ones, that have not changed since then."""
        old, removed = self._in_order(Search(reviewed=reviewed), None, before), 0
        while batch := list(islice(old, _REMOVED_AT_ONCE)):
            if forget:
                forget(batch)
            self._update(_ids(batch), lambda _, held: held if held and held.decided_at >= before else None)
            removed += len(batch)
        return removed

    def verdicts(self, *, labels: Sequence[Label] = (), since: datetime | None = None) -> Iterator[Verdict]:
        """Stream those decided or revised since then, in that order."""
        return self._in_order(Search(labels=labels), since, None)

    def matching(self, search: Search, *, decided_since: datetime | None = None) -> Iterator[Verdict]:
        """Stream every match, in the order decided. The caller may write as it reads."""
        return self._in_order(
            search, decided_since or (search.since if search.clock == "seen" else None), None
        )

    def search(
        self,
        search: Search = EVERYTHING,
        order: Order = "attention",
        limit: int = 50,
        offset: int = 0,
        *,
        one_per_narrative: bool = False,
    ) -> list[Verdict]:
        is_empty = page_end(limit, offset) == offset
        return [] if is_empty else self._page(search, order, limit, offset, one_per_narrative)

    def timeline(
        self, search: Search, step: timedelta, clock: Clock = "seen"
    ) -> dict[datetime, dict[Label, int]]:
        """The count of each label in each step since 1970 that has any, in order of time."""
        if step < timedelta(seconds=1):
            raise BadRecordError("A step of a timeline must be a second or longer.")
        steps: dict[datetime, dict[Label, int]] = {}
        for start, label, count in sorted(self._timeline(search, step // MICROSECOND, clock)):
            steps.setdefault(moment_at(start), {})[label] = count
        return steps

    def put_dead_letters(self, letters: Sequence[DeadLetter]) -> None:
        tombstones = self._tombstones(keys_of(letters))
        self._write_dead_letters([letter for letter in letters if not is_withdrawn(letter, tombstones)])
        tombstones = self._tombstones(keys_of(letters))
        if late := [letter.id for letter in letters if is_withdrawn(letter, tombstones)]:
            self.remove_dead_letters(late)

    def _withdraw(self, retractions: Sequence[Retraction], forget: Forget | None) -> None:
        tombstones = tombstones_of(retractions)
        self._raise_tombstones(tombstones)
        under = [
            verdict for verdict in self.verdicts_of(list(tombstones)) if is_withdrawn(verdict, tombstones)
        ]
        kept = {(id_, each.post_version) for each in retractions for id_ in each.kept}
        spared = {
            verdict.id: {"post_version": tombstones[verdict.post_key], "previous": None, "context": None}
            for verdict in under
            if verdict.review
            and (verdict.id, tombstones.get(verdict.post_key)) in kept
            and not went_with_account(verdict, tombstones)
        }
        self._update(list(spared), lambda id_, held: held and held.model_copy(update=spared[id_]))
        self._remove([verdict for verdict in under if verdict.id not in spared], tombstones, forget)
        if deleted := [each.post_key for each in retractions if each.deleted]:
            self._remove_dead_letters_under(deleted)

    def _remove(self, verdicts: Sequence[Verdict], tombstones: Tombstones, forget: Forget | None) -> None:
        self._raise_tombstones(
            {each.post_key: DELETED for each in verdicts if went_with_account(each, tombstones)}
        )
        if forget and verdicts:
            forget(verdicts)
        self._update(
            _ids(verdicts), lambda _, held: None if held and is_withdrawn(held, tombstones) else held
        )

    @abstractmethod
    def get_verdicts(self, ids: Sequence[str]) -> dict[str, Verdict]:
        """Those that exist."""

    @abstractmethod
    def verdicts_of(self, keys: Sequence[str]) -> list[Verdict]:
        """Those of these posts and accounts."""

    @abstractmethod
    def spreads(self, narrative_ids: Sequence[str], within: Search = EVERYTHING) -> dict[str, Spread]:
        """Counts the verdicts that match, of those narratives that have any."""

    @abstractmethod
    def count_verdicts(self, search: Search = EVERYTHING) -> int: ...

    @abstractmethod
    def counts(self, search: Search, fields: Sequence[Facet], limit: int = 20) -> dict[Facet, dict[str, int]]:
        """Each field's commonest values among the matches, commonest first."""

    @abstractmethod
    def put_receipts(self, receipts: Sequence[Receipt]) -> None: ...

    @abstractmethod
    def receipts(self, post_id: str) -> list[Receipt]:
        """Those of the post that has this id, or this as its own address."""

    @abstractmethod
    def count_receipts(self) -> int: ...

    @abstractmethod
    def expire_receipts(self, before: datetime) -> None: ...

    @abstractmethod
    def dead_letters(self) -> Iterator[DeadLetter]:
        """Stream them, oldest first."""

    @abstractmethod
    def remove_dead_letters(self, ids: Sequence[str]) -> None: ...

    @abstractmethod
    def expire_dead_letters(self, before: datetime) -> None: ...

    @abstractmethod
    def expire_tombstones(self, before: datetime) -> None:
        """Stop keeping out the posts that were deleted or edited before then."""

    @abstractmethod
    def scrub(self) -> None:
        """Rewrite the files that may still hold traces of removed records. Slow."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _update(self, ids: Sequence[str], change: Change) -> dict[str, Verdict]:
        """Replace each verdict by what `change` makes of it, with no writer in between. Gives those left."""

    @abstractmethod
    def _tombstones(self, keys: Sequence[str]) -> dict[str, int]: ...

    @abstractmethod
    def _raise_tombstones(self, tombstones: Mapping[str, int]) -> None: ...

    @abstractmethod
    def _write_dead_letters(self, letters: Sequence[DeadLetter]) -> None: ...

    @abstractmethod
    def _remove_dead_letters_under(self, keys: Sequence[str]) -> None: ...

    @abstractmethod
    def _in_order(self, search: Search, since: datetime | None, until: datetime | None) -> Iterator[Verdict]:
        """The matches that were decided between those times."""

    @abstractmethod
    def _page(
        self, search: Search, order: Order, limit: int, offset: int, distinct: bool
    ) -> list[Verdict]: ...

    @abstractmethod
    def _timeline(self, search: Search, step: int, clock: Clock) -> list[tuple[int, Label, int]]: ...


def _ids(verdicts: Sequence[Verdict]) -> list[str]:
    return list(dict.fromkeys(verdict.id for verdict in verdicts))
