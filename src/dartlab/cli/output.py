"""Results go to stdout and progress to stderr."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

# Escape sequences in a model's or a filing's text could redraw the terminal, badge included.
_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\n"), ord("\t")})


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def print_json(result: object) -> None:
    """Always UTF-8, whatever the console's encoding."""
    import msgspec

    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(result)) + b"\n")
    sys.stdout.buffer.flush()


def say(text: str) -> None:
    print(printable(text), flush=True)


def progress(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def console(*, stderr: bool = False) -> "Console":
    """Markup is off, so `[v3]` and other text stays text. A pipe gets lines that are never folded."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 400
    return Console(file=stream, markup=False, emoji=False, highlight=False, width=width)
