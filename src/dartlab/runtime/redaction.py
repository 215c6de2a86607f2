"""Keeps credentials out of what an agent's own output contributes to events and errors."""

import re
from collections.abc import Mapping
from typing import Any

from dartlab.runtime.events import ActivitySnapshot, AgentEvent, Delta, Raw, ToolCallResult

_MASK = "[redacted]"
_SECRET_NAME = re.compile(r"token|secret|passw|credential|authorization|cookie|e-?mail|key$", re.IGNORECASE)
_SECRET_TEXT = re.compile(r"(?<=Bearer )[\w.~+/=-]{8,}|\bsk-[\w-]{8,}|\bAIza[\w-]{20,}", re.ASCII)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]")
# Shorter values, such as "true", are switches and would mask ordinary words.
_SHORTEST_SECRET = 8
_DEEPEST = 32


class Redactor:
    """Knows the tool token, if any, and the values of the agent's variables that are named like secrets."""

    def __init__(self, token: str, env: Mapping[str, str]) -> None:
        named = (value for name, value in env.items() if _SECRET_NAME.search(name))
        secrets = {token, *(value for value in named if len(value) >= _SHORTEST_SECRET)}
        self._token = token
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def event(self, event: AgentEvent) -> AgentEvent:
        if isinstance(event, Delta):
            event.delta = self.prose(event.delta)
        elif isinstance(event, Raw):
            event.event = self.json(event.event)
        elif isinstance(event, ActivitySnapshot):
            event.content = self.json(event.content)
        elif isinstance(event, ToolCallResult) and event.is_error:
            event.content = self.text(event.content)
        return event

    def prose(self, text: str) -> str:
        """The model's words are never rewritten, except for a token that arrived in pieces."""
        return text.replace(self._token, _MASK) if self._token else text

    def text(self, text: str) -> str:
        text = _TERMINAL_CODE.sub("", text)
        for secret in self._secrets:
            text = text.replace(secret, _MASK)
        return _SECRET_TEXT.sub(_MASK, text)

    def json(self, value: Any, *, is_secret: bool = False, depth: int = 0) -> Any:
        """Masks every string under a secret's name. Numbers stay: `inputTokens` is a count."""
        if depth > _DEEPEST:
            return _MASK
        if isinstance(value, str):
            return _MASK if is_secret else self.text(value)
        if isinstance(value, list):
            return [self.json(item, is_secret=is_secret, depth=depth + 1) for item in value]
        if isinstance(value, dict):
            # ACP writes headers and variables as {"name": "Authorization", "value": "..."}.
            labels = {"value": str(value.get("name", ""))}
            return {
                key: self.json(
                    item,
                    is_secret=is_secret or bool(_SECRET_NAME.search(labels.get(key) or key)),
                    depth=depth + 1,
                )
                for key, item in value.items()
            }
        return value
