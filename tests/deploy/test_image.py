"""deploy/Dockerfile, without a Docker engine."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support.compose import ROOT

DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text()
CONTEXT = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)


def test_the_build_context_has_every_package_and_the_image_has_no_torch_or_root():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {name.split(".")[1] for name in packages} == {name for name in CONTEXT if (ROOT / name).is_dir()}
    assert not re.search(r"^(torch|nvidia)", (ROOT / "requirements/runtime.txt").read_text(), re.MULTILINE)
    assert int(re.findall(r"^USER (\d+)$", DOCKERFILE, re.MULTILINE)[-1]) > 0


def test_the_image_installs_only_what_is_locked():
    installs = re.findall(r"^RUN .*pip install.*$", DOCKERFILE, re.MULTILINE)
    assert installs
    assert all("--no-deps" in install for install in installs)


@pytest.mark.trial
def test_the_build_steps_give_a_working_command(tmp_path):
    context = tmp_path / "context"
    for name in CONTEXT:
        copy(ROOT / name, context / name)
    build_stage = DOCKERFILE.partition("AS build\n")[2].partition("\nFROM")[0]
    for line in re.sub(r" (/opt|/build)/", rf" {tmp_path}\1/", build_stage).splitlines():
        instruction, *words = line.split()
        if instruction == "COPY":
            copy(context / words[0], tmp_path / words[1])
        elif instruction != "#":
            subprocess.run([sys.executable if word == "python" else word for word in words], check=True)
    command = [tmp_path / "opt/venv/bin/claimstream", "demo", "--json"]
    environment = os.environ | {"CLAIMSTREAM_HOME": str(tmp_path / "home"), "PYTHONPATH": ""}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert '"refuted"' in done.stdout


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(source, target)
