"""Ends the agents when DartLab is killed and so cannot.

One small process, alive while any agent is, reads a pipe that only DartLab holds. The kernel closes
that pipe however DartLab dies. A parent-death signal would not do: it exists only on Linux, reaches
only the direct child, and fires when the spawning thread ends.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from dartlab.runtime.tree import ProcessTree, end_all

# It imports nothing until it is needed, so it costs little time or memory.
_PROGRAM = "orders = open(0).read(); from dartlab.runtime.guardian import end_orphans; end_orphans(orders)"
_GRACE_SECONDS = 0.5


class _Guardian:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._roots: dict[int, tuple[int, str | None]] = {}  # the pid and the scratch folder, by mark
        self._process: subprocess.Popen[bytes] | None = None

    def watch(self, tree: ProcessTree, scratch: str | None) -> None:
        """Call before the root starts, so that no moment is unguarded, and again once its pid is known."""
        with self._lock:
            self._roots[tree.mark] = tree.root, scratch
            self._update()

    def release(self, tree: ProcessTree) -> None:
        with self._lock:
            del self._roots[tree.mark]
            self._update()

    def _update(self) -> None:
        if self._process and (not self._roots or self._process.poll() is not None):
            with self._process:
                self._process.kill()
            self._process = None
        if self._roots:
            self._process = self._process or _start()
            assert self._process.stdin
            orders = json.dumps(self._roots)
            with suppress(BrokenPipeError):  # It was killed just now, and the next update replaces it.
                self._process.stdin.write(f"{orders}\n".encode())


def _start() -> subprocess.Popen[bytes]:
    import_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path if entry)
    return subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", _PROGRAM],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={**os.environ, "PYTHONPATH": import_path},
        start_new_session=True,  # A signal to DartLab's process group must not take it along.
    )


def end_orphans(orders: str) -> None:
    """The last line of `orders` lists the trees that were alive when DartLab died."""
    trees = json.loads(orders.strip().rpartition("\n")[2])
    end_all((ProcessTree(int(mark), root) for mark, (root, _) in trees.items()), _GRACE_SECONDS)
    for _, scratch in trees.values():
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)


guardian = _Guardian()
