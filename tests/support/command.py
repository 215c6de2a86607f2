"""Running `dartlab` as a user does."""

import json
import os
import subprocess
import sys

DARTLAB = (sys.executable, "-m", "dartlab")


def dartlab(*arguments, env=None, input="", timeout=120):
    return subprocess.run(
        [*DARTLAB, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


def dartlab_json(*arguments, **options):
    done = dartlab(*arguments, "--json", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)
