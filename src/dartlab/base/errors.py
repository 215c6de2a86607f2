"""Failures that are expected, and so are shown as one message with no traceback."""


class DartLabError(Exception):
    """The message names the cause and, where there is one, the next step."""


class UsageError(DartLabError, ValueError):
    """The caller asked for something malformed: exit code 2, HTTP 400."""


class NotFoundError(DartLabError, LookupError):
    """The thing asked for does not exist or was not reported: HTTP 404."""


class ConflictError(DartLabError):
    """The request is fine but the present state refuses it: HTTP 409."""
