"""Searches as SQL. Each names its index: with no statistics, SQLite would often choose a slow one."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from ...schemas import Label
from ..search import Clock, Facet, Order, Search, Spread, largest
from ..times import HOUR, microseconds, moment_at
from ..words import Wanted
from .tables import TALLIED, gram_digests, short, word_digest

_SELECTIVE = ("post_id", "author", "narrative_id", "assignee", "recording", "speaker")  # most selective first
_ORDERS = {
    "attention": ("by_attention", "attention DESC, id DESC"),
    "newest": ("by_seen", "seen DESC, id DESC"),
    "spoken": ("by_seen", "turn, start, position, id"),
    "decided": ("by_decided", "decided, id"),
}
_FEW_HITS = 10_000  # up to here it is quicker to sort the matches than to walk an index in order
_SAME_NARRATIVE_DEPTH = 100_000
_SUMS = "min(posted), max(posted), sum(reviewed)"


class Sql(NamedTuple):
    text: str
    values: Sequence[object] = ()


def matches(connection: sqlite3.Connection, search: Search, ordered_by: str | None = None) -> Sql:
    """The FROM and WHERE of the claims that match; `ordered_by` is an index that has the order wanted."""
    condition, values = _conditions(search, search.clock)
    narrow = next((f"by_{name}" for name in _SELECTIVE if name in search.choices), None)
    if (words := search.words) is None:
        if (
            narrow
            and ordered_by
            and not _is_few(connection, f"claims INDEXED BY {narrow} WHERE {condition}", values)
        ):
            narrow = None
        return Sql(f"FROM claims INDEXED BY {narrow or ordered_by or 'by_seen'} WHERE {condition}", values)
    values = [" AND ".join(map(_full_text, words)) or '"none"', *values]
    index = narrow or (ordered_by and not _is_few(connection, "words(?)", values[:1]) and ordered_by)
    if index:
        hit = "+n IN (SELECT rowid FROM words(?))"
        return Sql(f"FROM claims INDEXED BY {index} WHERE {hit} AND {condition}", values)
    return Sql(f"FROM words(?) CROSS JOIN claims ON n = words.rowid WHERE {condition}", values)


def page(
    connection: sqlite3.Connection, search: Search, order: Order, limit: int, offset: int, distinct: bool
) -> list[int]:
    index, keys = _ORDERS[order]
    found = matches(connection, search, None if order == "spoken" else index)
    depth = _SAME_NARRATIVE_DEPTH if distinct else offset + limit
    statement = (
        f"SELECT n, {'narrative_id' if distinct else 'NULL'} {found.text} ORDER BY {keys} LIMIT {depth}"
    )
    with closing(connection.execute(statement, found.values)) as rows:
        return list(islice(_first_of_each(rows), offset, offset + limit))


def decided_after(
    connection: sqlite3.Connection, search: Search, last: tuple[int, str], until: int, limit: int
) -> list[tuple[int, str, int]]:
    index, keys = _ORDERS["decided"]
    found = matches(connection, search, index)
    later = "(decided, id) > (?, ?) AND decided < ?"
    statement = f"SELECT decided, id, n {found.text} AND {later} ORDER BY {keys} LIMIT ?"
    return connection.execute(statement, (*found.values, *last, until, limit)).fetchall()


def count(connection: sqlite3.Connection, search: Search) -> int:
    return sum(row[-1] for row in _grouped(connection, search, ()))


def counts(
    connection: sqlite3.Connection, search: Search, fields: Sequence[Facet], limit: int
) -> dict[Facet, dict[str, int]]:
    found = {field: _commonest(connection, search, field, limit) for field in fields if field not in TALLIED}
    if tallied := [field for field in fields if field in TALLIED]:
        rows = _grouped(connection, search, tallied)
        for place, field in enumerate(tallied):
            sums: Counter[str] = Counter()
            for row in rows:
                sums[row[place]] += row[-1]
            found[field] = largest(sums.items(), limit)
    return found


def timeline(
    connection: sqlite3.Connection, search: Search, step: int, clock: Clock
) -> list[tuple[int, Label, int]]:
    by = (f"{clock} - {clock} % {step}", "verdict")
    sums: Counter[tuple[int, Label]] = Counter()
    for start, label, number in _grouped(connection, search, by, clock == "seen" and step % HOUR == 0):
        sums[start, label] += number
    return [(*key, number) for key, number in sums.items()]


def spread(connection: sqlite3.Connection, search: Search) -> Spread | None:
    found = matches(connection, search)

    def grouped(by: str, counted: str) -> list[Any]:
        return connection.execute(f"SELECT {by}, {counted} {found.text} GROUP BY 1", found.values).fetchall()

    distinct = "count(DISTINCT post_key), count(DISTINCT voice)"
    stances = grouped("stance", f"{distinct}, count(DISTINCT verdict), verdict, {_SUMS}")
    if not stances:
        return None
    # Most narratives have one stance and one label, and need no second reading.
    posts, authors, label_count, label = stances[0][1:5]
    if len(stances) > 1:
        ((_, posts, authors),) = grouped("NULL", distinct)
    is_alike = len(stances) == label_count == 1
    return Spread(
        posts=posts,
        labels={label: posts} if is_alike else dict(grouped("verdict", "count(DISTINCT post_key)")),
        stances={row[0]: row[1] for row in stances},
        authors=authors,
        authors_by_stance={row[0]: row[2] for row in stances},
        reviewed=sum(row[-1] for row in stances),
        first=moment_at(min(row[-3] for row in stances)),
        last=moment_at(max(row[-2] for row in stances)),
    )


def _commonest(connection: sqlite3.Connection, search: Search, field: Facet, limit: int) -> dict[str, int]:
    if field not in _SELECTIVE:
        raise ValueError(f"Verdicts cannot be counted by {field!r}.")
    found = matches(connection, search)
    is_covered = _is_broad(replace(search, clock="seen")) and (field != "author" or search == Search())
    if is_covered:  # the field's own index has all that is asked
        found = Sql(found.text.replace("by_seen", f"by_{field}"), found.values)
    statement = (
        f"SELECT {field}, count(*) {found.text} AND {field} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"
    )
    return dict(connection.execute(statement, (*found.values, limit)).fetchall())


def _grouped(
    connection: sqlite3.Connection, search: Search, by: Sequence[str], by_hour: bool = True
) -> list[tuple[Any, ...]]:
    """Each group's values and count. Whole hours come from the tallies, so a group may come in parts."""
    columns, grouping = "".join(f"{each}, " for each in by), f"GROUP BY {', '.join(by)}" if by else ""
    rows, scanned = [], [search]
    first = moment_at(-(-microseconds(search.since) // HOUR) * HOUR) if search.since else None
    last = moment_at(microseconds(search.until) // HOUR * HOUR) if search.until else None
    if by_hour and _is_broad(search) and not (first and last and first >= last):
        condition, values = _conditions(replace(search, since=first, until=last), "hour")
        tallies = f"(SELECT *, hour AS seen FROM tallies WHERE {condition})"
        statement = f"SELECT {columns} coalesce(sum(count), 0) FROM {tallies} {grouping}"
        rows = connection.execute(statement, values).fetchall()
        scanned = [replace(search, until=first)] * bool(first) + [replace(search, since=last)] * bool(last)
    for part in scanned:
        found = matches(connection, part)
        rows += connection.execute(f"SELECT {columns} count(*) {found.text} {grouping}", found.values)
    return rows


def _full_text(word: Wanted) -> str:
    ways = ([*map(word_digest, stems), *map(gram_digests, phrases)] for stems, phrases in word)
    return "(" + " OR ".join(" AND ".join(f'"{each}"' for each in way) for way in ways) + ")"


def _is_broad(search: Search) -> bool:
    by_seen = search.clock == "seen" or not (search.since or search.until)
    return by_seen and search.words is None and set(search.choices) <= set(TALLIED)


def _is_few(connection: sqlite3.Connection, source: str, values: Sequence[object]) -> bool:
    return not connection.execute(f"SELECT 1 FROM {source} LIMIT 1 OFFSET {_FEW_HITS}", values).fetchone()


def _conditions(search: Search, time: str) -> Sql:
    conditions, values = ["1"], list[object]()
    for name, allowed in search.choices.items():
        conditions.append(f"{name} IN ({', '.join('?' * len(allowed))})")
        values += [short(str(value)) for value in allowed] if name == "post_id" else allowed
    for test, moment in ((">=", search.since), ("<", search.until)):
        if moment:
            conditions.append(f"{time} {test} ?")
            values.append(microseconds(moment))
    return Sql(" AND ".join(conditions), values)


def _first_of_each(rows: Iterator[tuple[int, str | None]]) -> Iterator[int]:
    seen = set()
    for n, narrative in rows:
        if narrative is None or narrative not in seen:
            seen.add(narrative)
            yield n
