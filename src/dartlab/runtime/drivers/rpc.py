"""JSON-RPC, as Codex and ACP agents speak it."""

import itertools
import re
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import msgspec

from dartlab.runtime.drivers.base import MALFORMED, BaseDriver, peek
from dartlab.runtime.drivers.contract import DriverSetup, Frame, Output, Send

CLIENT_INFO = {"name": "dartlab", "version": "1"}
Handler = Callable[[Frame], list[Output]]
_METHOD_NOT_FOUND = -32601
_BODY_START = re.compile(rb'"(params|result|error)"\s*:')


class RpcDriver(BaseDriver):
    envelope: ClassVar[Frame] = {}

    def __init__(self, setup: DriverSetup) -> None:
        super().__init__(setup)
        self._request_ids = itertools.count(1)
        self._waiting: dict[int, tuple[Handler, Handler]] = {}

    @abstractmethod
    def _on_notification(self, method: str, params: Frame, frame: Frame) -> list[Output]: ...

    @abstractmethod
    def _on_request(self, method: str, params: Frame, frame: Frame) -> list[Output]: ...

    def _call(self, method: str, params: Frame, on_result: Handler, on_error: Handler | None = None) -> Send:
        """Without `on_error`, the call is part of the handshake and its failure is the handshake's."""

        def fail_handshake(error: Frame) -> list[Output]:
            return self._fail_open(f"{self._manifest.name} refused {method}: {error_text(error)}")

        request_id = next(self._request_ids)
        self._waiting[request_id] = (on_result, on_error or fail_handshake)
        return Send({**self.envelope, "id": request_id, "method": method, "params": params})

    def _reply(self, request: Frame, result: Frame) -> Frame:
        return {**self.envelope, "id": request["id"], "result": result}

    def _refuse(self, frame: Frame) -> list[Output]:
        if "method" not in frame or frame.get("id") is None:
            return []
        error = {"code": _METHOD_NOT_FOUND, "message": "DartLab does not handle this request."}
        return [Send({**self.envelope, "id": frame["id"], "error": error})]

    def _interpret(self, frame: Frame) -> list[Output]:
        # The agent numbers its own requests, and those ids overlap ours: only `method` tells them apart.
        if "method" in frame:
            handle = self._on_notification if frame.get("id") is None else self._on_request
            return handle(frame["method"], frame.get("params") or {}, frame)
        on_result, on_error = self._waiting.pop(frame["id"])
        if (error := frame.get("error")) is not None:
            return on_error(error if isinstance(error, dict) else {"message": str(error)})
        try:
            return on_result(frame.get("result") or {})
        except MALFORMED as problem:
            return on_error({"message": f"its reply could not be read ({problem!r})"})

    def _skipped_call(self, head: bytes, tail: bytes, result: Frame | None = None) -> list[Output]:
        """Answer a request that was too large to read, or settle our own with what its edges showed."""
        body = _BODY_START.search(head)
        edges = head[: body.start() if body else 0] + re.split(rb"[}\]]", tail.rstrip()[:-1])[-1]
        frame: Frame = {"id": peek(edges, "id")}
        if method := peek(edges, "method"):
            return self._refuse(frame | {"method": method})
        if frame["id"] not in self._waiting:
            return []
        if result and body and body[1] == b"result":
            return self._interpret(frame | {"result": result})
        message = peek(head, "message") or "its reply was larger than maxFrameBytes"
        return self._interpret(frame | {"error": {"message": message}})


def ignore(_: Frame) -> list[Output]:
    return []


def error_text(error: Frame) -> str:
    """The runtime's own words, taken out of the provider's JSON body where it passes that on whole."""
    message = str(error.get("message") or "no reason given")
    try:
        message = str(msgspec.json.decode(message)["error"]["message"])
    except (msgspec.DecodeError, *MALFORMED):
        message = message.removeprefix("Internal error: ")
    data: Any = error.get("data")
    details = data.get("details") if isinstance(data, dict) else data
    return f"{message}: {details}" if isinstance(details, str) and details not in message else message
