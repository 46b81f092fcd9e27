"""The format of stored verdicts, which both back ends share. docs/storage.md says how to change it."""

from collections.abc import Sequence

from ..schemas import Verdict
from .backends.migrations import Json, Migration, migrated

VERDICT_MIGRATIONS: tuple[Migration, ...] = (
    Migration(2),  # indexes the stance, language, assignee and sign-off, and parts of words
    Migration(3),  # indexes the stems of other languages and, for Kibana, the text without its marks
)
VERDICT_FORMAT = 1 + len(VERDICT_MIGRATIONS)


def migrated_verdicts(migrations: Sequence[Migration], record: Json) -> list[Verdict]:
    return [Verdict.model_validate(new) for new in migrated(migrations, record["id"], record).values()]
