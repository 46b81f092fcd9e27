import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimstream.schemas import SetupError
from claimstream.text import spacy_models
from claimstream.text.spacy_models import load_pipeline, model_folder

NAME = "en_core_web_sm"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSTREAM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(spacy_models, "_installed", lambda name: None)
    return tmp_path / "cache" / "spacy"


def unpack(name, scratch):
    folder = scratch / "package" / "site-packages" / name / f"{name}-3.8.0"
    folder.mkdir(parents=True)
    (folder / "meta.json").write_text("not a model")


async def refuse(name, scratch):
    unpack(name, scratch)
    raise ConnectionError("no route")


def test_the_real_model_loads_with_only_the_wanted_components():
    pipeline = load_pipeline(exclude=["parser", "senter", "attribute_ruler", "lemmatizer", "ner"])
    assert pipeline.pipe_names == ["tok2vec", "tagger"]
    assert pipeline("three dogs")[1].tag_ == "NNS"


def test_a_failed_download_says_what_to_do_and_leaves_nothing(empty_cache, monkeypatch):
    monkeypatch.setattr(spacy_models, "_download", refuse)
    with pytest.raises(SetupError, match=rf"no route\n.*spacy download {NAME}"):
        model_folder()
    assert list(empty_cache.iterdir()) == []


def test_racing_fetches_inside_running_loops_agree_and_then_work_offline(empty_cache, monkeypatch, capsys):
    both_downloading = threading.Barrier(2, timeout=30)

    async def download(name, scratch):
        unpack(name, scratch)
        both_downloading.wait()

    async def inside_a_loop():
        return model_folder()

    monkeypatch.setattr(spacy_models, "_download", download)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: asyncio.run(inside_a_loop()), range(2))
    assert [first] == [second] == list(empty_cache.iterdir())
    printed = capsys.readouterr()
    assert "Fetching" in printed.err and not printed.out

    monkeypatch.setattr(spacy_models, "_download", refuse)
    assert model_folder() == first
    with pytest.raises(SetupError, match="Delete that folder"):
        load_pipeline()


def test_an_installed_model_comes_first(tmp_path, monkeypatch):
    data = tmp_path / NAME / f"{NAME}-3.8.1"
    data.mkdir(parents=True)
    (data / "config.cfg").touch()
    (data.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, NAME, raising=False)
    assert model_folder() == data


def test_finding_names_keeps_no_words_and_leaves_pytorch_unloaded():
    program = """
import sys
from claimstream.text.names import NameFinder
finder = NameFinder()
finder.find(["Warm up."])
words = len(finder._pipeline.vocab.strings)
[names] = finder.find(["Angela Merkel met the zorblaxian envoy."])
print(names[0].text, len(finder._pipeline.vocab.strings) - words, "torch" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["Angela", "Merkel", "0", "False"]
