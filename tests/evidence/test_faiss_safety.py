import subprocess
import sys

import pytest

from tests.support.compose import ROOT

SEARCH = """
import sys
from types import SimpleNamespace
from claimstream.evidence.embedded import EmbeddedIndex, faiss_safety
from tests.support.search_samples import entry, find, keys
faiss_safety.sys = SimpleNamespace(platform=sys.argv[2])
index = EmbeddedIndex(sys.argv[1], exact_limit=100)
index.put([entry(f"{n:03}", f"topic{n} word{n}") for n in range(150)])
print(keys(find(index, "topic7 word7").by_meaning)[0], "faiss" in sys.modules)
"""


@pytest.mark.parametrize(("system", "loads_faiss"), [("darwin", False), ("linux", True)])
def test_a_large_index_is_searched_without_faiss_on_macos_with_pytorch(tmp_path, system, loads_faiss):
    command = [sys.executable, "-c", SEARCH, tmp_path, system]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.stdout.split() == ["007", str(loads_faiss)], done.stderr
    assert done.stderr.count("every vector is compared") == (not loads_faiss)
