import os
import socket
import ssl
from contextlib import ExitStack, closing

import pytest
import trustme

from claimstream.alerts import dispatch, sender
from tests.alerts.newsroom import Newsroom
from tests.alerts.receivers import MailServer, Receiver


@pytest.fixture(autouse=True)
def _quick_and_direct(monkeypatch):
    monkeypatch.setattr(sender, "CHAT_PAUSE_SECONDS", 0)
    monkeypatch.setattr(dispatch, "POLL_SECONDS", 0.02)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def loopback_only(monkeypatch):
    """Fails a test in which a service's real address would be looked up."""
    look_up, others = socket.getaddrinfo, []

    def only_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost"):
            others.append(host)
            raise socket.gaierror
        return look_up("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    assert not others


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def receiver(opened):
    return opened(Receiver())


@pytest.fixture
def tls_receiver(opened, tmp_path, monkeypatch):
    """Apprise trusts its certificate; the webhook client does not."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    return opened(Receiver(tls=context))


@pytest.fixture
def mail_server(opened):
    return opened(MailServer())


@pytest.fixture
def open_room(opened, tmp_path):
    """Each call opens the same data anew, as another process would."""
    return lambda **settings: opened(Newsroom(tmp_path / "home", **settings))


@pytest.fixture
def room(open_room):
    return open_room()
