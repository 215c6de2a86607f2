"""What `dartlab agent status` and the runtime routes report."""

from typing import Literal

import msgspec

Delivery = Literal["verified", "blocked", "unknown"]
Registration = Literal["current", "outdated", "absent"]


class Readiness(msgspec.Struct, frozen=True):
    """An axis is None when an earlier one failed, so that it could not be probed."""

    install: bool
    auth: bool | None
    protocol: bool | None
    grounding: bool | None
    delivery: Delivery
    ready: bool


class RuntimeStatus(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    runtime_id: str
    display_name: str
    version: str | None
    executable: str | None
    official_url: str
    readiness: Readiness
    grounded_ready: bool
    investment_ready: bool
    blocking_reason: str | None
    next_command: str | None
    is_default: bool
    billing: str  # the kind of login, never its value
    model: str | None
    tools: tuple[str, ...]  # those that arrived
    registration: Registration  # of `dartlab mcp` in the CLI's own config
    checked_at: float  # seconds since the epoch

    @property
    def advice(self) -> str:
        """Why it is not ready, and the one command to run next."""
        reason = (self.blocking_reason or "").partition(" Next: dartlab ")[0]
        return f"{reason if reason.endswith(('.', '!', '?')) else reason + '.'} Next: {self.next_command}"
