"""Receives a file: as a request's whole body, of any type, or as the one file of a form."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect
from starlette.types import Message

from ..schemas import UnavailableError
from ..services.intake.imports import MAX_UNFINISHED
from ..services.intake.uploads import UNPACKED_TIMES, Instructions, Upload
from .errors import DeskError
from .state import DeskState

# FastAPI cannot see a body that a route reads for itself.
FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {}},
            "text/plain": {"schema": {"type": "string"}},
            "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
            "multipart/form-data": {
                "schema": {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}}
            },
        },
    }
}


def max_upload_bytes(desk: DeskState) -> int:
    return round(desk.settings.desk_upload_mb * 1_000_000)


@asynccontextmanager
async def new_upload(desk: DeskState, *, is_kept: bool = True) -> AsyncIterator[Upload]:
    """It is removed at the end, unless it `is_kept` and all went well."""
    if is_kept and desk.imports.is_full:
        raise DeskError(429, f"{MAX_UNFINISHED} imports are waiting already. Try again shortly.")
    upload = await run_in_threadpool(Upload.new, desk.settings.home)
    try:
        yield upload
    except BaseException:
        upload.remove()
        raise
    if not is_kept:
        upload.remove()


async def receive_file(desk: DeskState, request: Request, upload: Upload) -> str | None:
    """Gives the name that a form had for it."""
    request, name = _limited(request, max_upload_bytes(desk)), None
    try:
        with upload.incoming.open("wb") as file:
            if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
                name = await _copy_from_form(request, file)
            else:
                async for chunk in request.stream():
                    await run_in_threadpool(file.write, chunk)
    except ClientDisconnect:
        raise DeskError(400, "The request was cut short.") from None
    except OSError as error:
        raise UnavailableError(f"The desk cannot keep an upload in its home: {error.strerror}.") from None
    if not upload.incoming.stat().st_size:
        raise DeskError(422, "There is nothing to read: the file or text is empty.")
    return name


def complete(desk: DeskState, upload: Upload, instructions: Instructions) -> None:
    upload.complete(instructions)
    upload.check_unpacked_size(UNPACKED_TIMES * max_upload_bytes(desk))


async def _copy_from_form(request: Request, file: IO[bytes]) -> str | None:
    async with request.form(max_files=1, max_fields=20) as form:
        parts = [part for _, part in form.multi_items()]
        if len(parts) != 1 or not isinstance(parts[0], UploadFile):
            raise DeskError(422, "A form must hold one file and nothing else. Put the rest in the query.")
        await run_in_threadpool(shutil.copyfileobj, parts[0].file, file)
        return parts[0].filename


def _limited(request: Request, max_bytes: int) -> Request:
    too_large = DeskError(413, f"An upload may have {max_bytes:,} bytes. Split it, or raise desk_upload_mb.")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        if (size := size + len(message.get("body", b""))) > max_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)
