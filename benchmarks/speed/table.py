"""The runs side by side, as a Markdown table with its notes."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import astuple

from benchmarks.scoring import Quality, quality
from benchmarks.speed.runs import Run

BASELINE = "Baseline"
LOCAL, LOCAL_CACHED = "Local, cache off", "Local, cache on"
KAFKA, KAFKA_CACHED = "Kafka, cache off", "Kafka, cache on"
LOCAL_VIRAL, KAFKA_VIRAL = "Local, viral", "Kafka, viral"
LIMIT = "Limit"

_QUALITY_ROWS = (
    ("Planted: reach verification", "{:.1%}"),
    ("Planted: with their fact-check", "{:.1%}"),
    ("Planted: refuted or supported", "{:.1%}"),
    ("Planted: against their rating", "{}"),
    ("Chatter: flagged", "{:.1%}"),
    ("Chatter: refuted or supported", "{:.3%}"),
    ("The same, in posts", "{}"),
)


def report(runs: Mapping[str, Run], labels: Mapping[str, str]) -> str:
    columns = [_column(run, runs.get(BASELINE), labels) for run in runs.values()]
    names = dict.fromkeys(name for column in columns for name in column)
    cells = [["", *runs], *([name, *(column.get(name, "") for column in columns)] for name in names)]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    lines = [f"| {' | '.join([name.ljust(first), *map(str.rjust, row, others)])} |" for name, *row in cells]
    notes = (textwrap.fill(f"- {note}", 110, subsequent_indent="  ") for note in _notes(runs))
    return "\n".join([*lines, "", *notes])


def _column(run: Run, baseline: Run | None, labels: Mapping[str, str]) -> dict[str, str]:
    column = {"Posts a second": f"{run.speed:,.1f}"}
    if baseline:
        column["Times the baseline (target 30)"] = f"{run.speed / baseline.speed:,.1f}"
    column |= {
        "CPU a post, ms": f"{1000 * run.spent.cpu_seconds / run.posts:.2f}",
        "Start-up, s": f"{run.start_up_seconds:.1f}",
        "Peak memory, GB": f"{run.peak_bytes / 2**30:.2f}",
    }
    return column | (_quality_cells(quality(run.scored, run.verdicts, labels)) if run.scored else {})


def _quality_cells(scores: Quality) -> dict[str, str]:
    return {
        name: form.format(value) for (name, form), value in zip(_QUALITY_ROWS, astuple(scores), strict=True)
    }


def _notes(runs: Mapping[str, Run]) -> Iterator[str]:
    yield "Speeds leave out start-up, which runs from a process's launch to the end of its first post."
    if LOCAL in runs and LIMIT in runs:
        yield f"The limit is {runs[LIMIT].speed / runs[LOCAL].speed:.0f} times the local speed, cache off."
    if LOCAL in runs and KAFKA in runs:
        yield f"Kafka runs at {runs[KAFKA].speed / runs[LOCAL].speed:.2f} of the local speed (target 0.8)."
    for viral, distinct in ((LOCAL_VIRAL, LOCAL), (KAFKA_VIRAL, KAFKA)):
        if viral in runs and distinct in runs:
            copies = runs[viral]
            yield (
                f"{viral}: {copies.speed / runs[distinct].speed:.1f} times the speed of distinct posts "
                f"(target 10). A copy gets {len(copies.verdicts) / copies.posts:g} verdicts."
            )
    ours = [
        sorted(runs[name].verdicts) for name in (LOCAL, LOCAL_CACHED, KAFKA, KAFKA_CACHED) if name in runs
    ]
    if len(ours) > 1:
        are_same = all(each == ours[0] for each in ours)
        yield f"claimstream's runs gave {'the same' if are_same else 'DIFFERENT'} verdicts and evidence."
    yield from (f"{name}: {run.note}" for name, run in runs.items() if run.note)
