import socket
from pathlib import Path

import pytest

from claimstream.cli.diagnosis import diagnose
from claimstream.models.pretrained import ENCODER, MULTILINGUAL_ENCODER
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from tests.support.search_samples import verdict


@pytest.fixture
def doctor(run, monkeypatch, tmp_path):
    """With an empty model cache, as on a new machine."""
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path / "cache"))
    return lambda expect=0: {check["name"]: check for check in run.json("doctor", expect=expect)}


def faults(checks):
    found = {name: check for name, check in checks.items() if check["status"] == "fault"}
    assert all(check["fix"] for check in found.values())
    return list(found)


def test_a_new_machine_has_no_faults_and_nothing_is_fetched_or_made(doctor, tmp_path):
    checks = doctor()
    assert checks["Encoder"]["status"] == checks["Evidence"]["status"] == "note"
    assert checks["Checkworthy"]["status"] == checks["Subjectivity"]["status"] == "note"
    assert "Languages" not in checks
    assert list(tmp_path.iterdir()) == []


def test_other_languages_have_their_models_checked(doctor, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAIMSTREAM_LANGUAGES", "en,es")
    checks = doctor()
    assert checks["Languages"]["detail"] == "en, es"
    assert [check["status"] for name, check in checks.items() if name.endswith("multi")] == ["note"] * 3
    assert list(tmp_path.iterdir()) == []

    MULTILINGUAL_ENCODER.converted.mkdir(parents=True)
    monkeypatch.setenv("CLAIMSTREAM_LANGUAGES", "en,xx")
    monkeypatch.setenv("CLAIMSTREAM_MULTILINGUAL_MATCHER", "no-such-folder")
    assert faults(doctor(expect=2)) == ["Languages", "Encoder, multi", "Matcher, multi"]


def test_a_gpu_is_not_tried_by_fetching_a_model(doctor, monkeypatch, tmp_path):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setenv("CLAIMSTREAM_DEVICE", "cuda")
    assert doctor()["Device"]["status"] == "note"
    assert list(tmp_path.iterdir()) == []


def test_a_bad_settings_file(doctor):
    Path("claimstream.toml").write_text("threads = 0")
    assert "threads" in doctor(expect=2)["Settings"]["detail"]


def test_each_fault_comes_with_its_fix(doctor, run, monkeypatch):
    Path("home").write_text("a file")
    ENCODER.converted.mkdir(parents=True)
    monkeypatch.setenv("CLAIMSTREAM_SUBJECTIVITY", "no-such-method")
    monkeypatch.setenv("CLAIMSTREAM_THRAEDS", "2")
    checks = doctor(expect=2)
    assert faults(checks) == ["Home", "Encoder", "Subjectivity"]
    assert "CLAIMSTREAM_THRAEDS" in checks["Settings"]["detail"]
    assert f"Delete {ENCODER.converted}" in run("doctor", expect=2).stdout


def test_a_damaged_store(doctor):
    with Resources(load_settings()) as resources:
        resources.store.put_verdicts([verdict("a")])
    assert doctor()["Store"]["detail"] == "1 verdict"
    for path in Path("home/store").iterdir():
        path.write_text("damaged " * 1000)
    assert faults(doctor(expect=2)) == ["Store"]


@pytest.fixture
def refusing_address():
    """Bound but not listening, so that no other program can be there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_servers_that_are_down(doctor, monkeypatch, refusing_address):
    monkeypatch.setenv("CLAIMSTREAM_SEARCH_URL", f"http://desk:secret-word@{refusing_address}")
    monkeypatch.setenv("CLAIMSTREAM_KAFKA_BROKERS", refusing_address)
    monkeypatch.setenv("CLAIMSTREAM_KAFKA_CONNECT_TIMEOUT", "0.5")
    checks = doctor(expect=2)
    assert faults(checks) == ["Search server", "Kafka"]
    assert "secret-word" not in str(checks)


@pytest.mark.servers
def test_servers_that_are_up(doctor, monkeypatch, search_server, kafka_broker):
    monkeypatch.setenv("CLAIMSTREAM_SEARCH_URL", search_server.url)
    monkeypatch.setenv("CLAIMSTREAM_SEARCH_PREFIX", "doctor")
    monkeypatch.setenv("CLAIMSTREAM_KAFKA_BROKERS", kafka_broker.address)
    monkeypatch.setenv("CLAIMSTREAM_KAFKA_PREFIX", "doctor-")
    checks = doctor()
    assert checks["Search server"]["detail"].startswith("Elasticsearch")
    assert checks["Store"]["detail"] == "0 verdicts"
    assert "answers, but lacks" in checks["Kafka"]["detail"]


def test_only_an_unknown_variable_is_called_ignored(run, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAIMSTREAM_MODELS", str(tmp_path))
    monkeypatch.setenv("CLAIMSTREAM_TREADS", "2")
    assert next(diagnose(None)).detail == "Ignored: CLAIMSTREAM_TREADS"


def test_a_gpu_that_cannot_be_used_is_a_fault_with_its_fix(doctor, monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", list)
    monkeypatch.setenv("CLAIMSTREAM_DEVICE", "cuda")
    device = doctor(expect=2)["Device"]
    assert (device["status"], "onnxruntime-gpu" in device["fix"]) == ("fault", True)
