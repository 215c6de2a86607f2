"""A scripted ACP agent. No model is involved: it calls DartLab's tools, and fills sentences from the replies.

It runs as a file, with the standard library alone.
"""

import json
import re
import sys
import time
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.request import ProxyHandler, Request, build_opener

Json = dict[str, Any]
_CELL = re.compile(r"([^|\[]+?) \[(v\d+)\]")
_PAUSE_SECONDS = 0.01
_METHOD_NOT_FOUND = -32601


def _send(message: Json) -> None:
    sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    sys.stdout.buffer.flush()


class Session:
    def __init__(self, session_id: str, server: Json) -> None:
        self.id = session_id
        self._url = server["url"]
        self._headers = {header["name"]: header["value"] for header in server["headers"]}
        self._headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        self._request("tools/list", {})

    def _request(self, method: str, params: Json) -> Any:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
        with build_opener(ProxyHandler({})).open(
            Request(self._url, body, self._headers), timeout=60
        ) as reply:
            return json.load(reply)["result"]

    def _update(self, kind: str, **fields: Any) -> None:
        update = {"sessionUpdate": kind, **fields}
        _send({"method": "session/update", "params": {"sessionId": self.id, "update": update}})

    def say(self, text: str) -> None:
        for word in re.findall(r"\S+\s*", text):
            self._update("agent_message_chunk", content={"type": "text", "text": word})
            time.sleep(_PAUSE_SECONDS)

    def call(self, tool: str, arguments: Json) -> str:
        call_id = f"call-{uuid.uuid4().hex[:8]}"
        self._update("tool_call", toolCallId=call_id, title=tool, status="in_progress", rawInput=arguments)
        result = self._request(
            "tools/call", {"name": tool, "arguments": arguments, "_meta": {"callId": call_id}}
        )
        content = [{"type": "content", "content": block} for block in result["content"]]
        status = "failed" if result.get("isError") else "completed"
        self._update("tool_call_update", toolCallId=call_id, status=status, content=content)
        text = str(result["content"][0]["text"])
        if result.get("isError"):
            raise RuntimeError(text)
        return text

    def income(self, code: str, period: str, *labels: str) -> list[list[tuple[str, str]]]:
        """For each label, that row's cells as (value, ref)."""
        arguments = {"stockCode": code, "topic": "IS", "period": period, "freq": "Y"}
        lines = self.call("EngineCall", {"apiRef": "Company.panel", "args": arguments}).splitlines()
        rows = [next(line for line in lines if f"({label}) |" in line) for label in labels]
        return [[(value.strip(), ref) for value, ref in _CELL.findall(row)] for row in rows]


class Scene(NamedTuple):
    question: str
    play: Callable[[Session], str]


def _results(session: Session, opening: str, names: tuple[str, ...], chart: str) -> str:
    years = ("2022", "2023", "2024")
    columns = [
        [row[0] for row in session.income("0DEMO1", year, "매출액", "영업이익", "영업이익률")]
        for year in years
    ]
    refs = [ref for column in columns for _, ref in column[:2]]
    session.call("SaveArtifact", {"title": chart, "kind": "bar", "refs": refs})
    cells = [[f"{value} [{ref}]" for value, ref in column] for column in columns]
    rows = [f"| {name} | {' | '.join(column[at] for column in cells)} |" for at, name in enumerate(names)]
    return "\n".join(
        [opening.format(*cells[-1]), "", f"| | {' | '.join(years)} |", "|---|--:|--:|--:|", *rows]
    )


def _planted_error(session: Session, sentence: str) -> str:
    [(revenue, revenue_ref), *_], [(income, income_ref), *_] = session.income(
        "0DEMO2", "2024", "매출액", "영업이익"
    )
    swapped = re.sub(r"(\d)(\d)", r"\2\1", income, count=1)
    return sentence.format(f"{revenue} [{revenue_ref}]", f"{swapped} [{income_ref}]")


SCENES = (
    Scene(
        "How did Hanbit Electronics do in 2024?",
        lambda session: _results(
            session,
            "In 2024 Hanbit Electronics had revenue of {0} and operating income of {1}.",
            ("Revenue", "Operating income", "Operating margin"),
            "Hanbit Electronics (invented)",
        ),
    ),
    Scene(
        "What were Nuri Battery's revenue and operating income in 2024?",
        lambda session: _planted_error(
            session, "In 2024 Nuri Battery had revenue of {0} and operating income of {1}."
        ),
    ),
    Scene(
        "한빛전자 2024년 실적 어땠어?",
        lambda session: _results(
            session,
            "한빛전자의 2024년 매출액은 {0}, 영업이익은 {1}입니다.",
            ("매출액", "영업이익", "영업이익률"),
            "한빛전자 (가상 기업)",
        ),
    ),
    Scene(
        "누리배터리 2024년 매출액과 영업이익은?",
        lambda session: _planted_error(session, "누리배터리의 2024년 매출액은 {0}, 영업이익은 {1}입니다."),
    ),
)
_OFF_SCRIPT = (
    "This is a scripted demo with no model behind it, and it knows only its own sample questions. "
    "Set up a real agent to ask yours: `dartlab setup`.\n\n"
    "모델 없이 대본대로 움직이는 데모라서 예시 질문에만 답합니다."
)


def _answer(method: str, params: Json, sessions: dict[str, Session]) -> Json:
    match method:
        case "initialize":
            abilities = {"loadSession": True, "mcpCapabilities": {"http": True}}
            return {"result": {"protocolVersion": 1, "agentCapabilities": abilities}}
        case "session/new" | "session/load":
            session = Session(params.get("sessionId") or uuid.uuid4().hex, params["mcpServers"][0])
            sessions[session.id] = session
            return {"result": {"sessionId": session.id}}
        case "session/prompt":
            session = sessions[params["sessionId"]]
            prompt = "".join(block.get("text", "") for block in params["prompt"])
            scene = next((scene for scene in SCENES if scene.question in prompt), None)
            session.say(scene.play(session) if scene else _OFF_SCRIPT)
            return {"result": {"stopReason": "end_turn"}}
    return {"error": {"code": _METHOD_NOT_FOUND, "message": f"The demo agent has no method {method}."}}


def main() -> None:
    sessions: dict[str, Session] = {}
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if "method" in message and "id" in message:
            _send({"id": message["id"], **_answer(message["method"], message.get("params", {}), sessions)})


if __name__ == "__main__":
    main()
