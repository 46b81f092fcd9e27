"""What users install: the wheel, outside the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
UV = Path(sys.executable).with_name("uv")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
FOLDERS = [name.removeprefix("claimstream.") for name in PROJECT["tool"]["setuptools"]["packages"]]
MOST_WEIGHT_BYTES = 90_000_000

# Runs a command of the unpacked wheel as a user without the `train` extra, and without the checkout.
RUN = """
import sys
sys.path += sys.argv.pop(1).split("\\n")
for name in ("torch", "transformers", "sklearn", "ncps", "matplotlib"):
    sys.modules[name] = None
from claimstream.cli.main import main
main()
"""


def shipped_files():
    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.relative_to(ROOT).as_posix() for path in paths if path.suffix != ".pyc"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run([UV, "build", "--quiet", "--wheel", "--python", sys.executable, source], check=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as archive:
        yield archive


def test_every_source_folder_is_a_listed_package():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"tests", "benchmarks"} == set(FOLDERS)


def test_the_wheel_has_every_file_under_one_name(wheel):
    packaged = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packaged == {f"claimstream/{name}" for name in shipped_files()}


def test_the_weights_stay_within_their_budget():
    sizes = [
        (ROOT / name).stat().st_size for name in shipped_files() if name.endswith((".onnx", ".safetensors"))
    ]
    assert 0 < sum(sizes) <= MOST_WEIGHT_BYTES


def test_the_demo_runs_from_the_wheel_without_pytorch_and_then_offline(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    path = "\n".join([str(tmp_path / "site"), *site.getsitepackages()])
    command = [sys.executable, "-S", "-c", RUN, path, "demo", "--json", "--home", tmp_path / "home"]
    for environment in (os.environ, os.environ | {"HF_HUB_OFFLINE": "1"}):
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=False)
        assert run.returncode == 0, run.stderr.decode()
        labels = {json.loads(line)["verdict"] for line in run.stdout.splitlines()}
        assert labels == {"supported", "refuted", "disputed", "unverified"}
