"""python -m tests.benchmarks [NAME...]: measure DartLab beside its peers. Linux only."""

import argparse
import dataclasses
import fcntl
import importlib
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import Bench, Row
from tests.benchmarks.peers import install_peers
from tests.support.needs import CHECKOUT

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--peers", type=Path, help="the folder of the peers' environment")
    parser.add_argument("--python", default="3.12", help="the Python 3.12 to install the peers on")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(unknown)}. There are: {', '.join(NAMES)}")
    if options.inside:
        return measure(options.names[0], options.inside, options.peers)

    peers = install_peers(options.peers, options.python)
    print("| Measure | Ours | Peer | Ratio | Target | |\n|---|---|---|---|---|---|", flush=True)
    outcomes = [run_isolated(name, peers) for name in options.names or NAMES]
    return 0 if all(outcomes) else 1


def run_isolated(name, peers):
    """Print the benchmark's rows, and say whether it ran to its end and met every target."""
    unshare = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-rn"]
    with tempfile.TemporaryDirectory(prefix="dartlab-bench-") as folder:
        scratch = Path(folder)
        (scratch / "rows.jsonl").touch()
        done = subprocess.run(
            [*unshare, sys.executable, "-m", "tests.benchmarks", name, "--inside", scratch, "--peers", peers],
            env=Bench(scratch, peers).ours.env | {"PATH": os.environ["PATH"]},
            cwd=CHECKOUT,
            stdout=sys.stderr,
        )
        rows = [Row(**json.loads(line)) for line in (scratch / "rows.jsonl").read_text().splitlines()]
    for row in rows:
        print(written(row), flush=True)
    if done.returncode:
        print(f"| {name} | | | | | FAILED to run |", flush=True)
    return done.returncode == 0 and all(row.met is not False for row in rows)


def measure(name, scratch, peers):
    with socket.socket() as control:  # a new network namespace starts with its loopback down
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    module = importlib.import_module(f"tests.benchmarks.bench_{name}")
    with (scratch / "rows.jsonl").open("w", buffering=1) as rows:
        for row in module.measure(Bench(scratch, peers)):
            print(json.dumps(dataclasses.asdict(row)), file=rows)
    return 0


def written(row):
    def amount(value):
        return f"{value:,.0f} {row.unit}" if value >= 100 else f"{value:.3g} {row.unit}"

    cells = [
        row.name,
        amount(row.ours),
        "" if row.peer is None else f"{amount(row.peer)} ({row.peer_name})",
        "" if row.peer is None else f"{row.ratio:.3g}",
        row.target,
        {True: "met", False: "MISSED", None: ""}[row.met],
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    sys.exit(main())
