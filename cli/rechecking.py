"""After a command has changed the evidence, the recent claims that it bears on are checked again."""

from typing import TYPE_CHECKING

from .terminal import counted, note, safe

if TYPE_CHECKING:
    from ..streams.resources import Resources

_SHOWN = 20
_PROGRESS_EVERY = 200


def recheck_and_report(resources: "Resources") -> None:
    from ..streams.upkeep.rechecking import Rechecking

    rechecking, revised, next_report = Rechecking(resources), 0, _PROGRESS_EVERY
    while rechecking.step():
        for verdict in rechecking.revised:
            revised += 1
            if revised <= _SHOWN and verdict.history:
                note(f"Now {verdict.verdict}, was {verdict.history[-1].verdict}: {safe(verdict.text)}")
        if rechecking.checked >= next_report:
            note(f"Checked {rechecking.checked:,} recent claims again so far. If you stop, `watch` goes on.")
            next_report = rechecking.checked + _PROGRESS_EVERY
    if rechecking.checked:
        note(f"Checked {counted(rechecking.checked, 'recent claim')} again: {revised:,} changed.")
