"""Runs imports in the background. One that a restart or an outage breaks off goes on afterwards."""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from ...files import safe_text
from ...schemas import BadRecordError, SetupError, UnavailableError
from ...schemas.base import now
from ...store.repositories import Query, Repository
from ...streams.resources import Resources
from . import evidence, posts
from .cascade import Cascade
from .records import IMPORTS, Import, ImportKind
from .uploads import Upload

MAX_UNFINISHED = 50
KEPT_DAYS = 30
_AT_ONCE = 4  # they take turns with the models, so a tip need not wait for a long file
_RETRY_SECONDS = 15

log = logging.getLogger(__name__)


class _BreakOff(BaseException):
    """No Exception, so that no reader can take it for a fault of its file."""


class Imports:
    def __init__(self, resources: Resources, cascade: Cascade) -> None:
        self._resources, self._cascade = resources, cascade
        self._threads = ThreadPoolExecutor(_AT_ONCE, "imports")
        self._closing = threading.Event()
        self._unfinished: dict[str, Upload] = {}

    @property
    def is_full(self) -> bool:
        return len(self._unfinished) >= MAX_UNFINISHED

    @contextmanager
    def running(self) -> Iterator[None]:
        for upload in Upload.left_in(self._resources.settings.home):
            self._start(upload)
        try:
            yield
        finally:
            self._closing.set()
            self._threads.shutdown(cancel_futures=True)
            for upload in self._unfinished.values():
                upload.put_down()

    def add(self, upload: Upload, kind: ImportKind, by: str | None) -> Import:
        """Once this has returned, the upload is no longer the caller's to remove."""
        told = upload.instructions
        job = Import(id=upload.id, kind=kind, name=told.collection or told.name, by=by)
        self._jobs.remove(Query(below={"created_at": now() - timedelta(days=KEPT_DAYS)}))
        self._jobs.put({job.id: job})
        self._start(upload)
        return job

    def get(self, id_: str) -> Import | None:
        return self._jobs.get([id_]).get(id_)

    def latest(self, kinds: Sequence[ImportKind], limit: int) -> list[Import]:
        query = Query(among={"kind": kinds} if kinds else {})
        return self._jobs.find(query, by="created_at", descending=True, limit=limit)

    def stop(self, id_: str) -> None:
        """Whichever desk runs it stops after the batch in hand. What has come in stays."""
        self._change(id_, state="stopped", status=None, error=None)

    @property
    def _jobs(self) -> Repository[Import]:
        return self._resources.repository(IMPORTS)

    def _change(self, id_: str, **changes: Any) -> Import | None:
        """None if it is over already."""

        def changed(held: dict[str, Import]) -> dict[str, Import]:
            update = changes | {"updated_at": now()}
            return {key: job.model_copy(update=update) for key, job in held.items() if not job.is_over}

        return self._jobs.update([id_], changed).get(id_)

    def _start(self, upload: Upload) -> None:
        self._unfinished[upload.id] = upload
        self._threads.submit(self._see_through, upload)

    def _see_through(self, upload: Upload) -> None:
        outage = None
        while not self._closing.wait(_RETRY_SECONDS if outage else 0):
            try:
                if outage:
                    self._change(upload.id, error=outage)
                self._run(upload)
            except UnavailableError as error:
                log.warning("An import will be tried again: %s", error)
                outage = str(error)
            except _BreakOff:
                if not self._closing.is_set():
                    break
            except Exception:
                log.exception("An import is left for the next start, since its state cannot be stored")
                return
            else:
                break
        else:
            return  # the next start takes it up
        upload.remove()
        del self._unfinished[upload.id]

    def _run(self, upload: Upload) -> None:
        progress = partial(self._progress, upload.id)
        if not (job := self._change(upload.id, state="running")):
            return
        failure = None
        try:
            if job.kind in ("posts", "transcript", "tip"):
                posts.send_posts(upload, job, self._resources, self._cascade, progress)
            else:
                (evidence.fetch if job.kind == "fetch" else evidence.add_upload)(
                    upload, self._cascade, progress
                )
        except UnavailableError:
            raise
        except (BadRecordError, SetupError) as error:
            failure = safe_text(upload.without_folder(str(error)))
        except Exception as error:
            log.exception("An import failed on an unexpected %s", type(error).__name__)
            failure = "The desk failed on this import. Its log has the cause."
        self._change(upload.id, state="failed" if failure else "done", status=None, error=failure)

    def _progress(self, id_: str, **changes: Any) -> None:
        if changes.get("done"):
            changes["error"] = None  # any outage is over
        if not self._change(id_, **changes) or self._closing.is_set():
            raise _BreakOff
