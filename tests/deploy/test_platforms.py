import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from deploy.platforms import PYTHONS, ROOT, problem


@pytest.mark.parametrize(
    "machine",
    [
        ("3.11", "Linux", "x86_64", "2.28"),
        ("3.13", "Linux", "aarch64", "2.41"),
        ("3.12", "Darwin", "arm64", "14"),
    ],
)
def test_a_supported_machine_passes(machine):
    assert problem(*machine) == ""


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        (("3.10", "Linux", "x86_64", "2.36"), "this is 3.10"),
        (("3.14", "Linux", "x86_64", "2.36"), "this is 3.14"),
        (("3.11", "Linux", "x86_64", "2.9"), "Linux on x86_64 (2.9)"),
        (("3.11", "Linux", "x86_64", ""), "no glibc"),
        (("3.11", "Linux", "armv7l", "2.36"), "armv7l"),
        (("3.11", "Darwin", "x86_64", "15.1"), "Darwin on x86_64"),
        (("3.11", "Darwin", "arm64", "13.6.1"), "13.6.1"),
        (("3.11", "Windows", "AMD64", ""), "WSL 2"),
    ],
)
def test_any_other_is_told_what_it_lacks(machine, said):
    assert said in problem(*machine)


def test_pip_accepts_the_same_pythons():
    wanted = SpecifierSet(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
    assert tuple(wanted.filter(f"3.{minor}" for minor in range(30))) == PYTHONS
