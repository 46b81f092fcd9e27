"""The checks behind `doctor`. A model that is here is really loaded; one that is not is never fetched."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ..files.cache import cache_dir
from ..models.by_name import full_name
from ..models.detection import load_detector
from ..models.detection.manifest import Style, TaskName, read_manifest
from ..models.detection.methods import detector_folder
from ..models.encoder import Encoder
from ..models.entailment import EntailmentModel
from ..models.pretrained import ENCODER, ENTAILMENT, RERANKER, Pretrained
from ..models.reranker import Reranker
from ..models.sessions import processor_form, usable_cores
from ..schemas import SetupError, Topic, UnavailableError
from ..streams.resources import Resources
from ..streams.settings import SETTINGS_FILE, Settings, load_settings
from ..text import spacy_models
from .terminal import counted

_FETCH = "The first run fetches it: run `claimstream demo` once with a connection."
_SERVER_FIX = "Start the server or correct the search_* settings. Without search_url, data stays in the home."
_KAFKA_PATIENCE_SECONDS = 10
_LOW_DISK_BYTES = 1e9
_TASKS: tuple[TaskName, ...] = ("gate", "checkworthy", "subjectivity")


class Check(NamedTuple):
    name: str
    status: Literal["ok", "note", "fault"]  # a note does not stop a run
    detail: str
    fix: str | None = None


def diagnose(home: Path | None) -> Iterator[Check]:
    try:
        settings = load_settings(home=home)
    except SetupError as error:
        yield Check("Settings", "fault", str(error), f"Correct it in {SETTINGS_FILE} or the environment.")
        return
    yield _settings(settings)
    yield (home_check := _folder("Home", settings.home, "--home or CLAIMSTREAM_HOME"))
    yield _cache()
    yield from _models(settings)
    with Resources(settings) as resources:
        if settings.search_url:
            yield (server := _tried("Search server", partial(_search_server, resources), _SERVER_FIX))
            if server.status == "ok":
                yield from _data(resources, _SERVER_FIX)
        elif not settings.home.is_dir():
            yield _no_evidence("Evidence")
        elif home_check.status != "fault":
            yield from _data(resources, f"Restore {settings.home} from a backup, or use another --home.")
    if settings.kafka_brokers:
        fix = "Start Kafka, or correct the kafka_* settings. Only worker and publish need it."
        yield _tried("Kafka", partial(_kafka, settings), fix)


def _tried(name: str, check: Callable[[str], Check], fix: str) -> Check:
    try:
        return check(name)
    except (SetupError, UnavailableError) as error:
        cause, _, advice = str(error).partition("\n")
        return Check(name, "fault", cause, advice or fix)
    except Exception as error:  # a damaged file fails in whatever way its library chooses
        return Check(name, "fault", f"{type(error).__name__}: {str(error)[:300]}", fix)


def _settings(settings: Settings) -> Check:
    known = {f"CLAIMSTREAM_{name.upper()}" for name in (*Settings.model_fields, "cache", "models")}
    given = sorted(name for name in os.environ if name.upper().startswith("CLAIMSTREAM_"))
    if unknown := [name for name in given if name.upper() not in known]:
        return Check("Settings", "note", f"Ignored: {', '.join(unknown)}", "Check the spelling.")
    files = [str(path) for path in (Path(SETTINGS_FILE), settings.home / SETTINGS_FILE) if path.is_file()]
    return Check("Settings", "ok", ", ".join([*given, *files[:1]]) or "The defaults")


def _folder(name: str, folder: Path, setting: str) -> Check:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir():
        return Check(name, "fault", f"{existing} is not a folder", f"Choose another with {setting}.")
    if not os.access(existing, os.W_OK | os.X_OK):
        fix = f"Change its permissions, or choose another with {setting}."
        return Check(name, "fault", f"{existing} is not writable", fix)
    free = shutil.disk_usage(existing).free
    detail = f"{folder} ({'' if folder.is_dir() else 'not made yet, '}{free / 1e9:.1f} GB free)"
    if free < _LOW_DISK_BYTES:
        return Check(name, "note", detail, f"Free some space, or choose another with {setting}.")
    return Check(name, "ok", detail)


def _cache() -> Check:
    check = _folder("Model cache", cache_dir(), "CLAIMSTREAM_CACHE")
    is_filled = ENCODER.converted.is_dir() and ENTAILMENT.converted.is_dir()
    return check._replace(status="note") if is_filled and check.status == "fault" else check


def _models(settings: Settings) -> Iterator[Check]:
    yield _tried("Device", partial(_device, settings), "Reinstall claimstream.")
    for name, model, load in (
        ("Encoder", ENCODER, Encoder),
        ("Re-ranker", RERANKER, Reranker),
        ("Entailment", ENTAILMENT, EntailmentModel),
    ):
        fix = f"Delete {model.converted}, and the next run makes it again."
        yield _tried(name, partial(_pretrained, model, load), fix)
    yield _tried("spaCy", _spacy, "Delete its folder, and the next run fetches it again.")
    for task in _TASKS:
        fix = f"Correct the {task} setting or, if it is the default, reinstall claimstream."
        yield _tried(task.capitalize(), partial(_detector, task, getattr(settings, task)), fix)


def _device(settings: Settings, name: str) -> Check:
    if settings.device == "cuda":
        load_detector("checkworthy", device="cuda").scores(["It runs."])
        return Check(name, "ok", "cuda, in 32-bit floats")
    kernel = "int8" if processor_form() == "signed" else "int8 in its slower form, for want of VNNI"
    return Check(name, "ok", f"cpu, {kernel}; threads: {settings.threads or usable_cores()}")


def _pretrained(model: Pretrained, load: Callable[[], object], name: str) -> Check:
    if not model.converted.is_dir():
        return Check(name, "note", f"{model.source.name} is not here yet", _FETCH)
    load()
    return Check(name, "ok", model.source.name)


def _spacy(name: str) -> Check:
    if not spacy_models.is_here("en_core_web_sm"):
        return Check(name, "note", "en_core_web_sm is not here yet", _FETCH)
    spacy_models.load_pipeline("en_core_web_sm")
    return Check(name, "ok", "en_core_web_sm")


def _detector(task: TaskName, choice: str, name: str) -> Check:
    network = read_manifest(detector_folder(task, choice)).network
    if isinstance(network, Style) and not network.own_vectors and not spacy_models.is_here("en_core_web_md"):
        return Check(name, "note", "Its word vectors, en_core_web_md, are not here yet", _FETCH)
    return Check(name, "ok", load_detector(task, choice).method)


def _search_server(resources: Resources, name: str) -> Check:
    connection = resources.search_connection
    assert connection is not None
    return Check(
        name, "ok", f"{connection.dialect.name} {connection.dialect.version} at {connection.address}"
    )


def _data(resources: Resources, fix: str) -> Iterator[Check]:
    yield _tried("Evidence", partial(_evidence, resources), fix)
    yield _tried("Store", partial(_store, resources), fix)


def _no_evidence(name: str) -> Check:
    return Check(name, "note", "None, so nothing can be verified", "claimstream evidence add PATH")


def _evidence(resources: Resources, name: str) -> Check:
    if not (collections := resources.index.collections()):
        return _no_evidence(name)
    stored, wanted = resources.index.encoding(), full_name(resources.settings.encoder, ENCODER)
    if stored and stored.encoder != wanted:
        detail = f"It was indexed with the encoder {stored}, and the settings name {wanted}"
        return Check(name, "fault", detail, "claimstream evidence reindex")
    passages = counted(sum(each.passages for each in collections), "passage")
    fact_checks = counted(sum(each.fact_checks for each in collections), "fact-check")
    series = sum(each.series for each in collections)
    held = f"{passages}, {fact_checks} and {series:,} series" if series else f"{passages} and {fact_checks}"
    return Check(name, "ok", f"{held} in {counted(len(collections), 'collection')}")


def _store(resources: Resources, name: str) -> Check:
    verdicts = counted(resources.store.count_verdicts(), "verdict")
    if next(iter(resources.store.dead_letters()), None):
        return Check(name, "note", f"{verdicts}, and some dead letters", "claimstream dead-letters list")
    return Check(name, "ok", verdicts)


def _kafka(settings: Settings, name: str) -> Check:
    from ..streams.kafka.admin import admin_client
    from ..streams.kafka.connection import brokers, topic_name

    patience = min(settings.kafka_connect_timeout, _KAFKA_PATIENCE_SECONDS)
    with admin_client(settings.model_copy(update={"kafka_connect_timeout": patience})) as admin:
        topics = set(admin.list_topics())
    where = ", ".join(brokers(settings))
    if missing := [topic for topic in Topic if topic_name(settings, topic) not in topics]:
        detail = f"{where} answers, but lacks {counted(len(missing), 'topic')}"
        return Check(name, "note", detail, "`claimstream worker` creates them when it starts.")
    return Check(name, "ok", f"{where}, with every topic")
