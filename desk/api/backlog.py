"""What is waiting for the workers."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ..state import Desk

router = APIRouter(tags=["status"])


class Queue(BaseModel):
    waiting: int = 0
    oldest_seconds: float | None = Field(None, description="How long the oldest has waited")


class Backlog(BaseModel):
    runner: Literal["kafka", "local"] = Field(description="`local` has no queue: it reads as it verifies")
    problem: str | None = Field(None, description="Why the counts mean nothing, if they do")
    detection: Queue = Field(Queue(), description="Posts and sentences that the filters have yet to finish")
    urgent: Queue = Queue()
    normal: Queue = Field(Queue(), description="It also holds a copy of each urgent claim, which is skipped")
    retention_seconds: float | None = Field(None, description="A claim that waits longer is lost")


@router.get("/backlog")
def get_backlog(desk: Desk) -> Backlog:
    if desk.backlog is None:
        return Backlog(runner="local")
    if (latest := desk.backlog.latest()) is None:
        problem = (
            f"No topics found with the kafka_prefix “{desk.settings.kafka_prefix}”. "
            "Give the desk the same prefix as the workers, or start them if they have never run."
        )
        return Backlog(runner="kafka", problem=problem)
    detection, urgent, normal, retention = latest
    return Backlog(
        runner="kafka",
        detection=Queue(**detection._asdict()),
        urgent=Queue(**urgent._asdict()),
        normal=Queue(**normal._asdict()),
        retention_seconds=retention,
    )
