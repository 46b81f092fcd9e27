"""One run of the cascade over some inputs, shown as it goes. `watch` and `demo` share it."""

import sys
import time
from collections import Counter

from ..inputs.inspection import split_skipped
from ..schemas import DeadLetter, Receipt, Verdict
from ..streams.monitor import Monitor
from .check import warn_if_no_evidence
from .display import show_dropped, show_verdict
from .funnel_view import show_funnel
from .options import EXIT_COULD_NOT_RUN, EXIT_INTERRUPTED, EXIT_REJECTED
from .reading import InputReader, note_passed_over, note_rejection
from .reindexing import index_for_languages
from .terminal import console, counted, note, print_json


def watch_inputs(reading: InputReader, monitor: Monitor, *, as_json: bool, with_dropped: bool) -> int:
    """Returns the exit code."""
    if reading.all_failed:
        return EXIT_COULD_NOT_RUN
    has_evidence = warn_if_no_evidence(monitor.resources.index)
    index_for_languages(monitor.resources)
    funnel = monitor.funnel  # loads the models, whose downloads show their own progress
    started, interrupted = time.monotonic(), False
    try:
        _show_events(reading, monitor, as_json, with_dropped)
    except KeyboardInterrupt:
        interrupted = True
        note("\nStopped. Every verdict shown is stored, and running again duplicates none.")
    if reading.all_failed and not funnel.posts:
        return EXIT_COULD_NOT_RUN
    show_funnel(
        console(stderr=True), funnel, Counter(split_skipped(reading.skipped)[1]), time.monotonic() - started
    )
    note_passed_over(reading.skipped)
    if reading.failed:
        note(f"  Could not read {counted(reading.failed, 'input')} of {reading.asked}.")
    if not has_evidence and funnel.judged:
        note("Nothing could be verified without evidence: claimstream evidence add PATH")
    if interrupted:
        return EXIT_INTERRUPTED
    return EXIT_REJECTED if reading.failed or funnel.dead_letters else 0


def _show_events(reading: InputReader, monitor: Monitor, as_json: bool, with_dropped: bool) -> None:
    funnel = monitor.funnel
    is_typed_in = "-" in reading.names and sys.stdin.isatty()
    with reading.bar(shown=not (is_typed_in or (as_json and sys.stdout.isatty()))) as bar:
        for event in monitor.events(reading.items(bar)):
            if isinstance(event, DeadLetter):
                note_rejection(event)
            elif isinstance(event, Verdict):
                if as_json:
                    print_json(event.model_dump(mode="json"))
                else:
                    show_verdict(bar.out, event)
            elif with_dropped and event.is_dropped:
                if as_json:
                    print_json(_dropped(event))
                else:
                    show_dropped(bar.out, event)
            bar.say(f"{counted(funnel.posts, 'post')}, {funnel.judged:,} flagged")


def _dropped(receipt: Receipt) -> dict[str, object]:
    return {
        "schema_version": receipt.schema_version,
        "id": receipt.id,
        "post_id": receipt.post_id,
        "text": receipt.text,
        "verdict": None,
        "dropped": receipt.model_dump(include={"stage", "reason", "score", "threshold"}),
    }
