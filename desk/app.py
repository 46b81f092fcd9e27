"""The page and its API, behind their guards."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ..streams.monitor import Monitor
from .access import Access
from .errors import Problem, explain_failures
from .guards import Guards
from .state import DeskState

PAGE = Path(__file__).parent / "page"
# The files of desk/api that have a `router`
ROUTERS = (
    "status",
    "backlog",
    "languages",
    "claims",
    "rulings",
    "looking_further",
    "narratives",
    "receipts",
    "check",
    "subscriptions",
    "export",
    "reports",
    "posts",
    "imports",
    "evidence",
    "watches",
    "session",
    "accounts",
    "tokens",
    "audit",
)


def create_app(monitor: Monitor, access: Access) -> ASGIApp:
    """The monitor's models are loaded when a request first needs them."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.desk = DeskState(monitor)
        with app.state.desk.kept_up():
            yield

    app = FastAPI(
        title="claimstream desk",
        version=version("claimstream"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,  # those two pages load scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # only describes it: the guards check it
    )
    explain_failures(app)
    for name in ROUTERS:
        app.include_router(import_module(f".api.{name}", __package__).router, prefix="/api")

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.mount("/page", StaticFiles(directory=PAGE))
    return Guards(app, access)
