import json

import pytest

from claimstream.inputs.readers import read_posts


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or a list of JSON records from a file with no telling extension."""

    def read(content, name="input", **options):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_posts(tmp_path / name, **options))

    return read
