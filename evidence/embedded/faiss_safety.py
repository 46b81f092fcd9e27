"""On macOS, faiss and PyTorch each bring an OpenMP runtime, and a process that loads both can crash."""

import logging
import sys
from functools import cache
from importlib.util import find_spec

log = logging.getLogger(__name__)


@cache
def may_load_faiss() -> bool:
    """Asks whether PyTorch is installed, not loaded: it may be wanted later, and faiss cannot be unloaded."""
    if sys.platform != "darwin" or find_spec("torch") is None:
        return True
    log.warning(
        "The evidence index is large, and on macOS faiss cannot run beside PyTorch, so every vector is "
        "compared. That is slower and takes more memory. To avoid it, use a search server or remove PyTorch."
    )
    return False
