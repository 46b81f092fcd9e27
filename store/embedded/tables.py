"""The file's tables, and how a verdict is spread over them.

`claims` is narrow, so that it can be scanned; `records` has the whole verdicts; `tallies` has their counts by
hour, so that charts need no scan. `words` indexes digests of stems and n-grams, because FTS5 keeps a removed
row's terms until it next merges. `floors` holds the tombstones.
"""

import base64
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import count

from ...schemas import Verdict
from ..backends.migrations import Migration
from ..backends.sqlite import Layout, copy_table, select_in
from ..formats import VERDICT_FORMAT, VERDICT_MIGRATIONS, migrated_verdicts
from ..search import facts_of
from ..times import HOUR
from ..words import indexed, searched, searched_parts

TALLIED = (
    *("verdict", "method", "source", "reviewed", "triage"),
    *("stance", "already_checked", "lang", "awaits_sign_off"),
)
RECEIPT_ADDRESS = "json_extract(record, '$.address')"

_KIND = ", ".join(TALLIED)
_OLD_TALLY = f"(hour, {_KIND}) = (old.seen - old.seen % {HOUR}, old.{', old.'.join(TALLIED)})"
SCHEMA = (
    """CREATE TABLE claims (n INTEGER PRIMARY KEY, seen INTEGER, posted INTEGER, decided INTEGER,
        attention INTEGER, verdict TEXT, method TEXT, source TEXT, reviewed INTEGER, triage TEXT,
        stance TEXT, already_checked INTEGER, lang TEXT, awaits_sign_off INTEGER,
        id TEXT NOT NULL UNIQUE, narrative_id TEXT, speaker TEXT, recording TEXT, author TEXT, assignee TEXT,
        post_id INTEGER, post_key INTEGER, account_key INTEGER, voice INTEGER,
        turn INTEGER, start REAL, position INTEGER)""",
    f"CREATE INDEX by_seen ON claims (seen, id, {_KIND})",
    f"CREATE INDEX by_attention ON claims (attention, id, {_KIND}, seen, narrative_id)",
    "CREATE INDEX by_decided ON claims (decided, id)",
    *(
        f"CREATE INDEX by_{name} ON claims ({name}) WHERE {name} IS NOT NULL"
        for name in ("post_id", "post_key", "account_key", "author", "assignee")
    ),
    *(
        f"CREATE INDEX by_{name} ON claims ({name}, posted, seen, {_KIND}, attention, voice, post_key) "
        f"WHERE {name} IS NOT NULL"
        for name in ("narrative_id", "speaker", "recording")
    ),
    "CREATE TABLE records (n INTEGER PRIMARY KEY, record TEXT NOT NULL)",
    "CREATE VIRTUAL TABLE words USING fts5(digests, columnsize=0, tokenize=ascii)",
    f"CREATE TABLE tallies (hour INTEGER, {_KIND}, count INTEGER, PRIMARY KEY (hour, {_KIND})) WITHOUT ROWID",
    f"""CREATE TRIGGER added AFTER INSERT ON claims BEGIN
        INSERT INTO tallies VALUES (new.seen - new.seen % {HOUR}, new.{", new.".join(TALLIED)}, 1)
            ON CONFLICT DO UPDATE SET count = count + 1;
    END""",
    f"""CREATE TRIGGER removed AFTER DELETE ON claims BEGIN
        UPDATE tallies SET count = count - 1 WHERE {_OLD_TALLY};
        DELETE FROM tallies WHERE {_OLD_TALLY} AND count = 0;
    END""",
    "CREATE TABLE floors (key TEXT PRIMARY KEY, floor INTEGER NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX floors_by_time ON floors (at)",
    """CREATE TABLE receipts (post TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL,
        record TEXT NOT NULL, UNIQUE (post, id))""",
    "CREATE INDEX receipts_by_time ON receipts (at)",
    f"CREATE INDEX receipts_by_address ON receipts ({RECEIPT_ADDRESS}) WHERE {RECEIPT_ADDRESS} IS NOT NULL",
    """CREATE TABLE dead_letters (id TEXT NOT NULL UNIQUE, post_key TEXT, account_key TEXT,
        at INTEGER NOT NULL, record TEXT NOT NULL)""",
    "CREATE INDEX dead_letters_by_post ON dead_letters (post_key)",
    "CREATE INDEX dead_letters_by_account ON dead_letters (account_key)",
    "CREATE INDEX dead_letters_by_time ON dead_letters (at, id)",
)


def short(key: str) -> int:
    """Stands in for a long string that is only ever looked up whole."""
    hashed = hashlib.blake2b(key.encode("utf-8", "surrogatepass"), digest_size=8)
    return int.from_bytes(hashed.digest(), "big", signed=True)


@lru_cache(maxsize=50_000)
def word_digest(word: str) -> str:
    return base64.b32encode((short(word) % 2**40).to_bytes(5, "big")).decode()


def gram_digests(grams: Iterable[str]) -> str:
    """They differ from those of stems with the same letters."""
    return " ".join([word_digest(f" {gram}") for gram in grams])


def _digests(text: str, lang: str) -> str:
    stems, grams = indexed(text, lang)
    return " ".join([*map(word_digest, stems), gram_digests(grams)])


def read(connection: sqlite3.Connection, column: str, values: Sequence[object]) -> dict[int, Verdict]:
    """The verdicts that have one of these values, by row."""
    statement = f"SELECT n, record FROM claims JOIN records USING (n) WHERE {column} IN"
    return {n: Verdict.model_validate_json(record) for n, record in select_in(connection, statement, values)}


def delete(connection: sqlite3.Connection, rows: Iterable[int]) -> None:
    numbers = [(n,) for n in sorted(rows)]
    for table in ("claims", "records", "words"):
        connection.executemany(f"DELETE FROM {table} WHERE rowid = ?", numbers)


def write(connection: sqlite3.Connection, verdicts: Sequence[Verdict], held: Mapping[int, Verdict]) -> None:
    """`held` has the rows of those that are stored already."""
    (last,) = connection.execute("SELECT coalesce(max(n), 0) FROM claims").fetchone()
    rows, unused = {old.id: n for n, old in held.items()}, count(last + 1)
    claims, records, words = [], [], []
    digests = cache(_digests)  # for this batch only, so that no text outlives it
    for new in verdicts:
        n, facts = rows.get(new.id) or next(unused), facts_of(new)
        keys = (new.post_id, new.post_key, new.account_key, facts.voice)
        claims.append(
            (
                *(n, facts.seen, facts.posted, facts.decided, facts.attention),
                *(new.verdict, new.method, new.source, facts.reviewed, facts.triage),
                *(facts.stance, new.already_checked, new.lang, facts.awaits_sign_off),
                *(new.id, new.narrative_id, new.speaker, new.recording, new.author, facts.assignee),
                *(None if key is None else short(key) for key in keys),
                *(new.turn or 0, new.offset or 0, new.position),
            )
        )
        records.append((n, new.model_dump_json(exclude_none=True)))
        if new.id not in rows or searched(held[n]) != searched(new):
            words.append((n, " ".join(digests(part, new.lang) for part in searched_parts(new))))
    replaced = [(rows[new.id],) for new in verdicts if new.id in rows]
    connection.executemany("DELETE FROM claims WHERE n = ?", replaced)  # REPLACE would skip the trigger
    connection.executemany(f"INSERT INTO claims VALUES (?{', ?' * 26})", claims)
    connection.executemany("REPLACE INTO records VALUES (?, ?)", records)
    connection.executemany("REPLACE INTO words (rowid, digests) VALUES (?, ?)", words)


def _refill(old: sqlite3.Connection, new: sqlite3.Connection, migrations: Sequence[Migration]) -> None:
    for table in ("floors", "receipts", "dead_letters"):
        copy_table(old, new, table)
    records = old.execute("SELECT record FROM records ORDER BY n")
    while page := records.fetchmany(1_000):
        by_id = {
            each.id: each for (text,) in page for each in migrated_verdicts(migrations, json.loads(text))
        }
        write(new, list(by_id.values()), read(new, "id", list(by_id)))


LAYOUT = Layout(VERDICT_FORMAT, SCHEMA, VERDICT_MIGRATIONS, _refill)
