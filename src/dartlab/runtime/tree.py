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
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

MARK_VARIABLE = "DARTLAB_PROCESS_TREE"
# Linux has not enforced this limit since 2.4, and it is inherited even through `env -i setsid`.
_RLIMIT_LOCKS = 10
_KILL_SECONDS = 2.0
_CLOCK_SLACK_SECONDS = 2.0
POLL_SECONDS = 0.005


class ProcessTree:
    def __init__(self, mark: int, root: int = 0) -> None:
        self.mark = mark
        self.root = root  # leads its own session; 0 until it has started
        self._known: set[psutil.Process] = set()
        # A shutdown surveys several times within moments, too soon for a pid to be used again.
        self._strangers: set[int] = set()

    def adopt(self, root: int) -> None:
        self.root = root
        if sys.platform == "linux":
            import resource

            with suppress(OSError):
                resource.prlimit(root, _RLIMIT_LOCKS, (self.mark, resource.RLIM_INFINITY))

    def survey(self) -> bool:
        """Remember the present members, who may be out of reach later. True if there are any."""
        import psutil

        # DartLab and its guardian are both older than any member, which rules most processes out cheaply.
        oldest = psutil.Process().create_time() - _CLOCK_SLACK_SECONDS
        children: dict[int, list[psutil.Process]] = {}
        found: list[psutil.Process] = []
        pids = set(psutil.pids())
        for pid in pids - self._strangers:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.create_time() < oldest:
                    continue
                if process in self._known or self._is_marked(process):
                    found.append(process)
                else:
                    children.setdefault(process.ppid(), []).append(process)
        for process in found:
            found += children.pop(process.pid, ())
        self._known = set(found)
        self._strangers = pids - {process.pid for process in found}
        return self.is_alive()

    def _is_marked(self, process: "psutil.Process") -> bool:
        import psutil

        try:
            if self.root and os.getsid(process.pid) == self.root:
                return True
            if sys.platform == "linux" and process.rlimit(_RLIMIT_LOCKS)[0] == self.mark:
                return True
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
