"""Every failure is answered in one shape: a status, and a sentence that says what to do."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from ..alerts.service import NoSuchSubscriptionError
from ..files import safe_text
from ..schemas import BadRecordError, SetupError, UnavailableError
from ..schemas.base import describe
from ..schemas.errors import ConflictError, NotAllowedError
from .people.accounts import NoSuchAccountError

_HEADERS = {429: {"retry-after": "5"}, 503: {"retry-after": "5"}}


class Problem(BaseModel):
    error: str


class DeskError(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self._headers = headers or _HEADERS.get(status)

    def response(self) -> JSONResponse:
        return JSONResponse({"error": safe_text(str(self))}, self.status, self._headers)


def explained(error: Exception) -> DeskError:
    match error:
        case DeskError():
            return error
        case UnavailableError():
            return DeskError(503, f"A service that the desk needs is not answering. {error}")
        case SetupError():
            return DeskError(500, str(error))
        case NoSuchAccountError() | NoSuchSubscriptionError():
            return DeskError(404, str(error))
        case NotAllowedError():
            return DeskError(403, str(error))
        case ConflictError():
            return DeskError(409, str(error))
        case BadRecordError():
            return DeskError(422, str(error))
        case ValidationError():
            return DeskError(422, describe(error))
        case RequestValidationError():
            faults = ((".".join(map(str, each["loc"][1:] or each["loc"])), each) for each in error.errors())
            return DeskError(422, "; ".join(f"{place}: {fault['msg']}" for place, fault in faults))
        case HTTPException():
            return DeskError(error.status_code, error.detail)
    return DeskError(500, "The desk failed on this request. Its log has the cause.")


def explain_failures(app: FastAPI) -> None:
    async def answer(_: Request, error: Exception) -> JSONResponse:
        return explained(error).response()

    ours = (DeskError, UnavailableError, SetupError, BadRecordError)
    for kind in (*ours, ValidationError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, answer)
