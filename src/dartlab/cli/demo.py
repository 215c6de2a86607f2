"""`dartlab demo`."""

import typer

from dartlab.base.errors import DartLabError
from dartlab.cli.output import JsonFlag, print_json, say

commands = typer.Typer()

_OPENING = """\
DartLab demo. The agent is scripted and the companies are invented: no model, network or key is used.
The supervisor, the MCP server and the figure checker are the real ones."""
_SCENES = (
    ("1. A correct answer", "verified"),
    ("2. An answer with a planted error: the script swaps two digits", "unverified"),
)
_CLOSING = """
Now with a real agent (codex, claude, opencode, gemini or cline) and real filings:
  dartlab setup codex --yes
  dartlab ask "삼성전자 2023년 매출액은?"
Or in the browser: dartlab serve"""


@commands.command()
def demo(json: JsonFlag = False) -> None:
    """See a verified answer and a caught error. Needs no network, account or key."""
    from dartlab.cli.answer_view import print_answer, print_verdict
    from dartlab.cli.asking import EXIT_CODES, follow
    from dartlab.research.client import Client
    from dartlab.research.demo import RUNTIME_ID, questions
    from dartlab.research.result import AskRequest

    tell = (lambda _: None) if json else say
    results = []
    tell(_OPENING)
    with Client() as client:
        for (title, expected), question in zip(_SCENES, questions(), strict=False):
            tell(f"\n{title}\n\nQ: {question}")
            result, view = follow(client, AskRequest(question, runtime_id=RUNTIME_ID), show_text=not json)
            results.append(result)
            if not json:
                print_answer(result, view.streamed)
                print_verdict(result)
                say(f"Badge: {result.quality.status}")
            if result.status != "completed":
                raise typer.Exit(EXIT_CODES[result.status])
            if result.quality.status != expected:
                raise DartLabError(f"That answer should have been {expected}. Please report this.")
    tell(_CLOSING)
    if json:
        print_json(results)
