"""What a benchmark is written with.

A `bench_NAME.py` has `measure(bench)`, which yields a `Row` for each target. The runner calls it in a new
process with a loopback-only network, a throwaway HOME and DARTLAB_HOME, and no other environment.
"""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

PEER = "dartlab 0.12.0"
SDK = "claude-agent-sdk"


@dataclass(frozen=True)
class Row:
    """One measurement. `at_most` and `at_least` bound ours / peer; `under` bounds ours, in `unit`."""

    name: str
    ours: float
    unit: str
    peer: float | None = None
    peer_name: str = PEER
    at_most: float | None = None
    at_least: float | None = None
    under: float | None = None

    @property
    def ratio(self):
        return None if self.peer is None else self.ours / self.peer

    @property
    def target(self):
        if self.under is not None:
            return f"< {self.under:g} {self.unit}"
        if self.at_most is not None:
            return f"<= {self.at_most:g}x"
        return "" if self.at_least is None else f">= {self.at_least:g}x"

    @property
    def met(self):
        """None for a row that has no target."""
        if self.under is not None:
            return self.ours < self.under
        if self.at_most is not None:
            return self.ratio <= self.at_most
        return None if self.at_least is None else self.ratio >= self.at_least


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_megabytes: float
    stdout: str


class Product:
    """Ours or a peer: a Python environment, and a HOME that is thrown away."""

    def __init__(self, python, home, **env):
        home.mkdir(parents=True, exist_ok=True)
        self.python = Path(python)
        self.home = home
        self.env = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8", **env}

    def command(self, *arguments, env=None):
        """Run its `dartlab` command."""
        return self.run(self.python.with_name("dartlab"), *arguments, env=env)

    def script(self, code, *arguments, env=None):
        """Run Python code in its environment, and return the JSON on the last line that it prints."""
        done = self.run(self.python, "-P", "-c", textwrap.dedent(code), *arguments, env=env)
        return json.loads(done.stdout.splitlines()[-1])

    def run(self, *argv, env=None):
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            started = time.perf_counter()
            child = self.start(*argv, env=env, stdout=stdout, stderr=stderr)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - started
            child.returncode = os.waitstatus_to_exitcode(status)
            stdout.seek(0)
            stderr.seek(0)
            if child.returncode:
                raise RuntimeError(f"{argv[0]} exited with {child.returncode}:\n{stderr.read().decode()}")
            return Finished(seconds, usage.ru_maxrss / 1024, stdout.read().decode())

    def start(self, *argv, env=None, **options):
        """A process that the caller must end."""
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            raise RuntimeError("Products run only without a network. Use: python -m tests.benchmarks")
        return subprocess.Popen(
            list(map(str, argv)),
            env={**self.env, **(env or {})},
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            **options,
        )


class Bench:
    def __init__(self, scratch, peers):
        self.scratch = scratch
        # The same DARTLAB_HOME as the benchmark's own process, so data imported there is here too.
        self.ours = Product(
            sys.executable, scratch / "home", DARTLAB_HOME=str(scratch / "dartlab"), DARTLAB_OFFLINE="1"
        )
        self.peer = Product(peers / "bin" / "python", scratch / "peer-home")


def median_of(sample, repeat=7, warm_up=1):
    """The median of what `sample()` returns."""
    return medians_of(sample, repeat=repeat, warm_up=warm_up)[0]


def medians_of(*samples, repeat=7, warm_up=1):
    """The median of each sample. They take turns, so that a change in the machine's load hits all alike."""
    rounds = [[sample() for sample in samples] for _ in range(warm_up + repeat)]
    return [statistics.median(values) for values in zip(*rounds[warm_up:], strict=True)]


def milliseconds(action, repeat=21, warm_up=1):
    """The median wall time of `action()` in this process."""

    def sample():
        started = time.perf_counter()
        action()
        return (time.perf_counter() - started) * 1000

    return median_of(sample, repeat, warm_up)
