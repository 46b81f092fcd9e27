"""Another encoder's vectors are gathered beside the old ones, and replace them in one transaction."""

import sqlite3

from ...schemas import Evidence
from ...store.backends.sqlite import Database
from ..index import Encoding, Progress, TextEncoder
from ..ingest import BATCH
from ..passages import encoded_text
from . import rows

_WAITING = f"""FROM entries INDEXED BY encoded_entries WHERE fact_check = :kind AND number > :after
    AND {rows.ENCODED} AND NOT EXISTS (
        SELECT 1 FROM next_vectors AS made WHERE encoding = :encoding AND made.number = entries.number)"""
_KINDS = (True, False)


def reindex(database: Database, encoder: TextEncoder, on_progress: Progress) -> int:
    wanted = Encoding(encoder.name, encoder.dimensions)
    with database.writing() as connection:
        connection.execute("DELETE FROM next_vectors WHERE encoding != ?", (str(wanted),))
    while True:  # again, if evidence was added meanwhile
        with database.writing() as connection:
            if rows.encoding(connection) == wanted:
                return 0
            total = sum(rows.count(connection, kind) for kind in _KINDS)
            if not (left := sum(_count_waiting(connection, wanted, kind) for kind in _KINDS)):
                _switch(connection, wanted)
                return total
        on_progress(done := total - left, total)
        for kind in _KINDS:
            after = 0
            while page := _waiting(database, wanted, kind, after):
                vectors = encoder.encode(
                    [encoded_text(Evidence.model_validate_json(each)) for _, each in page]
                )
                made = [
                    (number, str(wanted), vector.astype("<f4").tobytes())
                    for (number, _), vector in zip(page, vectors, strict=True)
                ]
                with database.writing() as connection:
                    connection.executemany("REPLACE INTO next_vectors VALUES (?, ?, ?)", made)
                after, done = page[-1][0], done + len(page)
                on_progress(done, max(done, total))


def _count_waiting(connection: sqlite3.Connection, wanted: Encoding, kind: bool) -> int:
    values = {"kind": kind, "after": 0, "encoding": str(wanted)}
    return int(connection.execute(f"SELECT count(*) {_WAITING}", values).fetchone()[0])


def _waiting(database: Database, wanted: Encoding, kind: bool, after: int) -> list[tuple[int, str]]:
    query = f"SELECT number, evidence {_WAITING} ORDER BY number LIMIT {BATCH}"
    with database.reading() as connection:
        return connection.execute(query, {"kind": kind, "after": after, "encoding": str(wanted)}).fetchall()


def _switch(connection: sqlite3.Connection, wanted: Encoding) -> None:
    connection.execute(
        "UPDATE entries SET vector = made.vector FROM next_vectors AS made "
        "WHERE made.encoding = ? AND made.number = entries.number",
        (str(wanted),),
    )
    connection.execute("DELETE FROM next_vectors")
    connection.execute(
        "UPDATE state SET identity = lower(hex(randomblob(8))), encoder = ?, dimensions = ?", wanted
    )
