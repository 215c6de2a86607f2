"""What the runtime needs to know about the MCP server that it hands to an agent."""

from contextlib import AbstractContextManager
from typing import Protocol


class ToolAccess(Protocol):
    """One agent process's way in to the tools."""

    @property
    def url(self) -> str:
        """Streamable HTTP on loopback. It accepts connections at once, and answers when it has started."""

    @property
    def token(self) -> str:
        """The bearer token. It must stay out of argv, logs and events."""

    @property
    def tool_names(self) -> tuple[str, ...]:
        """Exactly the tools that the agent may have, without any prefix."""

    @property
    def bridge_argv(self) -> tuple[str, ...]:
        """A stdio MCP server that forwards to `url`, for agents that cannot use HTTP."""

    @property
    def bridge_env(self) -> dict[str, str]: ...

    @property
    def listed(self) -> bool:
        """Whether a client with this token has listed the tools or called one."""


class ToolHost(Protocol):
    def attach(self, session_id: str) -> AbstractContextManager[ToolAccess]:
        """Issue a token that is good until the block ends."""
