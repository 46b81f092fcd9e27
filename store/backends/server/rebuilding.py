"""Replaces the index behind an alias by a draft, in one step of the server's. Until then the old one stands.

No lock is needed. Each process fills a draft from the same frozen index, and the swap removes that index,
so only the first swap can succeed.
"""

from .connection import Connection

_MISSING = "index_not_found_exception"
DRAFT = "draft"  # in the name of the alias through which a draft is written


def freeze(connection: Connection, index: str, frozen: bool = True) -> None:
    """Writers then meet an outage, and wait. Readers go on."""
    if frozen:  # unlike the setting, this waits for the writes under way
        connection.request("PUT", f"/{index}/_block/write")
    else:
        connection.request("PUT", f"/{index}/_settings", {"index.blocks.write": False})


def drafts(connection: Connection, alias: str) -> list[str]:
    found = connection.request("GET", f"/{alias}-v*/_alias")
    return [name for name, index in found.items() if f"{name}-{DRAFT}" in index["aliases"]]


def discard(connection: Connection, draft: str) -> None:
    connection.request("DELETE", f"/{draft}", allow=_MISSING)


def swap(connection: Connection, alias: str, old: str, draft: str) -> None:
    abandoned = [name for name in drafts(connection, alias) if name != draft]
    actions = [
        {"add": {"index": draft, "alias": alias}},
        {"remove": {"index": draft, "alias": f"{draft}-{DRAFT}"}},
        {"remove_index": {"index": old}},
    ]
    connection.request("POST", "/_aliases", {"actions": actions})
    for name in abandoned:
        discard(connection, name)
