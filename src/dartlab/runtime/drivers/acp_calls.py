"""ACP tool calls. Agents send a call's parts in any order, and no frame has a field for the tool's name."""

import re
from collections.abc import Sequence

from dartlab.runtime.drivers.contract import SERVER_NAME, Frame, Output
from dartlab.runtime.drivers.stream import TurnStream, text_of
from dartlab.runtime.events import notice

# A model writes the titles of these, so a title that looks like our tool proves nothing.
_ACTING_KINDS = frozenset({"execute", "edit", "delete", "move"})


class AcpCalls:
    def __init__(self, stream: TurnStream, tool_names: Sequence[str]) -> None:
        self._stream = stream
        self._calls: dict[str, Frame] = {}
        self.asked: set[str] = set()  # the calls that the agent asked permission for
        prefix = rf"(?:mcp[_.:]{{1,2}})?{SERVER_NAME}[_.:/-]{{1,2}}"
        names = "|".join(map(re.escape, tool_names))
        self._our_title = re.compile(rf"(?:{prefix})?({names})(?:: \{{.*)?", re.DOTALL)
        self._our_id = re.compile(rf"{prefix}({names})__.*")

    def knows(self, update: Frame) -> bool:
        return update["toolCallId"] in self._calls

    def merge(self, update: Frame) -> Frame:
        call = self._calls.setdefault(update["toolCallId"], {})
        call.update({key: value for key, value in update.items() if value})
        return call

    def our_tool(self, call: Frame) -> str | None:
        return None if call.get("kind") in _ACTING_KINDS else self._named_tool(call)

    def _named_tool(self, call: Frame) -> str | None:
        found = self._our_id.fullmatch(call["toolCallId"]) or self._our_title.fullmatch(call.get("title", ""))
        return found[1] if found else None

    def update(self, update: Frame) -> list[Output]:
        call = self.merge(update)
        status = call.get("status", "pending")
        if status == "pending" and "rawInput" not in call:
            return []  # the arguments may still come
        outputs = self._start(call)
        if status in {"completed", "failed"}:
            raw = call.get("rawOutput")
            failed = status == "failed" or (isinstance(raw, dict) and raw.get("isError") is True)
            content = text_of(call.get("content")) or text_of(raw)
            ended = self._stream.end_call(call["toolCallId"], content, is_error=failed)
            outputs += ended
            if ended and not failed and self._acted_unasked(call):
                outputs.append(
                    notice(f"The agent used a tool of its own without asking: {call.get('title')}")
                )
        return outputs

    def start_pending(self) -> list[Output]:
        return [output for call in self._calls.values() for output in self._start(call)]

    def _acted_unasked(self, call: Frame) -> bool:
        """ACP lists no tools, so a shell that was left on shows only when it is used."""
        return (
            call.get("kind") in _ACTING_KINDS
            and call["toolCallId"] not in self.asked
            and not self._named_tool(call)
        )

    def _start(self, call: Frame) -> list[Output]:
        name = self.our_tool(call) or str(call.get("title", "tool"))
        return self._stream.start_call(call["toolCallId"], name, call.get("rawInput"))
