"""Codex's app-server protocol."""

import re
import secrets
from collections import Counter

from dartlab.runtime.drivers.base import Approval, peek
from dartlab.runtime.drivers.contract import SERVER_NAME, DriverSetup, Frame, Model, Opened, Output, Send
from dartlab.runtime.drivers.rpc import CLIENT_INFO, Handler, RpcDriver, error_text, ignore
from dartlab.runtime.drivers.stream import Phase, text_of
from dartlab.runtime.events import ReasoningMessageChunk, TextMessageContent, notice
from dartlab.runtime.turn import Usage

_BILLING = {"apiKey": "your OpenAI API key", "chatgpt": "your ChatGPT subscription"}
_QUIET_NOTIFICATIONS = frozenset(
    {
        "account/rateLimits/updated",
        "account/updated",
        "item/reasoning/summaryPartAdded",
        "mcpServer/startupStatus/updated",
        "remoteControl/status/changed",
        "thread/goal/cleared",
        "thread/started",
        "thread/status/changed",
    }
)
_APPROVAL_TITLES = {
    "item/commandExecution/requestApproval": "Run a command",
    "item/fileChange/requestApproval": "Change files",
}
_THREAD_IS_GONE = re.compile(r"no rollout found|thread not found|invalid (thread|session) id")
_BUILTIN_ITEMS = frozenset({"commandExecution", "fileChange", "webSearch"})


class CodexDriver(RpcDriver):
    def __init__(self, setup: DriverSetup) -> None:
        super().__init__(setup)
        self._answers: dict[str, Frame] = {}  # to the handshake's questions, by method
        self._server_name = SERVER_NAME
        self._thread_id = ""
        self._model: str | None = None
        self._native_turn_id = ""
        self._past_turn_ids: set[str] = set()
        self._running = False  # Codex refuses an interrupt until it has said turn/started
        self._settled: set[str] = set()
        self._tokens: Counter[str] = Counter()

    def receive(self, frame: Frame) -> list[Output]:
        try:
            if frame["method"] == "item/agentMessage/delta":
                params = frame["params"]
                item_id, text = params["itemId"], params["delta"]
                if params["turnId"] == self._native_turn_id and type(text) is str and text:
                    self._stream.open_texts[item_id].append(text)
                    return [TextMessageContent(item_id, text)]
        except (KeyError, TypeError):
            pass
        return self._receive_slowly(frame)

    def oversized(self, head: bytes, tail: bytes) -> list[Output]:
        method = peek(head, "method")
        if method == "turn/completed":
            turn = {"id": peek(head, "id"), "status": peek(tail, "status") or peek(head, "status")}
            params = {"threadId": peek(head + tail, "threadId"), "turn": turn}
            return self._receive_slowly({"method": method, "params": params})
        if method == "item/completed":  # the deltas have to stand as the record
            self._settled.add(item_id := str(peek(head, "id")))
            too_large = "The result was too large to show."
            return self._stream.end_text(item_id) + self._stream.end_call(item_id, too_large, is_error=False)
        return self._skipped_call(head, tail)

    # Opening

    def open(self) -> list[Output]:
        return [self._call("initialize", {"clientInfo": CLIENT_INFO}, self._on_initialized)]

    def _on_initialized(self, _: Frame) -> list[Output]:
        def keep(method: str) -> Handler:
            def on_answer(result: Frame) -> list[Output]:
                self._answers[method] = result
                return self._start_thread() if len(self._answers) == 3 else []

            return on_answer

        return [
            Send({"method": "initialized"}),
            self._call("account/read", {}, keep("account/read")),
            self._call("config/read", {"cwd": self._setup.cwd}, keep("config/read")),
            self._call("model/list", {}, keep("model/list"), lambda _: keep("model/list")({})),
        ]

    def _start_thread(self) -> list[Output]:
        login = self._answers["account/read"]
        if login.get("account") is None and login.get("requiresOpenaiAuth"):
            return self._fail_login()
        # Codex merges entries of one name, so ours must differ from all of the user's.
        theirs = (self._answers["config/read"].get("config") or {}).get("mcp_servers") or {}
        while self._server_name in theirs:
            self._server_name += "_turn"
        tools = self._setup.tools
        servers: Frame = {name: {"enabled": False} for name in theirs}
        servers[self._server_name] = {
            "url": tools.url,
            "http_headers": {"Authorization": f"Bearer {tools.token}"},  # an env token would reach the disk
            "required": True,  # or the first turn races the server's start
            "omit_tools_from": ["deferred", "code_mode"],
            "default_tools_approval_mode": "approve",
            "startup_timeout_sec": 60,
            "tool_timeout_sec": 900,
        }
        params: Frame = {
            "cwd": self._setup.cwd,
            "approvalPolicy": "never",
            "sandbox": "read-only",
            "developerInstructions": self._setup.instructions,
            "config": {**self._manifest.session_config, "mcp_servers": servers},  # forgotten on resume
        }
        if self._setup.model:
            params["model"] = self._setup.model
        if self._setup.resuming:
            params |= {"threadId": self._setup.native_id, "excludeTurns": True}
        method = "thread/resume" if self._setup.resuming else "thread/start"
        return [self._call(method, params, self._on_thread, self._on_no_thread)]

    def _on_no_thread(self, error: Frame) -> list[Output]:
        reason = error_text(error)
        if "MCP server" in reason:
            return self._fail_grounding(reason)
        lost = self._setup.resuming and _THREAD_IS_GONE.search(reason)
        return self._fail_open(reason, "lost" if lost else "protocol")

    def _on_thread(self, result: Frame) -> list[Output]:
        self._thread_id, self._model = result["thread"]["id"], result.get("model")
        params = {"threadId": self._thread_id, "serverName": self._server_name, "detail": "toolsAndAuthOnly"}
        return [self._call("mcpServerStatus/list", params, self._on_servers)]

    def _on_servers(self, result: Frame) -> list[Output]:
        ours = [server for server in result["data"] if server["name"] == self._server_name]
        arrived = tuple(name for server in ours for name in server["tools"])
        if not arrived:
            return self._fail_grounding("it lists none of them.")
        models = tuple(
            Model(model["id"], model.get("displayName", model["id"]), bool(model.get("isDefault")))
            for model in self._answers["model/list"].get("data", ())
        )
        login = self._answers["account/read"]
        kind = (login.get("account") or {}).get("type") if login.get("requiresOpenaiAuth", True) else None
        opened = Opened(
            native_id=self._thread_id,
            models=models,
            model=self._model,
            tools_confirmed=True,
            tool_names=arrived,
            billing=_BILLING.get(str(kind), f"the model provider configured in {self._manifest.name}"),
        )
        return [opened]

    # A turn

    def prompt(self, text: str) -> list[Output]:
        self._begin_turn(turn_id := secrets.token_hex(6))
        self._past_turn_ids.add(self._native_turn_id)
        self._native_turn_id, self._running = "", False
        self._settled, self._tokens = set(), Counter()

        def on_accepted(result: Frame) -> list[Output]:
            if self._turn_id == turn_id:
                self._native_turn_id = result["turn"]["id"]
            return []

        def on_refused(error: Frame) -> list[Output]:
            return self._end_turn("failed", error_text(error))

        question = {"type": "text", "text": self._without_mentions(text)}
        params = {"threadId": self._thread_id, "input": [question], "summary": "auto"}
        return [self._call("turn/start", params, on_accepted, on_refused)]

    def interrupt(self) -> list[Output]:
        if not self._turn_id:
            return []
        self._interrupted = True
        params = {"threadId": self._thread_id, "turnId": self._native_turn_id}
        sends = [self._call("turn/interrupt", params, ignore, ignore)] if self._running else []
        return [*self._cancel_approvals(), *sends]

    def _on_notification(self, method: str, params: Frame, frame: Frame) -> list[Output]:
        if method in _QUIET_NOTIFICATIONS:
            return []
        if method == "serverRequest/resolved":
            return self._withdraw(params["requestId"])
        if method == "configWarning" and "unrecognized configuration" in params["summary"]:
            return [notice(params["summary"])]
        turn_id = params.get("turnId") or (params.get("turn") or {}).get("id")
        if turn_id is None:
            return self._unknown(frame)
        if not self._turn_id or params.get("threadId") != self._thread_id:
            return []
        if method == "turn/started" and not self._native_turn_id and turn_id not in self._past_turn_ids:
            self._native_turn_id = turn_id  # it can overtake the reply to turn/start
        return self._on_turn_notification(method, params, frame) if turn_id == self._native_turn_id else []

    def _on_turn_notification(self, method: str, params: Frame, frame: Frame) -> list[Output]:
        match method:
            case "item/agentMessage/delta":
                return self._stream.add_text(params["itemId"], params["delta"])
            case "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta":
                return [ReasoningMessageChunk(message_id=params["itemId"], delta=params["delta"])]
            case "item/started" | "item/completed":
                outputs = self._on_item(params["item"], done=method == "item/completed")
                return self._unknown(frame) if outputs is None else outputs
            case "thread/tokenUsage/updated":
                last = params["tokenUsage"]["last"]
                self._tokens.update({key: value for key, value in last.items() if type(value) is int})
                return []
            case "error" if params.get("willRetry"):
                # The retry streams the text again as a new item, and never completes the old one.
                return self._stream.retract_open_texts() + self._retrying(_explain(params["error"]))
            case "error":
                return []  # turn/completed repeats it
            case "turn/started":
                self._running = True
                return self.interrupt() if self._interrupted else []
            case "turn/completed":
                return self._on_turn_completed(params["turn"])
        return self._unknown(frame)

    def _on_item(self, item: Frame, *, done: bool) -> list[Output] | None:
        """None for a kind of item that is not known."""
        kind, item_id = item["type"], item["id"]
        if kind in {"userMessage", "reasoning"} or item_id in self._settled:
            return []
        if kind == "agentMessage":
            if not done:
                return self._stream.start_text(item_id, _phase(item))
            self._settled.add(item_id)
            return self._stream.settle_text(item_id, item["text"], _phase(item))
        if kind != "mcpToolCall" and kind not in _BUILTIN_ITEMS:
            return None
        outputs = self._stream.start_call(item_id, item.get("tool") or kind, item.get("arguments"))
        if done:
            content = text_of(item.get("result") or item.get("error"))
            outputs += self._stream.end_call(item_id, content, is_error=item.get("status") != "completed")
        return outputs

    def _on_turn_completed(self, turn: Frame) -> list[Output]:
        usage = Usage(
            input_tokens=self._tokens.get("inputTokens"),
            cached_input_tokens=self._tokens.get("cachedInputTokens"),
            output_tokens=self._tokens.get("outputTokens"),
            reasoning_tokens=self._tokens.get("reasoningOutputTokens"),
            model=self._model,
        )
        if turn.get("status") == "interrupted":
            return self._end_turn("cancelled", usage=usage)
        if turn.get("status") != "completed":
            return self._end_turn("failed", _explain(turn.get("error") or {}), usage)
        outputs = [
            output for item in turn.get("items") or () for output in self._on_item(item, done=True) or ()
        ]
        return outputs + self._end_turn("completed", usage=usage)

    # Requests from Codex

    def _on_request(self, method: str, params: Frame, frame: Frame) -> list[Output]:
        def replies(key: str, **accepted: object) -> Approval:
            return Approval(
                frame["id"],
                allow=self._reply(frame, {key: "accept", **accepted}),
                deny=self._reply(frame, {key: "decline"}),
                cancel=self._reply(frame, {key: "cancel"}),
            )

        if method in _APPROVAL_TITLES:
            detail = params.get("command") or params.get("reason")
            return self._ask(_APPROVAL_TITLES[method], detail, replies("decision"))
        if method != "mcpServer/elicitation/request":
            return self._unknown(frame)
        actions, about = replies("action", content={}), params.get("_meta") or {}
        if about.get("codex_approval_kind") != "mcp_tool_call":
            return [Send(actions.deny)]  # a form, which DartLab has no way to show
        if params.get("serverName") == self._server_name:
            return [Send(actions.allow)]
        return self._ask(params["message"], about.get("tool_params"), actions)


def _phase(message: Frame) -> Phase:
    if message.get("phase") == "commentary" or message.get("delivery") == "async":
        return "commentary"
    return "answer" if message.get("phase") == "final_answer" else None


def _explain(error: Frame) -> str:
    return error_text({"message": error.get("message"), "data": error.get("additionalDetails")})
