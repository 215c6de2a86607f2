"""The optional entry for `dartlab mcp` in a CLI's own config, for use outside DartLab."""

import os
import sys

from dartlab.base.home import home
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.places import read_tables
from dartlab.runtime.status import Registration

REGISTERED_NAME = "dartlab-cli"


def mcp_command() -> tuple[str, ...]:
    """The CLI's PATH may hold another DartLab or none, and not every CLI can register a variable."""
    moved = (f"--home={home()}",) if os.environ.get("DARTLAB_HOME") else ()
    return (sys.executable, "-P", "-m", "dartlab", "mcp", *moved)


def registration(manifest: Manifest) -> Registration:
    entry = read_tables(manifest.server_places).get(REGISTERED_NAME)
    if not isinstance(entry, dict):
        return "absent"
    entry = entry["transport"] if isinstance(entry.get("transport"), dict) else entry
    parts = (entry.get("command"), entry.get("args", []))
    command = tuple(word for part in parts for word in (part if isinstance(part, list) else [part]))
    return "current" if command == mcp_command() else "outdated"
