"""The embedded back end of the store."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...schemas import DeadLetter, Label, Receipt, Verdict
from ...schemas.accounting import address_key
from ...schemas.base import digest, now
from ..backends.sqlite import select_in
from ..base import Change, Store
from ..erasing import ErasingDatabase
from ..receipts import filed_under, with_post_id, without_post_id
from ..search import EVERYTHING, Clock, Facet, Order, Search, Spread
from ..times import microseconds
from . import queries, tables

_CACHE_BYTES = 2**25
_FOR_EVER = 2**62


class EmbeddedStore(Store):
    def __init__(self, folder: Path | str) -> None:
        self._database = ErasingDatabase(Path(folder) / "store.db", tables.LAYOUT, _CACHE_BYTES)

    def get_verdicts(self, ids: Sequence[str]) -> dict[str, Verdict]:
        with self._database.reading() as connection:
            return {verdict.id: verdict for verdict in tables.read(connection, "id", list(ids)).values()}

    def verdicts_of(self, keys: Sequence[str]) -> list[Verdict]:
        wanted = [tables.short(key) for key in keys]
        with self._database.reading() as connection:
            found = tables.read(connection, "post_key", wanted) | tables.read(
                connection, "account_key", wanted
            )
        return list(found.values())

    def spreads(self, narrative_ids: Sequence[str], within: Search = EVERYTHING) -> dict[str, Spread]:
        with self._database.reading() as connection:
            found = {
                id_: queries.spread(connection, replace(within, narrative_id=id_)) for id_ in narrative_ids
            }
        return {id_: spread for id_, spread in found.items() if spread}

    def count_verdicts(self, search: Search = EVERYTHING) -> int:
        with self._database.reading() as connection:
            return queries.count(connection, search)

    def counts(self, search: Search, fields: Sequence[Facet], limit: int = 20) -> dict[Facet, dict[str, int]]:
        with self._database.reading() as connection:
            return queries.counts(connection, search, fields, limit)

    def put_receipts(self, receipts: Sequence[Receipt]) -> None:
        stored = ((without_post_id(new), microseconds(new.at)) for new in receipts)
        rows = [(new["post"], new["id"], at, json.dumps(new, separators=(",", ":"))) for new, at in stored]
        self._write("REPLACE INTO receipts VALUES (?, ?, ?, ?)", rows)

    def receipts(self, post_id: str) -> list[Receipt]:
        statement = f"SELECT record FROM receipts WHERE post = ? OR {tables.RECEIPT_ADDRESS} = ?"
        with self._database.reading() as connection:
            found = connection.execute(statement, (filed_under(post_id), address_key(post_id)))
            return with_post_id((json.loads(record) for (record,) in found), post_id)

    def count_receipts(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT count(*) FROM receipts").fetchone()[0])

    def expire_receipts(self, before: datetime) -> None:
        self._expire("receipts", "rowid", before)

    def dead_letters(self) -> Iterator[DeadLetter]:
        query = "SELECT at, id, record FROM dead_letters WHERE (at, id) > (?, ?) ORDER BY at, id LIMIT 50"
        last = (-_FOR_EVER, "")
        while True:  # holding no lock between pages: the caller may write as it reads
            with self._database.reading() as connection:
                page = connection.execute(query, last).fetchall()
            if not page:
                return
            yield from (DeadLetter.model_validate_json(record) for _, _, record in page)
            last = page[-1][:2]

    def remove_dead_letters(self, ids: Sequence[str]) -> None:
        if self._write("DELETE FROM dead_letters WHERE id = ?", [(id_,) for id_ in ids]):
            self._database.erase()

    def expire_dead_letters(self, before: datetime) -> None:
        self._expire("dead_letters", "rowid", before)

    def expire_tombstones(self, before: datetime) -> None:
        self._expire("floors", "key", before)

    def scrub(self) -> None:
        with self._database.writing() as connection:
            connection.execute("INSERT INTO words (words) VALUES ('optimize')")
        self._database.erase()

    def close(self) -> None:
        self._database.close()

    def _update(self, ids: Sequence[str], change: Change) -> dict[str, Verdict]:
        if not ids:
            return {}
        with self._database.writing() as connection:
            rows = tables.read(connection, "id", ids)
            held = {verdict.id: verdict for verdict in rows.values()}
            left = {id_: new for id_ in ids if (new := change(id_, held.get(id_)))}
            tables.delete(connection, (n for n, old in rows.items() if old.id not in left))
            tables.write(connection, [new for id_, new in left.items() if held.get(id_) != new], rows)
        if held.keys() - left.keys():
            self._database.erase()
        return left

    def _tombstones(self, keys: Sequence[str]) -> dict[str, int]:
        by_digest = {digest(key): key for key in keys}
        with self._database.reading() as connection:
            found = select_in(connection, "SELECT key, floor FROM floors WHERE key IN", list(by_digest))
            return {by_digest[key]: tombstone for key, tombstone in found}

    def _raise_tombstones(self, tombstones: Mapping[str, int]) -> None:
        self._write(
            "INSERT INTO floors VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET floor = excluded.floor, at = excluded.at WHERE excluded.floor > floor",
            [(digest(key), tombstone, microseconds(now())) for key, tombstone in tombstones.items()],
        )

    def _write_dead_letters(self, letters: Sequence[DeadLetter]) -> None:
        rows = [
            (new.id, new.post_key, new.account_key, microseconds(new.at), new.model_dump_json())
            for new in letters
        ]
        self._write("REPLACE INTO dead_letters VALUES (?, ?, ?, ?, ?)", rows)

    def _remove_dead_letters_under(self, keys: Sequence[str]) -> None:
        statement = "DELETE FROM dead_letters WHERE post_key = ? OR account_key = ?"
        if self._write(statement, [(key, key) for key in keys]):
            self._database.erase()

    def _in_order(self, search: Search, since: datetime | None, until: datetime | None) -> Iterator[Verdict]:
        last = (microseconds(since) if since else -_FOR_EVER, "")
        end = microseconds(until) if until else _FOR_EVER
        while True:
            with self._database.reading() as connection:
                page = queries.decided_after(connection, search, last, end, 500)
                found = tables.read(connection, "n", [n for _, _, n in page])
            if not page:
                return
            yield from (found[n] for _, _, n in page)
            last = page[-1][:2]

    def _page(self, search: Search, order: Order, limit: int, offset: int, distinct: bool) -> list[Verdict]:
        with self._database.reading() as connection:
            rows = queries.page(connection, search, order, limit, offset, distinct)
            found = tables.read(connection, "n", rows)
        return [found[n] for n in rows]

    def _timeline(self, search: Search, step: int, clock: Clock) -> list[tuple[int, Label, int]]:
        with self._database.reading() as connection:
            return queries.timeline(connection, search, step, clock)

    def _write(self, statement: str, rows: Sequence[Sequence[object]]) -> int:
        if not rows:
            return 0
        with self._database.writing() as connection:
            return connection.executemany(statement, rows).rowcount

    def _expire(self, table: str, key: str, before: datetime) -> None:
        statement = f"DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM {table} WHERE at < ? LIMIT 20000)"
        while self._write(statement, [(microseconds(before),)]):
            pass  # a little at a time, so that other writers get their turn
