"""One run of `publish`."""

from dataclasses import dataclass

from ..inputs.inspection import split_skipped
from ..schemas import DeadLetter, Topic
from ..streams.kafka.connection import topic_name
from ..streams.kafka.publisher import Publisher
from ..streams.settings import Settings
from .options import EXIT_COULD_NOT_RUN, EXIT_INTERRUPTED, EXIT_REJECTED
from .reading import InputReader, note_passed_over, note_rejection
from .terminal import counted, note, safe


@dataclass
class _Sent:
    posts: int = 0
    rejected: int = 0


def publish_inputs(reading: InputReader, settings: Settings) -> int:
    """Returns the exit code."""
    if reading.all_failed:
        return EXIT_COULD_NOT_RUN
    sent, interrupted = _Sent(), False
    with Publisher(settings) as publisher:
        try:
            _send(reading, publisher, sent)
        except KeyboardInterrupt:
            interrupted = True
    if reading.all_failed and not sent.posts:
        return EXIT_COULD_NOT_RUN

    note(f"Published {counted(sent.posts, 'post')} to {topic_name(settings, Topic.POSTS)}.")
    if skipped := split_skipped(reading.skipped)[1]:
        note("Skipped: " + ", ".join(f"{safe(kind)} {count:,}" for kind, count in skipped.items()))
    note_passed_over(reading.skipped)
    if sent.rejected:
        letters = topic_name(settings, Topic.DEAD_LETTERS)
        note(f"Rejected {counted(sent.rejected, 'record')}, now on {letters}.")
    if interrupted:
        return EXIT_INTERRUPTED
    return EXIT_REJECTED if reading.failed or sent.rejected else 0


def _send(reading: InputReader, publisher: Publisher, sent: _Sent) -> None:
    with reading.bar(shown="-" not in reading.names) as bar:
        for item in reading.items(bar):
            if item is None:
                publisher.flush()  # a live source saves its cursor next
            elif isinstance(item, DeadLetter):
                note_rejection(item)
                publisher.send(Topic.DEAD_LETTERS, item.id, item.model_dump_json().encode())
                sent.rejected += 1
            else:
                publisher.send(Topic.POSTS, item.key, item.model_dump_json().encode())
                sent.posts += 1
