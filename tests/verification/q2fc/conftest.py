import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from claimstream.evidence.index import Entry
from claimstream.evidence.retrieval import Hit
from claimstream.schemas import Claim, Evidence
from claimstream.streams.settings import load_settings
from claimstream.verification.finding import Case
from claimstream.verification.methods.q2fc.method import Q2fc
from claimstream.verification.methods.q2fc.questions import Questioner
from tests.support.monitors import monitor_with


@pytest.fixture(scope="session")
def dependencies(tmp_path_factory):
    with monitor_with(tmp_path_factory.mktemp("home")) as monitor:
        yield monitor.resources


@pytest.fixture(scope="session")
def questioner(dependencies):
    return Questioner(dependencies)


@pytest.fixture
def judge(dependencies, questioner):
    """Q2FC's finding on a claim whose search found these passages, each as "title: text"."""

    def finding(text, *passages, posted_at=None, published=None, questioner=questioner, **settings):
        own = SimpleNamespace(
            settings=load_settings(home=dependencies.settings.home, **settings),
            entailment=dependencies.entailment,
            judge=dependencies.judge,
            statement_reader=dependencies.statement_reader,
        )
        pairs = [passage.split(": ", 1) for passage in passages]
        hits = [
            Hit(Entry("", "", Evidence(id=title, title=title, text=body, date=published), None), 1, 0.8, 1)
            for title, body in pairs
        ]
        claim = Claim(id="", post_id="", post_key="", text=text, posted_at=posted_at)
        return Q2fc(own, questioner).decide([Case(claim, [], hits)])[0]

    return finding


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        server.asked.append(SimpleNamespace(path=address.path, query=query, headers=self.headers, body=body))
        time.sleep(server.delay)
        reply = server.reply if isinstance(server.reply, bytes) else json.dumps(server.reply).encode()
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    """Stands in for a public service, and gives every request the same `reply`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.asked, server.reply, server.status, server.delay = [], {}, 200, 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # a client that has timed out is gone
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
