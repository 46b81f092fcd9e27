"""The summary at the end of a run: how many sentences each stage let through, and where the rest went."""

from collections import Counter

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..streams.funnel import Funnel
from .display import COLOURS
from .terminal import counted, safe

_BAR_WIDTH = 24
_SET_ASIDE = {
    "not-english": "in other languages",
    "other-language": "in other languages",
    "deleted": "deleted",
    "empty": "without text",
}


def show_funnel(console: Console, funnel: Funnel, skipped: Counter[str], seconds: float) -> None:
    console.print(Text(f"{counted(funnel.posts, 'post')} in {seconds:.1f} s", "bold"))
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "left"):
        table.add_column(justify=justify)

    def add(name: str, count: int, colour: str = "cyan") -> None:
        length = max(round(_BAR_WIDTH * count / max(funnel.sentences, 1)), min(count, 1))
        table.add_row(f"  {name}", f"{count:,}", Text("━" * min(length, _BAR_WIDTH), colour))

    add("Sentences", funnel.sentences)
    add("Worth checking", funnel.checkworthy)
    add("Not pure opinion", funnel.objective)
    add("Judged, automatically", funnel.judged)
    for label, colour in COLOURS.items():
        add(f"  {label}", funnel.verdicts[label], colour)
    console.print(table)

    set_aside: Counter[str] = Counter()
    for reason, count in funnel.set_aside.items():
        set_aside[_SET_ASIDE.get(reason, reason)] += count
    for name, counts in (("Posts set aside", set_aside), ("Events skipped", skipped)):
        parts = ", ".join(f"{count:,} {safe(kind)}" for kind, count in counts.most_common(8))
        console.print(f"  {name}: {parts or 'none'}", soft_wrap=True)
    letters = (
        f"{funnel.dead_letters:,}; see `claimstream dead-letters list`" if funnel.dead_letters else "none"
    )
    console.print(f"  Dead letters: {letters}", style="red" if funnel.dead_letters else None, soft_wrap=True)
