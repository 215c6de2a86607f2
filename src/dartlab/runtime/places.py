"""Reading an agent CLI's own settings, never writing them.

A place is a file (`${CODEX_HOME:-~/.codex}/auth.json`) or a variable (`$GEMINI_API_KEY`).
`#key` after either picks one top-level key out of its JSON or TOML.
"""

import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

_FOLDER_VARIABLE = re.compile(r"\$\{(\w+):-([^}]*)\}")
_STRING = r'("(?:\\.|[^"\\])*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")


def parse_jsonc(text: str) -> Any:
    """The CLIs allow comments and trailing commas in their JSON."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        return msgspec.json.decode(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))


def read_place(place: str) -> Any:
    """None where nothing is set. A broken file counts as that: its CLI will say what is wrong with it."""
    source, _, key = place.partition("#")
    try:
        if re.fullmatch(r"\$\w+", source):
            text = os.environ.get(source[1:], "")
        else:
            path = _FOLDER_VARIABLE.sub(lambda found: os.environ.get(found[1]) or found[2], source)
            text = Path(path).expanduser().read_text(encoding="utf-8-sig")
        if not key:
            return text or None
        document = tomllib.loads(text) if source.endswith(".toml") else parse_jsonc(text)
    except (OSError, RuntimeError, ValueError, msgspec.DecodeError):
        return None
    return document.get(key) if isinstance(document, dict) else None


def read_tables(places: Iterable[str]) -> dict[str, Any]:
    """The entries of all these places together; a later place wins."""
    tables = (read_place(place) for place in places)
    return {name: entry for table in tables if isinstance(table, dict) for name, entry in table.items()}
