"""Stand-ins on loopback for the live sources, which speak their documented protocols, and fail on cue."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from .processes import LOOPBACK

START_MICROSECONDS = time.time_ns() // 1_000


def commit(number, text, operation="create", did="did:plc:a", rkey=None, written="2026-01-05T10:00:00Z"):
    """A Jetstream event in the first format. Two come in each microsecond that has any."""
    change = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": rkey or f"post{number}"}
    if operation != "delete":
        change["record"] = {"text": text, "createdAt": written, "langs": ["en"]}
    time_us = START_MICROSECONDS + number // 2 * 1_000_000
    return {"did": did, "time_us": time_us, "kind": "commit", "commit": change}


def _in_second_format(event):
    seen = datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat()
    kind = f"network.bsky.jetstream.subscribeEvents#{event['kind']}"
    return {
        "$type": "message",
        "payload": {"$type": kind, "did": event["did"], "time": seen, **event.get("commit", {})},
    }


@contextmanager
def jetstream(events, faults=()):
    """Each connection takes the next fault: a status, or what to do after how many events not yet sent."""
    faults, queries, sent = iter(faults), [], 0

    def admit(connection, request):
        query = parse_qs(urlsplit(request.path).query)
        queries.append(query)
        connection.fault = next(faults, ("idle", len(events)))
        is_mixed = request.path.startswith("/xrpc/") and "wantedCollections" in query
        status = 400 if is_mixed else connection.fault
        return connection.respond(status, "no") if isinstance(status, int) else None

    def replay(connection):
        nonlocal sent
        (fault, more), cursor = connection.fault, queries[-1].get("cursor")
        first = 0 if cursor else sent
        sent = min(sent + more, len(events))
        wanted = [each for each in events[first:sent] if not cursor or each["time_us"] >= int(cursor[0])]
        with suppress(ConnectionClosed):
            for event in wanted:
                is_second = connection.request.path.startswith("/xrpc/")
                connection.send(json.dumps(_in_second_format(event) if is_second else event))
            if fault == "too slow":
                connection.send(json.dumps({"$type": "error", "error": "ConsumerTooSlow"}))
            elif fault == "cut":
                connection.close_socket()
            elif fault == "idle":
                connection.recv()
        if fault == "close":
            sent = min(sent + 1, len(events))  # the network goes on meanwhile

    with serve(replay, LOOPBACK, 0, process_request=admit, ping_interval=None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://{LOOPBACK}:{server.socket.getsockname()[1]}", queries
        server.shutdown()


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        self.query = {name: values[0] for name, values in parse_qs(parts.query).items()}
        self.json = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        with suppress(ConnectionError):
            self.server.routes.get(parts.path, lambda request: request.reply(404))(self)

    do_POST = do_GET

    def reply(self, status=200, body=b"", **headers):
        """With no length, so that more may be written."""
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def stall(self):
        self.rfile.read(1)  # until the client hangs up

    def log_message(self, *_):
        pass


@contextmanager
def web_service(routes):
    with ThreadingHTTPServer((LOOPBACK, 0), Request) as server:
        server.routes, server.daemon_threads = routes, True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://{LOOPBACK}:{server.server_port}"
        server.shutdown()
