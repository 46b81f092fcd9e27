"""The checks behind `doctor`. A model that is here is really loaded; one that is not is never fetched."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..files.cache import cache_dir
from ..models.adapters import PairClassifier, adapted, adapter_folder
from ..models.by_name import full_name
from ..models.detection import load_detector
from ..models.detection.manifest import Head, Style, TaskName, read_manifest
from ..models.detection.methods import detector_folder
from ..models.encoder import Encoder
from ..models.entailment import EntailmentModel
from ..models.heads import Heads
from ..models.leftovers import clear_leftovers
from ..models.pretrained import ENCODER, ENTAILMENT, MULTILINGUAL_ENCODER, RERANKER, Pretrained
from ..models.reranker import Reranker
from ..models.sessions import processor_form, require_cuda, usable_cores
from ..schemas import SetupError, Topic
from ..streams.resources import Resources
from ..streams.settings import SETTINGS_FILE, Settings, load_settings
from ..text import spacy_models
from ..text.languages import require
from .checks import Check, tried
from .data_checks import check_data, no_evidence
from .terminal import counted

_FETCH = "The first run fetches it: run `claimstream demo` once with a connection."
_SERVER_FIX = "Start the server or correct the search_* settings. Without search_url, data stays in the home."
_KAFKA_PATIENCE_SECONDS = 10
_LOW_DISK_BYTES = 1e9
_TASKS: tuple[TaskName, ...] = ("gate", "checkworthy", "subjectivity")


def diagnose(home: Path | None, *, accept_loss: bool = False) -> Iterator[Check]:
    try:
        settings = load_settings(home=home)
    except SetupError as error:
        yield Check("Settings", "fault", str(error), f"Correct it in {SETTINGS_FILE} or the environment.")
        return
    yield _settings(settings)
    yield (home_check := _folder("Home", settings.home, "--home or CLAIMSTREAM_HOME"))
    yield _cache()
    yield from _models(settings)
    if settings.is_multilingual:
        yield from _languages(settings)
    with Resources(settings) as resources:
        if settings.search_url:
            yield (server := tried("Search server", partial(_search_server, resources), _SERVER_FIX))
            if server.status == "ok":
                yield from check_data(resources, _SERVER_FIX, accept_loss)
        elif not settings.home.is_dir():
            yield no_evidence("Evidence")
        elif home_check.status != "fault":
            yield from check_data(
                resources, "claimstream restore FILE --replace, or use another --home.", accept_loss
            )
    if settings.kafka_brokers:
        fix = "Start Kafka, or correct the kafka_* settings. Only worker and publish need it."
        yield tried("Kafka", partial(_kafka, settings), fix)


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
    if (freed := clear_leftovers()) and check.status == "ok":
        detail = f"{check.detail}. Removed {freed / 1e6:,.0f} MB that a stopped conversion left"
        return check._replace(status="note", detail=detail)
    is_filled = ENCODER.converted.is_dir() and ENTAILMENT.converted.is_dir()
    return check._replace(status="note") if is_filled and check.status == "fault" else check


def _models(settings: Settings) -> Iterator[Check]:
    yield tried("Device", partial(_device, settings), "Reinstall claimstream.")
    for name, model, load in (
        ("Encoder", ENCODER, Encoder),
        ("Re-ranker", RERANKER, Reranker),
        ("Entailment", ENTAILMENT, EntailmentModel),
    ):
        if (chosen := full_name(getattr(settings, model.role), model)) == model.source.name:
            fix = f"Delete {model.converted}, and the next run makes it again."
            yield tried(name, partial(_pretrained, model, load), fix)
        else:
            yield tried(name, partial(_named, chosen, load), f"Correct the {model.role} setting.")
    for task, chosen in (("screen", "default"), ("matcher", settings.matcher), ("judge", settings.judge)):
        fix = f"Correct its setting or, if it is the default, delete onnx/{task}-* in the cache."
        yield tried(task.capitalize(), partial(_adapter, adapter_folder(task, chosen)), fix)
    yield tried("spaCy", _spacy, "Delete its folder, and the next run fetches it again.")
    for task in _TASKS:
        damaged = "reinstall claimstream" if task == "gate" else "delete onnx/heads-* in the cache"
        fix = f"Correct the {task} setting or, if it is the default, {damaged}."
        yield tried(task.capitalize(), partial(_detector, task, getattr(settings, task)), fix)


def _languages(settings: Settings) -> Iterator[Check]:
    """The codes, and the models that only other languages need."""
    yield tried("Languages", partial(_codes, settings), "Correct the languages setting.")
    encoder = partial(Encoder, None, "cpu", MULTILINGUAL_ENCODER.source.name)
    fix = f"Delete {MULTILINGUAL_ENCODER.converted}, and the next run makes it again."
    yield tried("Encoder, multi", partial(_pretrained, MULTILINGUAL_ENCODER, encoder), fix)
    fix = "Delete onnx/multilingual_heads-* in the cache, and the next run makes it again."
    yield tried("Filters, multi", partial(_heads, adapter_folder("multilingual_heads")), fix)
    matcher = adapter_folder("multilingual_matcher", settings.multilingual_matcher)
    fix = "Correct its setting or, if it is the default, delete onnx/multilingual_matcher-* in the cache."
    yield tried("Matcher, multi", partial(_adapter, matcher), fix)


def _codes(settings: Settings, name: str) -> Check:
    require(settings.language_codes)
    return Check(name, "ok", ", ".join(settings.language_codes))


def _device(settings: Settings, name: str) -> Check:
    if settings.device == "cuda":
        require_cuda()
        if not adapted(adapter_folder("heads")).converted.is_dir():
            return Check(name, "note", "cuda, but no model is here yet to try it with", _FETCH)
        load_detector("checkworthy", device="cuda").scores(["It runs."])
        return Check(name, "ok", "cuda, in 32-bit floats")
    kernel = "int8" if processor_form() == "signed" else "int8 in its slower form, for want of VNNI"
    return Check(name, "ok", f"cpu, {kernel}; threads: {settings.threads or usable_cores()}")


def _adapter(folder: Path, name: str) -> Check:
    return _pretrained(adapted(folder), partial(PairClassifier, folder), name)


def _heads(folder: Path, name: str) -> Check:
    return _pretrained(adapted(folder), partial(Heads, folder), name)


def _pretrained(model: Pretrained, load: Callable[[], object], name: str) -> Check:
    if not model.converted.is_dir():
        return Check(name, "note", f"{model.source.name} is not here yet", _FETCH)
    load()
    return Check(name, "ok", model.source.name)


def _named(model: str, load: Callable[[None, str, str], object], name: str) -> Check:
    from huggingface_hub import try_to_load_from_cache

    cached = None if Path(model).is_dir() else try_to_load_from_cache(model, "config.json")
    if not Path(model).is_dir() and not isinstance(cached, str):
        return Check(name, "note", f"{model} is not here yet", _FETCH)
    load(None, "cpu", str(Path(cached).parent) if isinstance(cached, str) else model)
    return Check(name, "ok", model)


def _spacy(name: str) -> Check:
    if not spacy_models.is_here("en_core_web_sm"):
        return Check(name, "note", "en_core_web_sm is not here yet", _FETCH)
    spacy_models.load_pipeline("en_core_web_sm")
    return Check(name, "ok", "en_core_web_sm")


def _detector(task: TaskName, choice: str, name: str) -> Check:
    network = read_manifest(detector_folder(task, choice)).network
    if isinstance(network, Style) and not network.own_vectors and not spacy_models.is_here("en_core_web_md"):
        return Check(name, "note", "Its word vectors, en_core_web_md, are not here yet", _FETCH)
    if (
        isinstance(network, Head)
        and not (model := adapted(adapter_folder(network.head_of))).converted.is_dir()
    ):
        return Check(name, "note", f"{model.source.name} is not here yet", _FETCH)
    return Check(name, "ok", load_detector(task, choice).method)


def _search_server(resources: Resources, name: str) -> Check:
    connection = resources.search_connection
    assert connection is not None
    return Check(
        name, "ok", f"{connection.dialect.name} {connection.dialect.version} at {connection.address}"
    )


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
