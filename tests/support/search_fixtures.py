"""Fixtures for the back ends of the index and the store.

With CLAIMSTREAM_TEST_SEARCH_URL set (and _API_KEY or _CA_FILE, if need be), the contract suite runs on that
server in place of those that it would start. It makes and deletes only indices named claimstream-test-*.
"""

import os
import secrets
from contextlib import ExitStack, closing

import pytest

from claimstream.store.backends.server import Connection

from .fetch import skip_if_missing
from .search_server import OLDER_ELASTICSEARCH, SearchServer

__all__ = ["back_end", "older_search_server", "opensearch_server", "search_server", "server_back_end"]

OWN_SERVER = os.environ.get("CLAIMSTREAM_TEST_SEARCH_URL")
FIXTURES = {"elasticsearch": "search_server", "es8": "older_search_server", "opensearch": "opensearch_server"}
SERVERS = [pytest.param(name, marks=pytest.mark.servers) for name in (["own"] if OWN_SERVER else FIXTURES)]


def running(kind, **options):
    with skip_if_missing():
        server = SearchServer(kind, **options)
    with closing(server):
        yield server.start()


@pytest.fixture(scope="session")
def search_server():
    """Elasticsearch, shared by the session: use a prefix of your own, and start it again if you stop it."""
    yield from running("elasticsearch")


@pytest.fixture(scope="session")
def older_search_server():
    yield from running("elasticsearch", version=OLDER_ELASTICSEARCH)


@pytest.fixture(scope="session")
def opensearch_server():
    yield from running("opensearch")


class EmbeddedBackEnd(ExitStack):
    """Each call opens the same data anew, as another process would."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def index(self):
        from claimstream.evidence.embedded import EmbeddedIndex

        return self.enter_context(closing(EmbeddedIndex(self.folder)))

    def store(self):
        from claimstream.store.embedded import EmbeddedStore

        return self.enter_context(closing(EmbeddedStore(self.folder)))

    def settings(self):
        return {}

    def repository(self, kind):
        from claimstream.store.repositories.embedded import EmbeddedRepository

        return self.enter_context(closing(EmbeddedRepository(self.folder, kind)))


class ServerBackEnd(ExitStack):
    def __init__(self, url, **options):
        super().__init__()
        self.url = url
        self.prefix = f"claimstream-test-{secrets.token_hex(4)}"
        self._options = {"prefix": self.prefix, **options}
        self.connection = self.connect()
        self.callback(self._remove_indices)

    def _remove_indices(self):
        if names := ",".join(self.connection.request("GET", f"/{self.prefix}-*/_alias")):
            self.connection.request("DELETE", f"/{names}?ignore_unavailable=true")

    def settings(self):
        return {"search_url": self.url, "search_prefix": self.prefix}

    def repository(self, kind):
        from claimstream.store.repositories.server import ServerRepository

        return ServerRepository(self.connect(), kind)

    def connect(self, url=None, **options):
        return self.enter_context(closing(Connection(url or self.url, **self._options | options)))

    def index(self):
        from claimstream.evidence.server import ServerIndex

        return ServerIndex(self.connect())

    def store(self):
        from claimstream.store.server import ServerStore

        return ServerStore(self.connect())


def _server_back_end(request):
    if request.param == "own":
        options = {
            name: os.environ.get(f"CLAIMSTREAM_TEST_SEARCH_{name.upper()}") for name in ("api_key", "ca_file")
        }
        return ServerBackEnd(OWN_SERVER, **options)
    return ServerBackEnd(request.getfixturevalue(FIXTURES[request.param]).start().url)


@pytest.fixture(params=["embedded", *SERVERS])
def back_end(request, tmp_path):
    with EmbeddedBackEnd(tmp_path) if request.param == "embedded" else _server_back_end(request) as opened:
        yield opened


@pytest.fixture(params=SERVERS)
def server_back_end(request):
    with _server_back_end(request) as opened:
        yield opened
