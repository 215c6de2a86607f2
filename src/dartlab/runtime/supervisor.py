"""Owns one child process, its pipes and everything that it starts."""

import asyncio
import errno
import os
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import anyio
import anyio.to_thread
from anyio.abc import ByteReceiveStream, Process
from anyio.lowlevel import checkpoint

from dartlab.base.errors import DartLabError
from dartlab.runtime.guardian import guardian
from dartlab.runtime.tasks import Signal, background_tasks
from dartlab.runtime.tree import MARK_VARIABLE, POLL_SECONDS, ProcessTree

ON_WINDOWS = os.name == "nt"
STDERR_TAIL_BYTES = 256 * 1024
_READ_BYTES = 256 * 1024
_UNREAD_INPUT_BYTES = 16 * 1024 * 1024
_DRAIN_SECONDS = 1.0
_OUR_SIGNALS = {("terminate", -15), ("kill", -9)}  # each step's, as a return code
_PIPE_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)

_Result = TypeVar("_Result")
StoppedBy = Literal["itself", "eof", "terminate", "kill"]


class Grace(NamedTuple):
    """Seconds that a child gets to exit after each step of a shutdown."""

    after_eof: float = 1.0
    after_terminate: float = 1.0


class SpawnError(DartLabError):
    """The process never started."""


class Tree(Protocol):
    def adopt(self, root: int) -> None: ...
    def survey(self) -> bool: ...
    def is_alive(self) -> bool: ...
    def terminate(self) -> None: ...
    def kill(self) -> None: ...


class Child:
    def __init__(self, process: Process, tree: Tree, grace: Grace) -> None:
        self.pid = process.pid
        self.grace = grace
        self.stopped_by: StoppedBy = "itself"
        self.is_swept = False
        self._process = process
        self._tree = tree
        self._stderr = bytearray()
        self._input = bytearray()
        self._input_closed = False
        self._input_changed = Signal()
        self._stop_wanted = anyio.Event()
        self._ended = anyio.Event()

    @property
    def returncode(self) -> int | None:
        return self._process.returncode

    @property
    def is_stopping(self) -> bool:
        return self._stop_wanted.is_set() or self.returncode is not None

    @property
    def died_of_the_shutdown(self) -> bool:
        """On a busy machine, the news that it died of another signal can come after the shutdown began."""
        return (self.stopped_by, self.returncode) in _OUR_SIGNALS

    @property
    def stderr_tail(self) -> str:
        return self._stderr.decode(errors="replace")

    def send(self, data: bytes) -> None:
        """Never waits. A child that leaves too much unread is stopped."""
        if len(self._input) > _UNREAD_INPUT_BYTES:
            self.stop(at_once=True)
        elif not self._input_closed:
            self._input += data
            self._input_changed.notify()

    def close_input(self) -> None:
        self._input_closed = True
        self._input_changed.notify()

    def stop(self, *, at_once: bool = False) -> None:
        """Begin the shutdown. `at_once` skips the wait after EOF, which a busy agent would work through."""
        if at_once:
            self.grace = self.grace._replace(after_eof=0)
        self._stop_wanted.set()

    async def wait(self) -> None:
        """Returns when the whole tree is gone and all of its output has been passed on."""
        await self._ended.wait()

    async def _run(
        self, on_stdout: Callable[[bytes], None], on_stderr: Callable[[bytes], None] | None
    ) -> None:
        def keep_stderr(chunk: bytes) -> None:
            self._stderr += chunk
            del self._stderr[:-STDERR_TAIL_BYTES]
            if on_stderr:
                on_stderr(chunk)

        # Shielded, so that the pipes are still drained while a cancelled owner waits for the shutdown.
        try:
            with anyio.CancelScope(shield=True):
                async with background_tasks() as helpers:
                    helpers.start_soon(self._write)
                    helpers.start_soon(self._stop_on_exit)
                    async with anyio.create_task_group() as readers:
                        readers.start_soon(_pump, self._process.stdout, on_stdout)
                        readers.start_soon(_pump, self._process.stderr, keep_stderr)
                        await self._stop_wanted.wait()
                        await self._shut_down()
                        # Something that we may not signal could still hold the pipes open.
                        readers.cancel_scope.deadline = anyio.current_time() + _DRAIN_SECONDS
        finally:
            self._ended.set()

    async def _write(self) -> None:
        assert self._process.stdin
        with suppress(*_PIPE_GONE):
            while self._input or not self._input_closed:
                if self._input:
                    data, self._input = bytes(self._input), bytearray()
                    await self._process.stdin.send(data)
                else:
                    await self._input_changed.wait()
            await self._process.stdin.aclose()
        self._input_closed = True

    async def _stop_on_exit(self) -> None:
        await self._process.wait()
        self.stop()

    async def _shut_down(self) -> None:
        if self.returncode is None:
            self.stopped_by = "eof"
            # Descendants that carry no mark can only be found while their parents live.
            await _in_thread(self._tree.survey)
            self.close_input()
            with anyio.move_on_after(self.grace.after_eof):
                await self._process.wait()
        # Even after a clean exit: an agent's MCP server can outlive it.
        if self.returncode is None:
            self.stopped_by = "terminate"
        if await _in_thread(self._tree.survey):
            self._tree.terminate()
            with anyio.move_on_after(self.grace.after_terminate) as patience:
                while self._tree.is_alive():  # noqa: ASYNC110 (only a parent can wait for a process)
                    await anyio.sleep(POLL_SECONDS)
            if patience.cancelled_caught and self.returncode is None:
                self.stopped_by = "kill"
            await _in_thread(self._tree.kill)
        self.is_swept = True
        with anyio.move_on_after(_DRAIN_SECONDS):
            await self._process.wait()


async def _in_thread(work: Callable[[], _Result]) -> _Result:
    # A limiter of its own, so that a shutdown never queues behind slow tools in the shared one.
    return await anyio.to_thread.run_sync(work, limiter=anyio.CapacityLimiter(1))


async def _pump(stream: ByteReceiveStream | None, deliver: Callable[[bytes], None]) -> None:
    assert stream
    while True:
        try:
            chunk = await stream.receive(_READ_BYTES)
        except (anyio.EndOfStream, *_PIPE_GONE):
            deliver(b"")
            return
        deliver(chunk)
        await checkpoint()


@contextmanager
def _posix_tree(scratch: str | None) -> Iterator[ProcessTree]:
    tree = ProcessTree.new()
    try:
        guardian.watch(tree, scratch)
        yield tree
    finally:
        guardian.release(tree)


def check_event_loop() -> None:
    if ON_WINDOWS and isinstance(asyncio.get_running_loop(), asyncio.SelectorEventLoop):
        raise SpawnError(
            "This event loop cannot start an agent: on Windows only the proactor loop runs subprocesses. "
            "Use `dartlab serve`, or run uvicorn without --reload and --workers."
        )


def explain_spawn_failure(executable: str, error: OSError | ValueError, cwd: Path | None) -> SpawnError:
    from dartlab.runtime import windows

    # Python reports Windows error 206 as FileNotFoundError.
    if getattr(error, "winerror", None) == windows.COMMAND_LINE_TOO_LONG or (
        isinstance(error, OSError) and error.errno == errno.E2BIG
    ):
        return SpawnError(windows.too_long(executable))
    if isinstance(error, FileNotFoundError) and (cwd is None or cwd.is_dir()):
        return SpawnError(f"{executable} is not installed, or its interpreter is missing.")
    return SpawnError(f"Cannot start {executable}: {error}")


async def _start(
    argv: Sequence[str], env: Mapping[str, str], cwd: Path | None, scratch: str | None, cleanup: ExitStack
) -> tuple[Process, Tree]:
    tree: Tree
    options: dict[str, Any]
    if ON_WINDOWS:
        from dartlab.runtime import windows

        argv = windows.command_line(argv)
        tree = cleanup.enter_context(closing(windows.Job(windows.load_kernel())))
        options = {"env": env, "creationflags": windows.CREATION_FLAGS}
    else:
        tree = cleanup.enter_context(_posix_tree(scratch))
        # In a session of its own it has no terminal, so Ctrl+C reaches DartLab alone.
        options = {"env": {**env, MARK_VARIABLE: str(tree.mark)}, "start_new_session": True}
    process = await anyio.open_process(list(argv), cwd=cwd, **options)
    try:
        tree.adopt(process.pid)
    except OSError:
        process.kill()
        await process.aclose()
        raise
    if isinstance(tree, ProcessTree):
        guardian.watch(tree, scratch)
    return process, tree


@asynccontextmanager
async def spawn(
    argv: Sequence[str],
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    *,
    on_stdout: Callable[[bytes], None],
    on_stderr: Callable[[bytes], None] | None = None,
    grace: Grace = Grace(),  # noqa: B008 (immutable)
    scratch: str | None = None,
) -> AsyncIterator[Child]:
    """Run `argv` with no shell. Once the block ends, the whole tree is gone.

    The callbacks get each chunk as it is read, and an empty one at the end of the stream.
    The folder `scratch` is removed if DartLab is killed, since its owner then cannot do that.
    """
    with ExitStack() as cleanup:
        try:
            with anyio.CancelScope(shield=True):
                process, tree = await _start(argv, os.environ if env is None else env, cwd, scratch, cleanup)
        except (OSError, ValueError) as error:
            raise explain_spawn_failure(argv[0], error, cwd) from error
        child = Child(process, tree, grace)
        try:
            async with background_tasks() as tasks:
                tasks.start_soon(child._run, on_stdout, on_stderr)
                try:
                    yield child
                finally:
                    child.stop()
                    with anyio.CancelScope(shield=True):
                        await child.wait()
        finally:
            if not child.is_swept:  # A callback raised, or the event loop is being torn down.
                tree.kill()
            with anyio.move_on_after(_DRAIN_SECONDS, shield=True):
                await process.aclose()
