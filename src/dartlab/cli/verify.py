"""`dartlab verify`: any text's figures against the stored filings."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dartlab.base.errors import UsageError
from dartlab.cli.output import JsonFlag, console, print_json, printable, progress

if TYPE_CHECKING:
    from dartlab.library.verification import Verification

commands = typer.Typer()

_MAX_BYTES = 32 * 1024 * 1024
_MARKS = {"supported": ("✓", "green"), "contradicted": ("✗", "bold red"), "unsupported": ("?", "bold yellow")}


@commands.command()
def verify(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Text, Markdown or an answer exported as JSON; - for stdin.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Check every figure in a text against the stored filings. Exits 1 when it is unverified."""
    from dartlab.library import verification

    text = _read(file)
    checked: Verification
    if file.lower().endswith(".json") or (text.lstrip().startswith("{") and text.rstrip().endswith("}")):
        from dartlab.research.export.record import recheck

        text, checked = recheck(text)
    else:
        checked = verification.verify(text)
    if as_json:
        print_json(checked)
    else:
        _show(text, checked)
    progress(f"verify: {'ok' if checked.status == 'verified' else 'unverified'}")
    raise typer.Exit(0 if checked.status == "verified" else 1)


def _read(file: str) -> str:
    name = "Standard input" if file == "-" else file
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            content = stream.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise UsageError(f"{name} is over {_MAX_BYTES >> 20} MB.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(
            f"{name} is not UTF-8 text. Save it as UTF-8, or paste it into `dartlab verify -`."
        ) from None


def _show(text: str, checked: "Verification") -> None:
    from rich.text import Text

    judged = [figure for figure in checked.figures if figure.verdict != "exempt"]
    marked, done = Text(), 0
    for figure in judged:
        mark, style = _MARKS[figure.verdict]
        marked.append(printable(text[done : figure.start]))
        marked.append(printable(text[max(figure.start, done) : figure.end]), style=f"{style} underline")
        marked.append(f"[{mark}]", style=style)
        done = max(done, figure.end)
    out = console()
    if checked.figures:
        out.print(marked.append(printable(text[done:].rstrip())), "", sep="\n", soft_wrap=True)
    for figure in sorted(judged, key=lambda figure: figure.verdict != "supported"):
        mark, style = _MARKS[figure.verdict]
        line = Text.assemble(
            (f"{mark} {printable(figure.text)}", style), printable(f": {figure.verdict}. {figure.reason}")
        )
        out.print(line, soft_wrap=True)
    for reason in checked.reasons:
        progress(f"- {reason}")
    if counts := Counter(figure.verdict for figure in checked.figures):
        progress("Figures: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    if (restated := getattr(checked, "restated", None)) is not None:
        progress(f"Restated since the export: {', '.join(figure.text for figure in restated) or 'none'}")
