"""How long a turn may take, and how it ended."""

import os
from contextlib import suppress
from typing import Literal

import msgspec

from dartlab.base.errors import UsageError

_LIMIT_VARIABLE = "DARTLAB_AGENT_TURN_TIMEOUT_SECONDS"
TurnStatus = Literal["completed", "incomplete", "cancelled", "failed"]


class Usage(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """One turn's share. What the runtime does not report is absent, not zero."""

    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = None
    model: str | None = None

    def __add__(self, later: "Usage") -> "Usage":
        totals = msgspec.structs.asdict(self)
        for name, value in msgspec.structs.asdict(later).items():
            if value is not None:
                totals[name] = value if name == "model" else (totals[name] or 0) + value
        return Usage(**totals)


class TurnResult(msgspec.Struct, frozen=True):
    status: TurnStatus
    answer: str = ""  # without commentary and retracted text
    error: str | None = None  # the runtime's own words
    usage: Usage = Usage()
    notices: tuple[str, ...] = ()
    tools_missing: bool = False  # it failed because DartLab's tools never reached the agent


def turn_limit() -> float:
    """How many seconds a turn may take."""
    setting = os.environ.get(_LIMIT_VARIABLE, "").strip()
    if not setting:
        return 300
    with suppress(ValueError):
        if 30 <= float(setting) <= 900:
            return float(setting)
    raise UsageError(f"{_LIMIT_VARIABLE} must be a number of seconds from 30 to 900, not {setting!r}.")
