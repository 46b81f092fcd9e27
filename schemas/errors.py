"""The three kinds of failure, each handled differently by the runners and the command line."""


class SetupError(Exception):
    """The run cannot start or go on. The message says how to put it right."""


class UnavailableError(Exception):
    """A service is down. The records are fine: wait and try them again."""


class BadRecordError(ValueError):
    """This record will never work: keep it as a dead letter and go on."""


class NotAllowedError(BadRecordError):
    """It takes a higher role."""


class ConflictError(BadRecordError):
    """The record is no longer as the person who asks last saw it."""
