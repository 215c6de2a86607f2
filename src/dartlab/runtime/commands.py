"""Runs a short command to its end: a version or login probe, or a step of a plan."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import anyio
import msgspec

from dartlab.runtime.supervisor import Grace, spawn

_KEPT_BYTES = 1024 * 1024
_LINE_END = re.compile(rb"[\r\n]")


class CommandResult(msgspec.Struct, frozen=True):
    returncode: int | None  # None: it was stopped at the time limit
    stdout: str
    stderr: str


class _Capture:
    """Keeps the end of one stream, and reports its lines as they are completed."""

    def __init__(self, on_line: Callable[[str], None] | None) -> None:
        self._on_line = on_line
        self._kept = bytearray()
        self._partial = b""

    def feed(self, chunk: bytes) -> None:
        self._kept += chunk
        del self._kept[:-_KEPT_BYTES]
        if self._on_line:
            *lines, self._partial = _LINE_END.split(self._partial[-_KEPT_BYTES:] + (chunk or b"\n"))
            for line in filter(bytes.strip, lines):
                self._on_line(line.decode(errors="replace"))

    def text(self) -> str:
        return self._kept.decode(errors="replace")


async def run_command(
    argv: Sequence[str],
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    *,
    seconds: float = 30,
    on_line: Callable[[str], None] | None = None,
) -> CommandResult:
    """It has no input and no terminal, so it cannot wait on a prompt. Nothing it starts outlives it."""
    stdout, stderr = _Capture(on_line), _Capture(on_line)
    async with spawn(
        argv, env, cwd, on_stdout=stdout.feed, on_stderr=stderr.feed, grace=Grace(after_eof=0)
    ) as child:
        child.close_input()
        with anyio.move_on_after(seconds):
            await child.wait()
        returncode = child.returncode
    return CommandResult(returncode, stdout.text(), stderr.text())
