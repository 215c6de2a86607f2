"""How a turn ended."""

from typing import Literal

import msgspec

TurnStatus = Literal["completed", "incomplete", "cancelled", "failed"]


class Usage(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """One turn's share. What the runtime does not report is absent, not zero."""

    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = None
    model: str | None = None


class TurnResult(msgspec.Struct, frozen=True):
    status: TurnStatus
    answer: str = ""  # without commentary and retracted text
    error: str | None = None  # the runtime's own words
    usage: Usage = Usage()
    notices: tuple[str, ...] = ()
