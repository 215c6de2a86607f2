"""The `dartlab` command. Command modules import what they need when they run, to keep `--help` quick."""

import gc
import io
import sqlite3
import sys
from typing import Annotated

import typer

from dartlab.base.errors import DartLabError, UsageError
from dartlab.cli import agent, analyse, ask, audit, data, demo, notes, serve, show, tools, verify
from dartlab.cli.output import progress

app = typer.Typer(
    help="Ask your own agent CLI about Korean and US listed companies. Every figure is checked "
    "against the filings. Start with: dartlab demo",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (demo, ask, verify, show, analyse, serve, agent, data, notes, audit, tools):
    app.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from dartlab import __version__

        print(f"dartlab {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Imports leave little garbage, yet collecting after them would take a fifth of a short command's time.
    gc.set_threshold(50_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a cp949 console has no ✓
    try:
        app(prog_name="dartlab")
    except DartLabError as error:
        progress(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except (OSError, sqlite3.OperationalError) as error:  # a full disk, a home that cannot be written
        progress(f"Error: {error}")
        sys.exit(1)
    finally:
        gc.freeze()
