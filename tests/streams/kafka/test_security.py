"""SASL and TLS, against the real broker's other listeners."""

import json
import logging

import pytest
import trustme

from claimstream.cli.logs import SafeFormatter
from claimstream.schemas import SetupError, Topic
from claimstream.streams.kafka.connection import brokers, client_options
from claimstream.streams.settings import Settings
from tests.support.kafka import USERNAME
from tests.support.processes import LOOPBACK, free_port

POST = json.dumps({"id": "1", "text": "The bridge over the river was opened in the spring."})


def secured(broker, protocol):
    login = {"kafka_username": USERNAME, "kafka_password": broker.password}
    return {"kafka_brokers": broker.addresses[protocol], "kafka_security_protocol": protocol} | {
        "SSL": {"kafka_ca_file": broker.ca_file, "kafka_cert_file": broker.client_pem},
        "SASL_PLAINTEXT": login,
        "SASL_SSL": login | {"kafka_ca_file": broker.ca_file, "kafka_sasl_mechanism": "SCRAM-SHA-512"},
    }[protocol]


@pytest.mark.servers
@pytest.mark.parametrize("protocol", ["SSL", "SASL_PLAINTEXT", "SASL_SSL"])
def test_publish_and_worker_connect(kafka_broker, deployment, protocol):
    settings = secured(kafka_broker, protocol)
    worker = deployment.worker("segment", **settings)
    published = deployment.run("publish", "-", stdin=POST, **settings)
    assert published.returncode == 0, published.stderr
    deployment.drain("segment")

    assert [sentence["post_id"] for sentence in deployment.read(Topic.SENTENCES)] == ["1"]
    metrics = worker.get("/metrics")[1]
    assert worker.stop() == 0
    assert kafka_broker.password not in published.stderr + worker.output() + metrics


@pytest.mark.servers
def test_a_wrong_password_is_named_but_not_shown(kafka_broker, deployment):
    settings = secured(kafka_broker, "SASL_SSL") | {"kafka_password": "not-the-password"}
    done = deployment.run("worker", "--stage=segment", **settings | {"kafka_connect_timeout": 5})

    assert done.returncode == 2
    assert "kafka_password" in done.stderr
    assert "not-the-password" not in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.servers
def test_a_broker_signed_by_another_authority_is_refused(kafka_broker, deployment, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    settings = secured(kafka_broker, "SASL_SSL") | {"kafka_ca_file": tmp_path / "other.pem"}
    done = deployment.run("publish", "-", stdin=POST, **settings | {"kafka_connect_timeout": 2})

    assert done.returncode == 2
    assert "kafka_ca_file" in done.stderr


@pytest.mark.servers
def test_no_broker_is_a_clear_error(deployment):
    address = f"{LOOPBACK}:{free_port()}"
    done = deployment.run("worker", kafka_brokers=address, kafka_connect_timeout=1)

    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: Kafka at {address} did not answer")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"kafka_security_protocol": "SASL_SSL"}, "kafka_username"),
        ({"kafka_password": "hunter2"}, "kafka_security_protocol"),
        ({"kafka_ca_file": "ca.pem"}, "kafka_security_protocol"),
        ({"kafka_security_protocol": "SSL", "kafka_ca_file": "missing.pem"}, "missing.pem"),
        ({"kafka_security_protocol": "SSL", "kafka_cert_file": "missing.pem"}, "missing.pem"),
        ({"kafka_brokers": "me:hunter2@broker.example:9092"}, "HOST:PORT"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, settings, named):
    with pytest.raises(SetupError, match=named) as refusal:
        client_options(Settings(home=tmp_path, **settings))
    assert "hunter2" not in str(refusal.value)


def test_brokers_as_people_write_them(tmp_path):
    settings = Settings(home=tmp_path, kafka_brokers="kafka://a.example:1, b.example,[::1]:3")
    assert brokers(settings) == ["a.example:1", "b.example:9092", "[::1]:3"]


def test_the_log_hides_secrets_that_a_library_quotes(tmp_path):
    settings = Settings(
        home=tmp_path, kafka_password="first", search_url="https://me:s%40cond@search.example"
    )
    record = logging.makeLogRecord({"msg": "sent %s and %s\n\x1b[2J", "args": ("first", "s@cond")})
    assert SafeFormatter(settings).format(record).endswith("sent *** and ***")
