"""One question, sent to one runtime through `POST /api/ask`, as any HTTP client would send it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import httpx2
import msgspec

from dartlab.base.errors import DartLabError
from dartlab.cli.auditing.questions import Question, is_stated
from dartlab.research.result import AskResult
from dartlab.runtime.events import AnyEvent, RunFinished, TextMessageContent
from dartlab.server.messages import Problem

Mode = Literal["plain", "streamed"]
_decode_event = msgspec.json.Decoder(AnyEvent).decode


class Trial(msgspec.Struct, rename="camel"):
    number: int
    question: str
    runtime_id: str
    mode: Mode
    result: AskResult | None = None  # None where the server gave none
    error: str | None = None
    seconds: float = 0
    first_text_seconds: float | None = None
    expected: dict[str, bool] = {}  # whether the answer states each
    server_warnings: list[str] = []

    @property
    def status(self) -> str:
        return self.result.status if self.result else "failed"


def run_trial(client: httpx2.Client, number: int, question: Question, runtime_id: str, mode: Mode) -> Trial:
    """A failure is recorded in the trial, never raised."""
    trial = Trial(number, question.text, runtime_id, mode)
    started = time.monotonic()
    with _collecting_warnings(trial.server_warnings):
        try:
            trial.result = _ask(client, question, trial, started)
            trial.seconds, trial.error = _since(started), trial.result.error
            # Otherwise `ask --continue` would go on with a question of the audit.
            client.delete(f"/api/agent/sessions/{trial.result.session_id}")
        except (DartLabError, httpx2.HTTPError, msgspec.DecodeError) as error:
            trial.seconds, trial.error = _since(started), str(error) or type(error).__name__
    figures = trial.result.quality.figures if trial.result else []
    trial.expected = {expected: is_stated(expected, figures) for expected in question.expected}
    return trial


def _ask(client: httpx2.Client, question: Question, trial: Trial, started: float) -> AskResult:
    body = {
        "question": question.text,
        "company": question.company,
        "runtimeId": trial.runtime_id,
        "stream": trial.mode == "streamed",
    }
    with client.stream("POST", "/api/ask", json=body) as response:
        if response.status_code != 200:
            refusal = msgspec.json.decode(response.read(), type=Problem)
            raise DartLabError(f"HTTP {response.status_code}: {refusal.error}")
        if trial.mode == "plain":
            return msgspec.json.decode(response.read(), type=AskResult)
        for event in map(_decode_event, _data_lines(response)):
            if isinstance(event, TextMessageContent) and trial.first_text_seconds is None:
                trial.first_text_seconds = _since(started)
            elif isinstance(event, RunFinished):
                if "outcomeId" not in event.result:  # DartLab itself failed
                    raise DartLabError(event.result["error"])
                return msgspec.convert(event.result, AskResult)
    raise DartLabError("The stream ended without RUN_FINISHED.")


def _data_lines(response: httpx2.Response) -> Iterator[bytes]:
    """Not `iter_lines`, which also splits at U+2028 inside an answer."""
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from (line.removeprefix(b"data: ") for line in lines if line.startswith(b"data: "))


def _since(started: float) -> float:
    return round(time.monotonic() - started, 2)


class _Collector(logging.Handler):
    def __init__(self, warnings: list[str]) -> None:
        super().__init__(logging.WARNING)
        self.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))
        self._warnings = warnings

    def emit(self, record: logging.LogRecord) -> None:
        self._warnings.append(self.format(record))


@contextmanager
def _collecting_warnings(warnings: list[str]) -> Iterator[None]:
    """The server runs in this process, and answers one question at a time."""
    collector = _Collector(warnings)
    logging.getLogger().addHandler(collector)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(collector)
