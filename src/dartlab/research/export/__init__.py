"""An answer as a file, with footnotes to the filings."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from dartlab.base.errors import DartLabError, UsageError
from dartlab.base.files import write_atomically
from dartlab.evidence.refs import Ref
from dartlab.research.result import AskResult

MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
_OTHER_NAMES = {"markdown": "md", "htm": "html"}
_WRITERS = {"md": "markdown", "html": "page", "xlsx": "workbook", "json": "record"}


def format_of(name: str) -> str:
    """The format that an extension or a format's name stands for."""
    name = name.lower().removeprefix(".")
    if (chosen := _OTHER_NAMES.get(name, name)) not in MEDIA_TYPES:
        raise UsageError(
            f"An export is .md, .html, .xlsx or .json, not {f'.{name}' if name else 'nameless'}."
        )
    return chosen


def check_destination(path: Path) -> None:
    format_of(path.suffix)
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}: {'it is a folder' if path.is_dir() else 'no such folder'}.")


def render(format: str, question: str, result: AskResult, refs: Sequence[Ref]) -> bytes:
    from dartlab.research.export.contents import gather

    writer = import_module(f"{__name__}.{_WRITERS[format_of(format)]}")
    content: bytes = writer.write(gather(question, result, refs))
    return content


def export(path: Path, question: str, result: AskResult, refs: Sequence[Ref]) -> None:
    check_destination(path)
    try:
        write_atomically(path, render(path.suffix, question, result, refs))
    except OSError as error:
        raise DartLabError(f"Cannot write {path}: {error.strerror}.") from None
