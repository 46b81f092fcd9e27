"""Where downloaded and converted models live. Every home shares it."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_dir() -> Path:
    return Path(os.environ.get("CLAIMSTREAM_CACHE") or user_cache_path("claimstream"))
