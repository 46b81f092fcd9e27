"""One archive of the evidence and the store, from either back end into either."""

from .archive import Half
from .restoring import restore
from .saving import back_up

__all__ = ["Half", "back_up", "restore"]
