"""One agent process and its driver: the one loop between the pipes and the protocol."""

import logging
import tempfile
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
import msgspec
from anyio.abc import TaskGroup

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.runtime.drivers.contract import Frame, Opened, OpenFailed, Output, Send, TurnEnded
from dartlab.runtime.events import ActivitySnapshot, AgentEvent, Raw, notice
from dartlab.runtime.framing import FrameReader, Noise, Oversized
from dartlab.runtime.launch import Launch, prepare
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.redaction import Redactor
from dartlab.runtime.supervisor import Child, Grace, spawn
from dartlab.runtime.tasks import Signal, background_tasks
from dartlab.runtime.tool_access import ToolAccess
from dartlab.runtime.transcript import MAX_TURN_CHARACTERS, Transcript, approval_resolved, coalesce
from dartlab.runtime.turn import TurnResult, TurnStatus, turn_limit

OPEN_SECONDS = 90.0
INTERRUPT_SECONDS = 2.0
_REASON_LINES = 12
_REASON_CHARACTERS = 2000
_TOO_LONG = f"The answer was cut off at {MAX_TURN_CHARACTERS:,} characters."

Emit = Callable[[list[AgentEvent]], None]
_log = logging.getLogger(__name__)


class OpenError(DartLabError):
    """The agent never became ready for a prompt. `cause` is as in OpenFailed."""

    def __init__(self, reason: str, cause: str = "protocol") -> None:
        super().__init__(reason)
        self.cause = cause


class _Turn:
    def __init__(self, emit: Emit) -> None:
        self.emit = emit
        self.transcript = Transcript()
        self.ended: TurnEnded | None = None
        self.cut_short: tuple[TurnStatus, str | None] | None = None  # why DartLab interrupted it


class Connection:
    opened: Opened
    child: Child
    _tasks: TaskGroup

    def __init__(self, manifest: Manifest, launch: Launch, tools: ToolAccess) -> None:
        self._manifest = manifest
        self._name = manifest.name
        self._driver = launch.driver
        self._tools = tools
        self._reader = FrameReader(manifest.max_frame_bytes, tools.token.encode())
        self._redactor = Redactor(tools.token, launch.env)
        self._changed = Signal()
        self._handshake: Opened | OpenFailed | None = None
        self._turn: _Turn | None = None
        self._fault: str | None = None
        self._is_deaf = False
        self._noise: deque[str] = deque(maxlen=_REASON_LINES)
        self._unheard: deque[AgentEvent] = deque(maxlen=32)  # diagnostics from outside any turn

    @property
    def is_usable(self) -> bool:
        return not self.child.is_stopping

    async def open(self, seconds: float = OPEN_SECONDS) -> None:
        """Wait for the end of the handshake."""
        with anyio.move_on_after(seconds):
            await self._until(lambda: self._handshake is not None)
        if self._handshake is None and not self._is_deaf:
            self.child.stop(at_once=True)
            raise OpenError(self.with_output(f"{self._name} did not finish starting in {seconds:g} seconds"))
        if self._handshake is None:
            raise OpenError(await self._cause_of_death())
        if isinstance(self._handshake, OpenFailed):
            raise OpenError(self._redactor.text(self._handshake.reason), self._handshake.cause)
        self.opened = self._handshake
        if self._manifest.lists_tools_at_start and (missing := self._missing_tools()):
            raise OpenError(missing, "grounding")

    async def turn(
        self, prompt: str, *, emit: Emit = lambda events: None, seconds: float | None = None, spent: float = 0
    ) -> TurnResult:
        """One prompt to its end. At the limit the agent is interrupted, then stopped if it ignores that.

        `spent` is the part of `seconds` that starting the agent has used up.
        """
        seconds = seconds or turn_limit()
        turn = self._turn = _Turn(emit)
        try:
            unheard, self._unheard = list(self._unheard), deque(maxlen=self._unheard.maxlen)
            self._publish(unheard)
            self._drive(lambda: self._driver.prompt(prompt))
            with anyio.move_on_after(seconds - spent) as limit:
                await self._until(lambda: bool(turn.ended or turn.cut_short))
            if limit.cancelled_caught:
                late = f"{self._name} did not finish in {seconds:g} seconds. {turn.transcript.retrying}"
                self._cut_short("incomplete", late.strip())
            with anyio.move_on_after(INTERRUPT_SECONDS):
                await self._until(lambda: turn.ended is not None)
        finally:
            self._turn = None
            if not turn.ended or not turn.ended.reusable:
                # It may still be answering, and the next turn must never hear that.
                self.child.stop(at_once=True)
            if closing := turn.transcript.close():
                emit(closing)
        return await self._result(turn)

    def interrupt(self) -> None:
        self._cut_short("cancelled", None)

    def decide(self, approval_id: str, allow: bool, why: str = "") -> None:
        if self._turn is None or approval_id not in self._turn.transcript.approvals:
            raise NotFoundError(f"No approval {approval_id!r} is waiting for a decision.")
        resolved = approval_resolved(approval_id, "allow" if allow else "deny")
        self._publish([resolved, notice(why)] if why else [resolved])
        self._drive(lambda: self._driver.decide(approval_id, allow))

    def _cut_short(self, status: TurnStatus, reason: str | None) -> None:
        if (turn := self._turn) and not turn.ended and not turn.cut_short:
            turn.cut_short = (status, reason)
            self._drive(self._driver.interrupt)
            self._changed.notify()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition() and not self._is_deaf:
            await self._changed.wait()

    async def _result(self, turn: _Turn) -> TurnResult:
        ended = turn.ended or TurnEnded("failed")
        status, error = turn.cut_short or (ended.status, ended.error)
        answer, missing = turn.transcript.answer(), None
        if not turn.ended and not turn.cut_short:
            error = await self._cause_of_death()
        elif status == "cancelled" and not turn.cut_short:
            error = f"{self._name} cancelled the turn by itself."
        elif status == "completed" and (missing := self._missing_tools()):
            status, error = "failed", missing
            self.child.stop()
        elif status == "completed" and turn.transcript.is_full:
            status, error = "incomplete", _TOO_LONG
        elif status == "completed" and not answer:
            status, error = "incomplete", f"{self._name} ended its turn without an answer."
        answer = self._redactor.prose(answer or turn.transcript.everything_written())
        error = error and self._redactor.text(error)
        notices = tuple(map(self._redactor.text, turn.transcript.notices))
        return TurnResult(status, answer, error, ended.usage, notices, missing is not None)

    def _missing_tools(self) -> str | None:
        if self.opened.tools_confirmed or self._tools.listed:
            return None
        return (
            f"DartLab's tools did not reach {self._name}, so nothing that it says comes from the filings. "
            f"Run `dartlab agent status {self._manifest.runtime_id} --refresh`."
        )

    async def _cause_of_death(self) -> str:
        await self.child.wait()
        code = self.child.returncode or 0
        if self._fault:
            return self._fault
        if self.child.died_of_the_shutdown:
            return self.with_output(f"{self._name} stopped responding")
        how = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        return self.with_output(f"{self._name} {how}")

    def with_output(self, sentence: str) -> str:
        """`sentence`, and the last thing that the agent wrote outside the protocol."""
        said = self._redactor.text(self.child.stderr_tail.strip() or "\n".join(self._noise))
        last = "\n".join([line for line in said.split("\n") if line.strip()][-_REASON_LINES:])
        return f"{sentence}: {last[-_REASON_CHARACTERS:]}" if last else f"{sentence}."

    def _on_stdout(self, chunk: bytes) -> None:
        self._drive(lambda: self._read(chunk))
        if not chunk:
            self._go_deaf()

    def _go_deaf(self) -> None:
        self._is_deaf = True
        self.child.stop()
        self._changed.notify()

    def _read(self, chunk: bytes) -> list[Output]:
        outputs: list[Output] = []
        receive = self._driver.receive
        for line in self._reader.feed(chunk):
            if isinstance(line, dict):
                outputs += receive(line)
            elif isinstance(line, Noise):
                self._noise.append(line.text)
                outputs.append(Raw({"stdout": line.text}))
            else:
                outputs += self._skip(line)
        return outputs

    def _skip(self, frame: Oversized) -> list[Output]:
        text = (
            f"{self._name} sent a frame of {frame.size:,} bytes, which was skipped: "
            f"the limit is {self._manifest.max_frame_bytes:,}."
        )
        return [notice(text), *self._driver.oversized(frame.head, frame.tail)]

    def _drive(self, step: Callable[[], list[Output]]) -> None:
        if self._is_deaf:
            return
        try:
            self._apply(coalesce(step()))
        except Exception as error:
            # The driver's state is now unknown, and going on could splice the answer.
            _log.debug("The driver failed", exc_info=True)
            self._fault = self._redactor.text(f"DartLab could not follow what {self._name} sent: {error!r}")
            self.child.stop(at_once=True)
            self._go_deaf()

    def _apply(self, outputs: list[Output]) -> None:
        events: list[AgentEvent] = []
        for output in outputs:
            if isinstance(output, AgentEvent):
                events.append(output)
            elif isinstance(output, Send):
                if output.delay:
                    self._tasks.start_soon(self._send_later, output)
                else:
                    self._send(output.frame)
            else:
                self._publish(events)
                events = []
                if not isinstance(output, TurnEnded):
                    self._handshake = self._handshake or output
                elif self._turn:
                    self._turn.ended = self._turn.ended or output
                self._changed.notify()
        self._publish(events)

    def _publish(self, events: list[AgentEvent]) -> None:
        turn = self._turn
        if turn is None or turn.ended:
            self._unheard += (event for event in events if isinstance(event, Raw | ActivitySnapshot))
            return
        if published := turn.transcript.add(events):
            turn.emit(list(map(self._redactor.event, published)))
        if turn.transcript.is_full:
            self._cut_short("incomplete", _TOO_LONG)

    def _send(self, frame: Frame) -> None:
        self.child.send(msgspec.json.encode(frame) + b"\n")

    async def _send_later(self, send: Send) -> None:
        await anyio.sleep(send.delay)
        self._send(send.frame)


@asynccontextmanager
async def start(
    manifest: Manifest,
    *,
    tools: ToolAccess,
    instructions: str,
    cwd: Path,
    resume: str | None = None,
    model: str | None = None,
) -> AsyncIterator[Connection]:
    """Spawn the agent and begin the handshake, which `Connection.open` then waits for."""
    with tempfile.TemporaryDirectory(prefix="dartlab-", ignore_cleanup_errors=True) as scratch:
        launch = prepare(
            manifest,
            tools=tools,
            instructions=instructions,
            cwd=cwd,
            scratch=Path(scratch),
            resume=resume,
            model=model,
        )
        connection = Connection(manifest, launch, tools)
        grace = Grace(manifest.eof_grace_seconds, manifest.term_grace_seconds)
        async with (
            background_tasks() as connection._tasks,
            spawn(
                launch.argv, launch.env, cwd, on_stdout=connection._on_stdout, grace=grace, scratch=scratch
            ) as connection.child,
        ):
            connection._drive(launch.driver.open)
            try:
                yield connection
            finally:
                connection.child.stop(at_once=connection._handshake is None)


@asynccontextmanager
async def connect(
    manifest: Manifest,
    *,
    tools: ToolAccess,
    instructions: str,
    cwd: Path,
    resume: str | None = None,
    model: str | None = None,
    open_seconds: float = OPEN_SECONDS,
) -> AsyncIterator[Connection]:
    """An agent that is ready for a prompt. Once the block ends, its whole process tree is gone."""
    async with start(
        manifest, tools=tools, instructions=instructions, cwd=cwd, resume=resume, model=model
    ) as connection:
        await connection.open(open_seconds)
        yield connection
