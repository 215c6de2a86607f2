"""Writes docs/cli.md from the commands' own help."""

import typer

from dartlab.cli.main import app
from tests.support.needs import CHECKOUT

PAGE = CHECKOUT / "docs/cli.md"
OPENING = """\
# Command reference

Results go to stdout and progress to stderr. Exit codes: 0 done, 1 failed, 2 malformed, 130 interrupted.
`dartlab --install-completion` sets up completion for your shell.

| Variable | Effect |
|---|---|
| `DARTLAB_HOME` | Moves everything that DartLab stores |
| `DARTLAB_OFFLINE=1` | Uses stored data only |
| `DARTLAB_AGENT_TURN_TIMEOUT_SECONDS` | The limit of a turn, 30 to 900. Default: 300 |
"""


def _sections(command, path):
    if hasattr(command, "commands"):
        for name, child in command.commands.items():
            yield from _sections(child, f"{path} {name}")
        return
    context = command.context_class(command, info_name=path, terminal_width=100)
    yield f"\n## {path}\n\n{' '.join(command.help.split())}\n"
    records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
    if rows := [f"| `{name}` | {' '.join(text.split())} |" for name, text in _escaped(records)]:
        yield "\n".join(["", "| Argument | Meaning |", "|---|---|", *rows, ""])


def _escaped(records):
    return ([part.replace("|", "\\|") for part in record] for record in records)


def reference():
    return OPENING + "".join(_sections(typer.main.get_command(app), "dartlab"))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
