"""Why a source gave nothing. No message here holds an address, since an address can hold a key."""

from typing import Literal

from dartlab.base.errors import DartLabError, NotFoundError

FailureKind = Literal[
    "no_data",
    "auth_required",
    "bad_key",
    "identity_required",
    "quota",
    "unreachable",
    "unavailable",
    "bad_reply",
]


class SourceError(DartLabError):
    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(f"{kind}: {message}")
        self.kind = kind
        self.reason = message


class NoData(SourceError, NotFoundError):
    """The source answered, and has no such thing. Unlike a refusal, this says something about the company."""

    def __init__(self, message: str) -> None:
        super().__init__("no_data", message)


class NotLookedUp(SourceError, NotFoundError):
    """A company is not in the store, and the lists that might have it could not be fetched."""
