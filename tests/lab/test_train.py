import json

import numpy as np
import pytest
import torch

from claimstream.lab.detection import checkpoint, finetune
from claimstream.lab.detection.export import export_transformer
from claimstream.lab.detection.network import Classifier
from claimstream.lab.detection.saving import served
from claimstream.lab.detection.tuning import Tuning
from claimstream.models.detection import load_detector, methods
from claimstream.models.detection.manifest import Manifest
from claimstream.models.hub import Pinned
from claimstream.schemas import SetupError
from tests.support.lab import CHATTER, CLAIMS, ROWS, lab, tiny_model, write_rows

UNSEEN = ["Rents rose by 30 percent today", "We miss the dog so much"]


@pytest.fixture(autouse=True)
def scratch_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMSTREAM_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(methods, "cache_dir", lambda: tmp_path / "cache")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return {kind: tiny_model(tmp_path_factory.mktemp(kind), kind) for kind in ("bert", "deberta", "t5")}


@pytest.fixture
def labels(tmp_path):
    return write_rows(tmp_path / "labels.jsonl", ROWS)


def assert_learnt(detector):
    claim, chatter = detector.scores(UNSEEN)
    assert claim > 0.5 > chatter


def test_a_csv_of_yes_and_no_gives_a_folder_that_loads(tmp_path, tiny):
    table = tmp_path / "labels.csv"
    lines = ["Sentence;Label", *(f"{c};Yes" for c in CLAIMS), *(f"{c};no" for c in CHATTER), "Odd one;maybe"]
    table.write_text("\r\n".join(lines), encoding="utf-16")
    result = lab(
        "train", "checkworthy", table, "--base", tiny["bert"], "--learning-rate", 0.003, "--epochs", 5
    )
    assert result.exit_code == 1
    assert "labels.csv:122: unknown label 'maybe'" in result.stderr
    folder = tmp_path / "home" / "models" / "checkworthy"
    assert result.stdout.strip() == str(folder)
    assert_learnt(load_detector("checkworthy", str(folder)))
    assert "108 rows of `labels.csv`" in (folder / "CARD.md").read_text()
    assert [path for path in folder.iterdir() if path.is_dir()] == []


def test_the_ensemble_is_found_by_name_once_trained(labels, tiny):
    with pytest.raises(
        SetupError, match="claimstream lab train checkworthy LABELLED_FILE --method bert-xlmr"
    ):
        load_detector("checkworthy", "bert-xlmr")
    flags = ["--base", tiny["bert"], "--learning-rate", 0.003]
    assert lab("train", "checkworthy", labels, "--method", "bert-xlmr", *flags).exit_code == 0
    detector = load_detector("checkworthy", "bert-xlmr")
    assert sorted(path.name for path in detector.folder.glob("*.onnx")) == ["bert.onnx", "xlmr.onnx"]
    assert_learnt(detector)


def test_the_roberta_recipe_adds_a_swap_and_three_or_five_paraphrases(tmp_path, tiny):
    for part in ("noun", "verb", "adj", "adv"):
        for kind in ("index", "data"):
            (tmp_path / f"{kind}.{part}").write_text("")
    rows = write_rows(tmp_path / "few.jsonl", ROWS[:7] + ROWS[-9:])  # two of each label are held back
    flags = ["--base", tiny["bert"], "--paraphraser", tiny["t5"], "--wordnet", tmp_path, "--epochs", 1]
    result = lab("train", "subjectivity", rows, "--method", "roberta", *flags)
    assert result.exit_code == 0
    assert f"on {5 * (2 + 5) + 7 * (2 + 3)} texts" in result.stderr
    assert load_detector("subjectivity", "roberta").method == "roberta"


@pytest.mark.parametrize("method", ["styleltc", "styleltc-cfc", "logistic"])
def test_style_methods_train_and_take_the_bundled_ones_place(labels, tmp_path, method):
    epochs = [] if method == "logistic" else ["--epochs", 10]
    assert lab("train", "gate", labels, "--method", method, *epochs).exit_code == 0
    detector = load_detector("gate", method)
    assert detector.folder.is_relative_to(tmp_path)
    assert_learnt(detector)


def test_a_glove_file_is_used_and_travels_with_the_model(labels, tmp_path):
    glove = tmp_path / "glove.txt"
    glove.write_text("percent 1 0\n. . . 0 0\nzorp 1 0\nlol 0 1\nmuch 0 1\ntoday 0 1\nblarg 0 1\n")
    flags = ["--method", "logistic", "--vectors", glove, "--no-style", "--out", tmp_path / "model"]
    assert lab("train", "checkworthy", labels, *flags).exit_code == 0
    glove.unlink()
    like_a_claim, like_chatter = load_detector("checkworthy", tmp_path / "model").scores(["zorp", "blarg"])
    assert like_a_claim > 0.5 > like_chatter


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        (ROWS[:62], [], "label 0 has 2"),
        ([{"text": "No label here"}], [], "has no labelled rows"),
        (ROWS, ["--method", "bert"], "The methods: default, multilingual, styleltc"),
        (ROWS, ["--no-style"], "has no use for --no-style"),
        (ROWS, ["--method", "logistic", "--vectors", __file__], "expected a word and"),
    ],
)
def test_training_that_cannot_work_is_refused(tmp_path, rows, flags, message):
    result = lab("train", "checkworthy", write_rows(tmp_path / "rows.jsonl", rows), *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, tiny, monkeypatch, capsys):
    tuning = Tuning(Pinned(str(tiny["bert"]), "main"), epochs=2, batch_size=16, learning_rate=0.003)
    texts, targets = [row["text"] for row in ROWS], [row["label"] for row in ROWS]
    unbroken = finetune.fine_tune(texts, targets, tuning, tmp_path / "unbroken").scores(texts)

    def interrupted(steps, _):
        yield from steps[:5]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(finetune, "track", interrupted)
        finetune.fine_tune(texts, targets, tuning, tmp_path / "broken")
    resumed = finetune.fine_tune(texts, targets, tuning, tmp_path / "broken").scores(texts)
    assert "Resuming after step 5" in capsys.readouterr().err
    np.testing.assert_allclose(resumed, unbroken, atol=1e-5)

    finetune.fine_tune(texts, [1 - target for target in targets], tuning, tmp_path / "broken")
    assert "Resuming" not in capsys.readouterr().err


def test_slimming_and_int8_leave_debertas_scores_alone(tmp_path, tiny):
    def network(**options):
        made = Classifier(Tuning(Pinned(str(tiny["deberta"]), "main"), 1, 16, 0.001, **options))
        made.head.weight.data, made.head.bias.data = torch.linspace(-0.5, 0.5, 32)[None], torch.zeros(1)
        return made

    texts = [*CLAIMS[::9], *CHATTER[::9], "Wages", " ".join(CLAIMS[:4])]
    whole = network(max_tokens=200).scores(texts)
    slim = network(max_tokens=24)
    assert len(slim.encoder.encoder.rel_embeddings.weight) == 48
    assert whole.std() > 0.05
    np.testing.assert_allclose(slim.scores(texts), whole, atol=1e-5)
    manifest = Manifest(task="subjectivity", method="default", network=[export_transformer(slim, tmp_path)])
    np.testing.assert_allclose(served(manifest, tmp_path).scores(texts), whole, atol=0.03)

    cut = network(vocabulary=10).tokenizer
    assert json.loads(cut.to_str())["model"]["vocab"][10][0].isascii()
    assert "".join(cut.encode("Wages").tokens) == "[CLS]▁Wages[SEP]"
