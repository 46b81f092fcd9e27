"""The server back end of the store.

Writing verdicts and receipts forces no refresh: all that a write must know is read by id, which is always
current. It is the reader who refreshes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from ...schemas import DeadLetter, Label, Receipt, UnavailableError, Verdict
from ...schemas.accounting import address_key
from ...schemas.base import digest, now
from ..backends.server import Connection
from ..backends.server.dialects import Json
from ..backends.server.table import Table, Write
from ..base import Change, Store
from ..receipts import filed_under, with_post_id, without_post_id
from ..search import EVERYTHING, Clock, Facet, Order, Search, Spread, largest
from ..times import microseconds
from . import definitions
from .queries import ORDERS, any_of, as_spread, between, field_of, matches, spreads_of

_MAX_ROUNDS = 20
_SPREADS_AT_ONCE = 64  # the server sets memory aside for each count of distinct values
_IN_ORDER = ("micros", "id")
_RECEIPT_ORDER = ("micros", "id", "post")


class ServerStore(Store):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._verdicts = Table(connection, lambda _: definitions.VERDICTS)
        self._tombstone_table = Table(connection, lambda _: definitions.TOMBSTONES)
        self._receipts = Table(connection, lambda _: definitions.RECEIPTS)
        self._dead_letters = Table(connection, lambda _: definitions.DEAD_LETTERS)

    def get_verdicts(self, ids: Sequence[str]) -> dict[str, Verdict]:
        return {
            id_: _verdict(found) for id_, found in self._verdicts.get([id_ for id_ in ids if id_]).items()
        }

    def verdicts_of(self, keys: Sequence[str]) -> list[Verdict]:
        query = any_of(("post_key", "facts.account_key"), list(keys))
        return list(map(Verdict.model_validate, _read(self._verdicts, query, ["id"], 500)))

    def spreads(self, narrative_ids: Sequence[str], within: Search = EVERYTHING) -> dict[str, Spread]:
        if not narrative_ids:
            return {}
        self._verdicts.refresh()
        found = []
        for start in range(0, len(narrative_ids), _SPREADS_AT_ONCE):
            asked = spreads_of(narrative_ids[start : start + _SPREADS_AT_ONCE], within)
            found += self._verdicts.search(asked)["aggregations"]["narratives"]["buckets"]
        return {bucket["key"]: as_spread(bucket) for bucket in found}

    def count_verdicts(self, search: Search = EVERYTHING) -> int:
        return int(self._ask(search, {"track_total_hits": True})["hits"]["total"]["value"])

    def counts(self, search: Search, fields: Sequence[Facet], limit: int = 20) -> dict[Facet, dict[str, int]]:
        wanted = {field: {"terms": {"field": field_of(field), "size": max(1, limit)}} for field in fields}
        found = self._ask(search, {"aggs": wanted}).get("aggregations", {})
        return {
            field: largest(((each["key"], each["doc_count"]) for each in found[field]["buckets"]), limit)
            for field in fields
        }

    def put_receipts(self, receipts: Sequence[Receipt]) -> None:
        by_id = {digest(receipt.post_id, receipt.id): receipt for receipt in receipts}
        self._receipts.write([Write("index", id_, _receipt_document(new)) for id_, new in by_id.items()])

    def receipts(self, post_id: str) -> list[Receipt]:
        query = {"terms": {"post": [filed_under(post_id), address_key(post_id)]}}
        return with_post_id(_read(self._receipts, query, _RECEIPT_ORDER, 1_000), post_id)

    def count_receipts(self) -> int:
        self._receipts.refresh()
        return self._receipts.count()

    def expire_receipts(self, before: datetime) -> None:
        _expire(self._receipts, _RECEIPT_ORDER, before)

    def dead_letters(self) -> Iterator[DeadLetter]:
        return map(DeadLetter.model_validate, _read(self._dead_letters, {"match_all": {}}, _IN_ORDER, 50))

    def remove_dead_letters(self, ids: Sequence[str]) -> None:
        self._dead_letters.delete(ids)

    def expire_dead_letters(self, before: datetime) -> None:
        _expire(self._dead_letters, _IN_ORDER, before)

    def expire_tombstones(self, before: datetime) -> None:
        _expire(self._tombstone_table, _IN_ORDER, before)

    def scrub(self) -> None:
        for table in (self._verdicts, self._dead_letters):
            self._connection.request("POST", f"/{table.alias}/_flush")
            merge = "_forcemerge?only_expunge_deletes=true&wait_for_completion=false"
            self._connection.request("POST", f"/{table.alias}/{merge}")

    def close(self) -> None:
        """Nothing to do: the connection is closed by whoever made it."""

    def _update(self, ids: Sequence[str], change: Change) -> dict[str, Verdict]:
        left: dict[str, Verdict | None] = {}

        def write(id_: str, found: Json | None) -> Write | None:
            held = _verdict(found) if found else None
            left[id_] = new = change(id_, held)
            if new == held:
                return None
            return (
                _swap(id_, definitions.verdict_document(new), found)
                if new
                else Write("delete", id_, None, found)
            )

        _until_written(self._verdicts, ids, write)
        return {id_: verdict for id_, verdict in left.items() if verdict}

    def _tombstones(self, keys: Sequence[str]) -> dict[str, int]:
        by_id = {digest(key): key for key in keys}
        return {
            by_id[id_]: each["_source"]["floor"]
            for id_, each in self._tombstone_table.get(list(by_id)).items()
        }

    def _raise_tombstones(self, tombstones: Mapping[str, int]) -> None:
        by_id = {digest(key): tombstone for key, tombstone in tombstones.items()}

        def write(id_: str, found: Json | None) -> Write | None:
            if found and found["_source"]["floor"] >= by_id[id_]:
                return None
            return _swap(id_, _dated({"id": id_, "floor": by_id[id_]}, now()), found)

        _until_written(self._tombstone_table, list(by_id), write)

    def _write_dead_letters(self, letters: Sequence[DeadLetter]) -> None:
        # These are rare, and are refreshed so that a deletion can find them by their post.
        by_id = {letter.id: _dated(letter.model_dump(mode="json"), letter.at) for letter in letters}
        self._dead_letters.write([Write("index", *pair) for pair in by_id.items()], refresh=True)

    def _remove_dead_letters_under(self, keys: Sequence[str]) -> None:
        self._dead_letters.delete_matching(any_of(("post_key", "account_key"), list(keys)), _IN_ORDER)

    def _in_order(self, search: Search, since: datetime | None, until: datetime | None) -> Iterator[Verdict]:
        query = matches(search, between("micros", since, until))
        return map(Verdict.model_validate, _read(self._verdicts, query, _IN_ORDER, 500))

    def _page(self, search: Search, order: Order, limit: int, offset: int, distinct: bool) -> list[Verdict]:
        body: Json = {"sort": ORDERS[order], "from": offset, "size": limit}
        if distinct:
            body["collapse"] = {"field": "facts.group"}
        return [_verdict(hit) for hit in self._ask(search, body)["hits"]["hits"]]

    def _timeline(self, search: Search, step: int, clock: Clock) -> list[tuple[int, Label, int]]:
        steps = {"histogram": {"field": f"facts.{clock}", "interval": step, "min_doc_count": 1}}
        labels = {"terms": {"field": "verdict"}, "aggs": {"steps": steps}}
        return [
            (int(each["key"]), label["key"], each["doc_count"])
            for label in self._ask(search, {"aggs": {"labels": labels}})["aggregations"]["labels"]["buckets"]
            for each in label["steps"]["buckets"]
        ]

    def _ask(self, search: Search, body: Json) -> Json:
        self._verdicts.refresh()
        return self._verdicts.search({"query": matches(search), "size": 0, "track_total_hits": False} | body)


def _verdict(found: Json) -> Verdict:
    return Verdict.model_validate(found["_source"])


def _receipt_document(receipt: Receipt) -> Json:
    document = _dated(without_post_id(receipt), receipt.at)
    return document | {"post": [document["post"], receipt.address]} if receipt.address else document


def _dated(document: Json, at: datetime) -> Json:
    return document | {"micros": microseconds(at)}


def _swap(id_: str, document: Json, as_read: Json | None) -> Write:
    return Write("index", id_, document, as_read) if as_read else Write("create", id_, document)


def _until_written(
    table: Table, ids: Sequence[str], write: Callable[[str, Json | None], Write | None]
) -> None:
    """Reads, writes, and goes round again with those that another writer changed in between."""
    for _ in range(_MAX_ROUNDS):
        found = table.get(ids)
        writes = [each for id_ in ids if (each := write(id_, found.get(id_)))]
        ids = [each.id for each, status in zip(writes, table.write(writes), strict=True) if status == 409]
        if not ids:
            return
    raise UnavailableError(f"Other workers keep changing the same records of {table.alias}.")


def _read(table: Table, query: Json, sort: Sequence[str], page_size: int) -> Iterator[Json]:
    table.refresh()
    for page in table.pages(query, sort, page_size):
        yield from (hit["_source"] for hit in page)


def _expire(table: Table, sort: Sequence[str], before: datetime) -> None:
    table.refresh()
    table.delete_matching(between("micros", None, before), sort)
