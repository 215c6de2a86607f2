"""The rules for starting an agent on Windows. Importable anywhere, so that they can be tested anywhere."""

import ctypes
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dartlab.base.errors import DartLabError

COMMAND_LINE_TOO_LONG = 206
_LONGEST_COMMAND_LINE = 32_766
_CREATE_SUSPENDED = 0x4
_CREATE_NEW_PROCESS_GROUP = 0x200  # keeps the console's Ctrl+C from the agent
_CREATE_NO_WINDOW = 0x8000000
CREATION_FLAGS = _CREATE_SUSPENDED | _CREATE_NEW_PROCESS_GROUP | _CREATE_NO_WINDOW

_BASIC_ACCOUNTING = 1
_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x101
# npm's shims name their target as "%dp0%\node_modules\..." and npm's own as "NAME=%~dp0\node_modules\...".
_SHIM_TARGET = re.compile(r'%~?dp0%?\\([^"%\r\n]+)"')
_NOT_THE_TARGET = {"node.exe", "npm-prefix.js"}


def real_command(executable: str) -> tuple[str, ...]:
    """What a `.cmd` shim would run. cmd.exe cuts arguments at a newline and interprets `%` and `&`."""
    shim = Path(executable)
    if shim.suffix.lower() not in {".cmd", ".bat"}:
        return (executable,)
    for relative in _SHIM_TARGET.findall(shim.read_text(encoding="utf-8", errors="replace")):
        target = shim.parent.joinpath(*relative.split("\\"))
        if target.name.lower() in _NOT_THE_TARGET or not target.is_file():
            continue
        if target.suffix.lower() == ".exe":
            return (str(target),)
        beside = shim.with_name("node.exe")
        node = str(beside) if beside.is_file() else shutil.which("node")
        if node is None:
            raise DartLabError(f"{shim} needs Node.js, which is not on PATH.")
        return (node, str(target))
    raise DartLabError(f"{shim} is a batch file, which is never run. Name the real program in the manifest.")


def command_line(argv: Sequence[str]) -> tuple[str, ...]:
    command = (*real_command(shutil.which(argv[0]) or argv[0]), *argv[1:])
    if len(subprocess.list2cmdline(command)) > _LONGEST_COMMAND_LINE:
        raise DartLabError(too_long(argv[0]))
    return command


def too_long(executable: str) -> str:
    return f"{executable} is installed, but its command line is too long. Pass long text by file or stdin."


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("user_time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("active_process_limit", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("scheduling", ctypes.c_uint32 * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("basic", _BasicLimits),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _Accounting(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 4),
        ("page_faults", ctypes.c_uint32),
        ("total_processes", ctypes.c_uint32),
        ("active_processes", ctypes.c_uint32),
        ("terminated_processes", ctypes.c_uint32),
    )


def load_kernel() -> Any:
    kernel = vars(ctypes)["WinDLL"]("kernel32")
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
    return kernel


def resume_process(pid: int) -> None:
    import psutil

    psutil.Process(pid).resume()


class Job:
    """A job object. Windows ends its members when the last handle closes, so also when DartLab is killed."""

    def __init__(self, kernel: Any, resume: Callable[[int], None] = resume_process) -> None:
        self._kernel = kernel
        self._resume = resume
        self._handle = ctypes.c_void_p(self._call("CreateJobObjectW", None, None))
        limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE))
        self._call(
            "SetInformationJobObject",
            self._handle,
            _EXTENDED_LIMITS,
            ctypes.pointer(limits),
            ctypes.sizeof(limits),
        )

    def _call(self, function: str, *arguments: object) -> int:
        if not (result := getattr(self._kernel, function)(*arguments)):
            raise OSError(f"{function} failed with Windows error {self._kernel.GetLastError()}")
        return int(result)

    def adopt(self, root: int) -> None:
        """`root` was created suspended, so it joins before it can start anything that would escape."""
        process = ctypes.c_void_p(self._call("OpenProcess", _SET_QUOTA_AND_TERMINATE, False, root))
        try:
            self._call("AssignProcessToJobObject", self._handle, process)
        finally:
            self._kernel.CloseHandle(process)
        self._resume(root)

    def is_alive(self) -> bool:
        counts = _Accounting()
        self._call(
            "QueryInformationJobObject",
            self._handle,
            _BASIC_ACCOUNTING,
            ctypes.pointer(counts),
            ctypes.sizeof(counts),
            None,
        )
        return bool(counts.active_processes)

    def kill(self) -> None:
        self._call("TerminateJobObject", self._handle, 1)

    # Windows has no gentler step, and keeps the list of members itself.
    terminate = kill
    survey = is_alive

    def close(self) -> None:
        self._kernel.CloseHandle(self._handle)
