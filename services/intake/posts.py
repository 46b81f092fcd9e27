"""An upload of posts, a transcript or a reader's tip: how it reads, and its way into the cascade."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from ...files import Line
from ...files.lines import open_lines
from ...inputs.inspection import Inspection, Rejection, inspect_input
from ...inputs.readers import Defaults, completed, parse_columns, read_posts
from ...inputs.readers.building import content_id, make_post
from ...inputs.row_numbers import kept_apart
from ...schemas import BadRecordError, DeadLetter, Post, SetupError
from ...schemas.posts import MAX_POST_CHARS
from ...streams.resources import Resources
from .cascade import Cascade
from .documents import convert_to_text
from .records import MAX_PROBLEMS, Import, ImportProblem
from .uploads import Upload

TIP = "tip"


def preview(upload: Upload, *, is_tip: bool) -> Inspection:
    """Loads no model, and stores nothing. Raises BadRecordError if the file cannot be read at all.

    A Word or PDF file is left as its text, so that it is converted only once.
    """
    name = upload.instructions.name
    try:
        converted = convert_to_text(upload.path)
        if is_tip:
            return Inspection(name=name, format="a reader's tip", post_count=1, posts=[_tip(upload)])
        found = inspect_input(upload.path, _defaults(upload))
    except SetupError as error:
        raise BadRecordError(upload.without_folder(str(error))) from None
    shown = upload.without_folder
    rejected = [Rejection(where=shown(each.where), cause=shown(each.cause)) for each in found.rejected]
    if converted:
        found.format = f"{converted.format}, {found.format}"
        if converted.scanned_pages:
            found.skipped["pages with no text, which may be scans"] = len(converted.scanned_pages)
    return found.model_copy(update={"name": name, "rejected": rejected})


def send_posts(
    upload: Upload, job: Import, resources: Resources, cascade: Cascade, progress: Callable[..., None]
) -> None:
    """Goes on from where the job had got to. `progress` is given the fields of the job that have changed."""

    def items() -> Iterator[Post | DeadLetter | None]:
        if job.kind == TIP:
            return iter([_tip(upload)])
        read = read_posts(upload.path, defaults=_defaults(upload))
        return completed(map(_as_spoken, read), upload.path, Defaults()) if job.kind == "transcript" else read

    progress(total=job.total or sum(item is not None for item in items()), published=cascade.publishes)
    apart = kept_apart(items(), upload.path, resources.settings.home, resources.store.verdicts_of)
    unsent = (_as_its_sender_knows_it(item, upload) for item in islice(filter(None, apart), job.done, None))
    done, rejected, problems, verdicts = job.done, job.rejected, list(job.problems), Counter(job.verdicts)
    links: dict[str, Any] = {"recording": job.recording}
    with cascade.opened() as send:
        for batch in filter(None, cascade.batches(unsent)):
            outcome = send(batch)
            done, rejected = done + len(batch), rejected + len(outcome.rejected)
            verdicts.update(each.verdict for each in outcome.verdicts)
            problems += [ImportProblem(where=each.where, cause=each.cause) for each in outcome.rejected]
            del problems[MAX_PROBLEMS:]
            for post in (item for item in batch if isinstance(item, Post)):
                links["recording"] = links["recording"] or post.recording
                links["post_id"] = post.id if job.kind == TIP else None
            progress(done=done, rejected=rejected, problems=tuple(problems), verdicts=dict(verdicts), **links)


def _defaults(upload: Upload) -> Defaults:
    told = upload.instructions
    return Defaults(told.date, told.place, told.speaker, parse_columns(told.columns))


def _as_spoken(item: Post | DeadLetter | None) -> Post | DeadLetter | None:
    """The text of a speech has no labels or times to show that it is one."""
    is_plain = isinstance(item, Post) and item.source in ("text", "post")
    return item.model_copy(update={"source": "transcript"}) if item and is_plain else item


def _tip(upload: Upload) -> Post:
    """One post, however many lines it has and whatever they look like."""
    text = ""
    for line in filter(None, open_lines(upload.path)):
        if not isinstance(line, Line):
            raise BadRecordError(f"The tip is not text: {line.cause}")
        if len(text := text + line.text + "\n" * line.ended) > MAX_POST_CHARS:
            raise BadRecordError(f"A tip may have {MAX_POST_CHARS:,} characters.")
    if not (text := text.strip()):
        raise BadRecordError("The tip is empty.")
    told = upload.instructions
    return make_post(
        source=TIP,
        id=content_id(text, told.speaker),
        text=text,
        speaker=told.speaker,
        place=told.place,
        posted_at=told.date,
    )


def _as_its_sender_knows_it(item: Post | DeadLetter, upload: Upload) -> Post | DeadLetter:
    if isinstance(item, Post):
        return item
    # With an id that does not depend on the folder, a file that is sent twice leaves each letter once.
    where, cause = upload.without_folder(item.where), upload.without_folder(item.cause)
    id_ = DeadLetter.of(item.original, stage=item.stage, where=where, cause=cause).id
    return item.model_copy(update={"id": id_, "where": where, "cause": cause})
