"""Reads evidence from a file that a test describes."""

import json
from typing import NamedTuple

from claimstream.evidence.importers import Choices, Problem, read_evidence

FALSEHOOD = "The Moon is made of cheese."


class Read(NamedTuple):
    evidence: list
    rejected: list
    caveats: list

    @property
    def only(self):
        assert len(self.evidence) == 1
        assert not self.rejected
        return self.evidence[0]


def read(path, content=None, **choices):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    items = list(read_evidence(path, choices=Choices(**choices)))
    problems = [item for item in items if isinstance(item, Problem)]
    return Read(
        [item for item in items if not isinstance(item, Problem)],
        [problem for problem in problems if problem.rejected],
        [problem for problem in problems if not problem.rejected],
    )


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)
