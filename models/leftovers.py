"""What a conversion that was killed leaves in the cache: over a gigabyte for the entailment model."""

import shutil
import time
from contextlib import ExitStack

from filelock import FileLock

from ..files.cache import cache_dir

_ABANDONED_AFTER_SECONDS = 3_600


def clear_leftovers() -> int:
    """Returns the bytes freed. While any conversion runs, nothing is touched."""
    root = cache_dir() / "onnx"
    patterns = ("tmp*", "*.converting")
    freed = 0
    try:
        with ExitStack() as held:
            for lock in (*root.glob("*.lock"), *root.glob("*/*.lock")):
                held.enter_context(FileLock(lock, blocking=False))
            inner = (path for pattern in patterns for path in root.glob(f"*/{pattern}"))
            # Earlier releases made these without a lock.
            old = [path for path in inner if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS]
            for folder in (*old, *(path for pattern in patterns for path in root.glob(pattern))):
                if folder.is_dir():
                    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
                    shutil.rmtree(folder)
                    freed += size
    except OSError:  # a lock is held, or the cache is read-only
        pass
    return freed
