"""A run while it happens: one line for each tool call on stderr, and the text as it is written.

A terminal shows the text in a preview that the checked answer replaces. A pipe gets it live, after a short
wait in case a tool call proves it to be commentary. A file gets only the final answer.
"""

import json
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from dartlab.cli.output import console, printable, progress
from dartlab.research import demo
from dartlab.research.live_text import LiveText
from dartlab.runtime import events

if TYPE_CHECKING:
    from rich.live import Live

_COMMENTARY_SECONDS = 0.8
_MAX_LINE = 110


class LiveView:
    def __init__(self, *, show_text: bool) -> None:
        self.streamed = ""  # the text that has gone to stdout
        self.notices: list[str] = []
        self._text = LiveText()
        self._held_since: float | None = None
        self._calls: dict[str, tuple[str, list[str]]] = {}
        self._billing = ""
        self._is_piped = show_text and not sys.stdout.isatty() and not _goes_to_a_file()
        self._preview: Live | None = None
        if show_text and sys.stdout.isatty() and sys.stderr.isatty():
            from rich import live

            self._preview = live.Live(console=console(stderr=True), transient=True, redirect_stdout=False)

    def __enter__(self) -> Self:
        if self._preview:
            self._preview.start()
            self._draw(self._preview)
        return self

    def __exit__(self, *_: object) -> None:
        if self._preview:
            self._preview.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.__exit__()
        yield
        self.__enter__()

    def show(self, batch: list[events.AgentEvent]) -> None:
        self._text.follow(batch)
        for event in batch:
            if line := self._line(event):
                self._held_since = None
                progress(" ".join(line.split()))
        if self._preview and batch:
            self._draw(self._preview)
        elif self._is_piped and self._text.is_holding:
            self._held_since = self._held_since or time.monotonic()
            if time.monotonic() - self._held_since >= _COMMENTARY_SECONDS:
                self.streamed += (chunk := self._text.take())
                print(printable(chunk), end="", flush=True)

    def _draw(self, preview: "Live") -> None:
        from rich.spinner import Spinner
        from rich.text import Text

        screen = preview.console
        tail = Text(printable(self._text.held()[-screen.width * screen.height :]), style="dim")
        lines = tail.wrap(screen, screen.width)[-max(screen.height - 4, 1) :]
        preview.update(Text("\n").join(lines) if tail else Spinner("dots", Text("Working", style="dim")))

    def _line(self, event: events.AgentEvent) -> str:
        match event:
            case events.ToolCallStart():
                self._calls[event.tool_call_id] = event.tool_call_name, []
            case events.ToolCallArgs() if event.tool_call_id in self._calls:
                self._calls[event.tool_call_id][1].append(event.delta)
            case events.ToolCallEnd() if event.tool_call_id in self._calls:
                name, parts = self._calls.pop(event.tool_call_id)
                return f"> {name} {_gist(''.join(parts))}"[:_MAX_LINE]
            case events.ToolCallResult(is_error=True):
                return f"! {event.content}"[:_MAX_LINE]
            case events.ActivitySnapshot(activity_type="notice"):
                self.notices.append(event.content["text"])
                return f"* {event.content['text']}"
            case events.ActivitySnapshot() if event.content.get("state") != "done":
                return f"* {event.content['text']}"
            case events.StateSnapshot(snapshot={"runtimeId": demo.RUNTIME_ID}):
                pass  # nobody is billed
            case events.StateSnapshot(snapshot=state) if state.get("billing", "") != self._billing:
                self._billing = state.get("billing", "")
                model = f" ({state['model']})" if state.get("model") else ""
                return f"* {state['runtimeId']}{model}, billed to {self._billing}" if self._billing else ""
        return ""


def _goes_to_a_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return True


def _gist(arguments: str) -> str:
    """The values without their keys: `Company.panel 005930 IS 2023`."""

    def values(node: Any) -> Iterator[str]:
        if isinstance(node, dict | list):
            for item in node.values() if isinstance(node, dict) else node:
                yield from values(item)
        else:
            yield str(node)

    try:
        return " ".join(values(json.loads(arguments)))
    except (ValueError, RecursionError):
        return arguments
