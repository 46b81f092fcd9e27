"""Files and folders to evidence. A checked claim is often false, so it never comes out as a passage."""

from .parts import Choices
from .paths import Problem, files_under, read_evidence

__all__ = ["Choices", "Problem", "files_under", "read_evidence"]
