"""`dartlab.ask`. Agents stay warm between calls, and end when they idle or the program exits."""

import atexit
import os
import threading
import warnings
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, overload

import msgspec

from dartlab.base.errors import UsageError
from dartlab.base.home import home
from dartlab.research.answer import Answer, AskError
from dartlab.research.client import Asking, Client
from dartlab.research.live_text import LiveText
from dartlab.research.result import AskRequest


@dataclass
class _Choice:
    """Set by `ai.configure`."""

    runtime: str | None = None
    model: str | None = None


configured = _Choice()
_clients: dict[Path, Client] = {}
_lock = threading.Lock()


def shared_client() -> Client:
    with _lock:
        if home() not in _clients:
            close()
            _clients[home()] = Client()
        return _clients[home()]


@atexit.register
def close() -> None:
    """Stop the agents that are kept warm. Their conversations can still be continued."""
    while _clients:
        _clients.popitem()[1].close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_clients.clear)  # the loop's thread does not come along


def _answer(asking: Asking) -> Answer:
    answer = Answer.of(asking.result())
    if answer.status == "failed" or (answer.status == "incomplete" and not answer.strip()):
        raise AskError(answer)
    if answer.status != "completed":
        warnings.warn(f"The answer is {answer.status}. {answer.error or ''}".strip(), stacklevel=3)
    return answer


class AnswerStream(Iterator[str]):
    """Text chunks as the agent writes them. They are unchecked: `answer` has the badge once they end."""

    def __init__(self, asking: Asking) -> None:
        self.answer: Answer | None = None
        self._asking = asking
        self._chunks = self._read(asking)

    @staticmethod
    def _read(asking: Asking) -> Generator[str, None, None]:
        text = LiveText()
        try:
            for batch in asking.batches():
                text.follow(batch)
                if chunk := text.take():
                    yield chunk
        finally:  # the reader has left, or pressed Ctrl+C
            asking.cancel()

    def __next__(self) -> str:
        chunk = next(self._chunks, None)
        if chunk is not None:
            return chunk
        if self.answer is None:
            self.answer = _answer(self._asking)
        raise StopIteration

    def close(self) -> None:
        """Interrupt the agent."""
        self._asking.cancel()
        self._chunks.close()


@overload
def ask(question: str, *, stream: Literal[False] = False, **options: Any) -> Answer: ...
@overload
def ask(question: str, *, stream: Literal[True], **options: Any) -> AnswerStream: ...
def ask(  # type: ignore[misc]
    question: str,
    *,
    stockCode: str | None = None,
    runtime: str | None = None,
    session: str | None = None,
    model: str | None = None,
    stream: bool = False,
    template: str | None = None,
    deep: bool = False,
    critic: str | None = None,
    remember: bool = False,
) -> Answer | AnswerStream:
    """Ask your agent CLI, and check every figure in its answer. A failed run raises AskError.

    Args:
        stockCode: The company that the question is about: a code, a ticker or a name.
        runtime: The agent CLI's id. By default, the default runtime or the only ready one.
        session: An earlier answer's `sessionId`, to continue that conversation.
        stream: Return text chunks as they are written.
        template: A name from `ai.templates()`.
        deep: Run deep research: work, critique and compose, each a turn of the agent.
        critic: A second runtime, which writes deep research's critique.
        remember: Save the answer as a note.
    """
    if session is None and runtime in (None, configured.runtime):
        runtime, model = configured.runtime, model or configured.model
    fields = {"question": question, "context": {"company": stockCode}, "runtimeId": runtime, "model": model}
    fields |= {"sessionId": session, "template": template, "critic": critic}
    try:
        request = msgspec.convert({**fields, "deep": deep, "remember": remember}, AskRequest)
    except msgspec.ValidationError as error:
        raise UsageError(f"dartlab.ask got a wrong argument: {error}") from None
    asking = shared_client().start(request)
    if stream:
        return AnswerStream(asking)
    try:
        return _answer(asking)
    except KeyboardInterrupt:
        asking.cancel()
        asking.result()  # so that the session is free for the notebook's next cell
        raise
