"""`doctor`'s checks of the evidence and the store. They rebuild what is derived, and never what is lost."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..models.by_name import full_name
from ..models.pretrained import ENCODER
from ..services import integrity
from ..store.backends.inventory import LostError
from ..streams.resources import Resources
from .checks import Check, tried
from .terminal import counted


def check_data(resources: Resources, fix: str, accept_loss: bool) -> Iterator[Check]:
    for name, check in (("Evidence", partial(_evidence, accept_loss=accept_loss)), ("Store", _store)):
        yield tried(name, partial(_whole, resources, check, accept_loss), fix)


def no_evidence(name: str) -> Check:
    return Check(name, "note", "None, so nothing can be verified", "claimstream evidence add PATH")


def _whole(
    resources: Resources, check: Callable[[Resources, str], Check], accept_loss: bool, name: str
) -> Check:
    half, done = name.lower(), []
    if lost := [each for each in integrity.lost_parts(resources) if _half_of(resources, each) == half]:
        if not accept_loss:
            raise LostError.of(", ".join(lost))
        integrity.accept_loss(resources, lost)
        done.append(f"Going on without {', '.join(lost)}")
    if not resources.search_connection:
        damages = list(integrity.check_files(resources.settings.home / half))
        if lasting := [each for each in damages if not each.is_mended]:
            detail = "; ".join(f"{each.file} is damaged: {each.cause}" for each in lasting)
            fix = (
                "If anything is using it, stop that and run doctor again. Otherwise: "
                f"claimstream restore FILE --only {half} --replace. "
                "With no backup, move the file away and run doctor with --accept-loss."
            )
            return Check(name, "fault", detail, fix)
        done += [f"{each.file} was damaged, and has been rebuilt from its records" for each in damages]
        if half == "evidence" and integrity.discard_damaged_copy(resources.settings.home):
            done.append("The index for other languages was damaged, and will be made again")
    found = check(resources, name)
    if not done:
        return found
    return found._replace(
        status="note" if found.status == "ok" else found.status, detail=". ".join([found.detail, *done])
    )


def _half_of(resources: Resources, place: str) -> str:
    if connection := resources.search_connection:
        return (
            "evidence"
            if place.removeprefix(connection.prefix) in ("-evidence", "-evidence-removals")
            else "store"
        )
    return Path(place).parent.name


def _evidence(resources: Resources, name: str, *, accept_loss: bool) -> Check:
    index = resources.index
    rebuilt = index.repair(accept_loss=accept_loss)
    index.revision()
    if not (collections := index.collections()):
        return no_evidence(name)
    stored, wanted = index.encoding(), full_name(resources.settings.encoder, ENCODER)
    if stored and stored.encoder != wanted:
        detail = f"It was indexed with the encoder {stored}, and the settings name {wanted}"
        return Check(name, "fault", detail, "claimstream evidence reindex")
    for heading in index.series.headings():
        index.series.get(heading.key)  # which checks its figures' checksum
    passages = counted(sum(each.passages for each in collections), "passage")
    fact_checks = counted(sum(each.fact_checks for each in collections), "fact-check")
    series = sum(each.series for each in collections)
    held = f"{passages}, {fact_checks} and {series:,} series" if series else f"{passages} and {fact_checks}"
    detail = f"{held} in {counted(len(collections), 'collection')}"
    if rebuilt:
        return Check(name, "note", f"{detail}. Damaged, and now rebuilt: {' and '.join(rebuilt)}")
    return Check(name, "ok", detail)


def _store(resources: Resources, name: str) -> Check:
    verdicts = counted(resources.store.count_verdicts(), "verdict")
    if next(iter(resources.store.dead_letters()), None):
        return Check(name, "note", f"{verdicts}, and some dead letters", "claimstream dead-letters list")
    return Check(name, "ok", verdicts)
