"""Finds and ends everything that one child process started, on Linux and macOS.

A process group is not enough: agents put helpers in groups and sessions of their own, and a helper
whose parent has exited is nobody's descendant. So a member is known by any mark that it inherited.
"""

import os
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import psutil
if sys.platform == "linux":
    import resource

MARK_VARIABLE = "DARTLAB_PROCESS_TREE"
# Linux has not enforced this limit since 2.4, and it is inherited even through `env -i setsid`.
_RLIMIT_LOCKS = 10
_KILL_SECONDS = 2.0
POLL_SECONDS = 0.005


class ProcessTree:
    def __init__(self, mark: int, root: int = 0) -> None:
        self.mark = mark
        self.root = root  # leads its own session; 0 until it has started
        self._known: set[psutil.Process] = set()
        self._strangers: set[int] = set()  # pids that are not worth a close look

    @classmethod
    def new(cls) -> Self:
        tree = cls(mark=int.from_bytes(os.urandom(7)))
        if sys.platform == "linux":
            # Should a member be given one of these pids later, its limit still gives it away.
            with suppress(OSError):
                tree._strangers = set(map(int, filter(str.isdigit, os.listdir("/proc"))))  # noqa: PTH208
        return tree

    def adopt(self, root: int) -> None:
        self.root = root
        if sys.platform == "linux":
            with suppress(OSError):
                resource.prlimit(root, _RLIMIT_LOCKS, (self.mark, resource.RLIM_INFINITY))

    def survey(self) -> bool:
        """Remember the present members, who may be out of reach later. True if there are any."""
        import psutil

        children: dict[int, list[psutil.Process]] = {}
        found: list[psutil.Process] = []
        pids = set(psutil.pids())
        for pid in pids:
            is_marked = self._has_kernel_mark(pid)
            if not is_marked and pid in self._strangers:
                continue
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if is_marked or process in self._known or self._has_variable(process):
                    found.append(process)
                else:
                    children.setdefault(process.ppid(), []).append(process)
        for process in found:
            found += children.pop(process.pid, ())
        self._known = set(found)
        self._strangers = pids - {process.pid for process in found}
        return self.is_alive()

    def _has_kernel_mark(self, pid: int) -> bool:
        with suppress(OSError):
            if self.root and os.getsid(pid) == self.root:
                return True
            if sys.platform == "linux":
                return resource.prlimit(pid, _RLIMIT_LOCKS)[0] == self.mark
        return False

    def _has_variable(self, process: "psutil.Process") -> bool:
        import psutil

        try:
            return process.environ().get(MARK_VARIABLE) == str(self.mark)
        except (psutil.Error, OSError):
            return False

    def is_alive(self) -> bool:
        """Whether any member seen by the last survey still runs."""
        return any(map(_runs, self._known))

    def terminate(self) -> None:
        self._send(signal.SIGTERM)

    def kill(self) -> None:
        """Blocks for a few milliseconds. Looks again after each round, since members may be forking."""
        deadline = time.monotonic() + _KILL_SECONDS
        while self.survey() and time.monotonic() < deadline:
            self._send(signal.SIGKILL)
            while self.is_alive() and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)

    def _send(self, number: int) -> None:
        import psutil

        for process in self._known:
            with suppress(psutil.Error):
                process.send_signal(number)


def _runs(process: "psutil.Process") -> bool:
    import psutil

    try:
        # A zombie with threads left has only lost its main thread, and still holds its files.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False


def end_all(trees: Iterable[ProcessTree], grace_seconds: float) -> None:
    remaining = [tree for tree in trees if tree.survey()]
    for tree in remaining:
        tree.terminate()
    deadline = time.monotonic() + grace_seconds
    while any(tree.is_alive() for tree in remaining) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    for tree in remaining:
        tree.kill()
