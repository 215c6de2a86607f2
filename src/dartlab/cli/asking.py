"""Runs one question from the command line: signals, approvals, the export and the exit code."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import typer
from msgspec.structs import replace

from dartlab.cli.answer_view import print_answer, print_verdict
from dartlab.cli.live_view import LiveView
from dartlab.cli.output import print_json, progress
from dartlab.research.client import Asking, Client
from dartlab.research.result import AskRequest, AskResult
from dartlab.research.templates import with_question
from dartlab.runtime.events import APPROVAL, Custom

EXIT_CODES = {"completed": 0, "incomplete": 1, "failed": 1, "cancelled": 130}


def ask_and_exit(request: AskRequest, *, json: bool, export: Path | None) -> NoReturn:
    gc.set_threshold(1_000_000)  # above what the imports allocate: this process answers once and ends
    if export:
        from dartlab.research.export import check_destination

        check_destination(export)
    with Client() as client:
        result, view = follow(client, request, show_text=not json)
        if json:
            print_json(result)
        else:
            print_answer(result, view.streamed)
        try:
            if export and result.answer:
                from dartlab.research.export import export as write_export

                refs = client.service.journal.outcome_refs(result.outcome_id)
                write_export(export, with_question(request).question, result, refs)
                progress(f"Wrote {export}")
        finally:
            print_verdict(result, view.notices)
    raise typer.Exit(EXIT_CODES[result.status])


def follow(client: Client, request: AskRequest, *, show_text: bool = True) -> tuple[AskResult, LiveView]:
    """Show a run as it goes. The view knows what has been printed already."""
    can_approve = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
    asking = client.start(replace(request, can_approve=can_approve))
    with LiveView(show_text=show_text) as view, _interrupting(asking):
        for batch in asking.batches():
            view.show(batch)
            for event in batch:
                if can_approve and isinstance(event, Custom) and event.name == APPROVAL:
                    with view.paused():
                        _approve(asking, event)
    return asking.result(), view


def _approve(asking: Asking, request: Custom) -> None:
    progress(
        f"The agent asks for approval: {request.value['title']}\n{request.value.get('detail') or ''}".strip()
    )
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        asking.decide(request.value["approvalId"], typer.confirm("Allow it once?", err=True))
    except typer.Abort:
        asking.cancel()
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def _interrupting(asking: Asking) -> Iterator[None]:
    """The first Ctrl+C interrupts the agent and still delivers what there is. The second stops waiting."""

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        asking.cancel()

    before = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
