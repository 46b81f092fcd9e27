"""Addresses, credentials and TLS: each fault says what to fix, and none gives a secret away."""

import base64
import logging
import traceback
from contextlib import closing, contextmanager

import pytest
import trustme

from claimstream.evidence.server import ServerIndex
from claimstream.schemas import SetupError, UnavailableError
from claimstream.services.backup import back_up, restore
from claimstream.store.backends.server import Connection
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from tests.support.processes import LOOPBACK, free_port
from tests.support.search_fixtures import running
from tests.support.search_relay import Relay
from tests.support.search_samples import WordEncoder, entry, find, keys, verdict

SECRET = "hunter2"
NOBODY = f"{LOOPBACK}:{free_port()}"


@pytest.fixture
def discreet_error(caplog):
    caplog.set_level(logging.DEBUG)

    @contextmanager
    def expect(kind, message):
        with pytest.raises(kind, match=message) as raised:
            yield
        shown = caplog.text + "".join(traceback.format_exception(raised.value))
        assert SECRET not in shown
        assert base64.b64encode(f"elastic:{SECRET}".encode()).decode() not in shown

    return expect


def use(url, **options):
    with closing(Connection(url, retry_seconds=(), **options)) as connection:
        return ServerIndex(connection).revision()


@pytest.mark.parametrize("password", [SECRET, f"{SECRET}/#?@", f"80/{SECRET}", f"%5B{SECRET}"])
def test_no_server_is_an_outage(discreet_error, password):
    with discreet_error(UnavailableError, f"Cannot reach the search server at http://{NOBODY}"):
        use(f"http://elastic:{password}@{NOBODY}")


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        (f"elastic:{SECRET}@{NOBODY}", {}, "must look like"),
        (f"ftp://elastic:{SECRET}@{NOBODY}", {}, "must look like"),
        (f"http://{LOOPBACK}:{SECRET}", {}, "must look like"),
        (f"http://{NOBODY}?key={SECRET}", {}, "must look like"),
        (f"http://{NOBODY}", {"password": SECRET}, "both search_username and"),
        (f"http://{NOBODY}", {"api_key": f"{SECRET}\nmore"}, "must be the encoded key"),
        (f"http://{NOBODY}", {"ca_file": __file__}, "does not start with https"),
        (f"https://{NOBODY}", {"ca_file": __file__}, "Cannot read a certificate"),
        (f"https://{NOBODY}", {"ca_file": "missing.pem"}, "missing.pem: No such file"),
    ],
    ids=lambda value: str(value).replace(NOBODY, "nobody"),  # the port differs between processes
)
def test_a_bad_setting_is_named(discreet_error, url, options, message):
    with discreet_error(SetupError, message):
        use(url, **options)


def test_something_else_at_the_address(discreet_error):
    with closing(Relay(f"http://{NOBODY}")) as relay:
        relay.tamper = lambda *_: (200, "<h1>It works</h1>")
        with discreet_error(SetupError, "is not Elasticsearch or OpenSearch"):
            use(relay.url)
        with discreet_error(SetupError, "TLS to .* failed"):
            use(relay.url.replace("http:", "https:"))
        relay.tamper = lambda *_: (200, {"version": {"number": "7.17.0"}})
        with discreet_error(SetupError, "needs 8 or later"):
            use(relay.url)
        relay.tamper = lambda *_: (503, {"error": f"no backend for {SECRET}"})
        with discreet_error(UnavailableError, r"no backend for \*\*\*"):
            use(relay.url, api_key=SECRET)


@pytest.fixture(scope="module")
def secured():
    yield from running("elasticsearch", secured=True)


@pytest.mark.servers
def test_wrong_credentials_or_certificate(secured, discreet_error, tmp_path):
    for options in ({}, {"username": "elastic", "password": SECRET}, {"api_key": f"id:{SECRET}"}):
        with discreet_error(SetupError, "did not accept the credentials"):
            use(secured.url, ca_file=secured.ca_file, **options)
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    for ca_file in (None, tmp_path / "other.pem"):
        with discreet_error(SetupError, "search_ca_file"):
            use(secured.url, ca_file=ca_file, username="elastic", password=SECRET)


@pytest.mark.servers
def test_the_settings_reach_the_server_and_privileges_on_our_indices_are_enough(secured, tmp_path):
    def resources(url=secured.url, **settings):
        return Resources(
            load_settings(home=tmp_path, search_url=url, search_ca_file=secured.ca_file, **settings)
        )

    login = {"search_username": "worker", "search_password": secured.password}
    with resources(**login) as worker:
        worker.index.use_encoder("words", 384)
        worker.index.put([entry("a", "apples")])
        worker.store.put_verdicts([verdict("a")])
    with resources(secured.url.replace("//", f"//worker:{secured.password}@")) as worker:
        assert keys(find(worker.index, "apples").by_words) == ["a"]
        assert list(worker.store.verdicts()) == [verdict("a")]
        assert worker.index.reindex(WordEncoder("small", 16)) == 1
        back_up(worker, archive := tmp_path / "desk.gz")
        assert restore(worker.settings, archive, replace=True) == {"evidence": 1, "verdicts": 1}
        archive.unlink()
    with (
        resources(search_prefix="other", **login) as worker,
        pytest.raises(SetupError, match=r"read, write and manage on other-\*"),
    ):
        worker.index.revision()
    assert [path.name for path in tmp_path.iterdir()] == ["inventory"]


# The test distribution of Elasticsearch lacks a module that it needs to issue keys, so none is accepted here.
@pytest.mark.parametrize("key", ["id:key", "aWQ6a2V5", "aWQ6a2V5\n"])
def test_an_api_key_is_sent_as_elasticsearch_wants_it(key, tmp_path):
    with closing(Relay(f"http://{NOBODY}")) as relay:
        relay.tamper = lambda *_: (200, {"version": {"number": "9.0.0"}})
        with Resources(load_settings(home=tmp_path, search_url=relay.url, search_api_key=key)) as resources:
            resources.search_connection.request("GET", "/_cluster/health")
    assert relay.authorizations == ["ApiKey aWQ6a2V5"] * 2
