"""The Agent Client Protocol, version 1: OpenCode, Gemini CLI, Cline, and any agent that a user adds."""

import re
import secrets
from typing import ClassVar

from dartlab.runtime.drivers.acp_calls import AcpCalls
from dartlab.runtime.drivers.acp_models import ModelMenu, read_menu
from dartlab.runtime.drivers.base import Approval, count, peek
from dartlab.runtime.drivers.contract import SERVER_NAME, DriverSetup, Frame, Opened, Output, Send
from dartlab.runtime.drivers.rpc import CLIENT_INFO, RpcDriver, error_text
from dartlab.runtime.events import ReasoningMessageChunk, TextMessageContent
from dartlab.runtime.turn import Usage

_VERSION = 1
_AUTH_REQUIRED = -32000
_RETRY_THOUGHT = re.compile(r"\s*\[Retry \d+/\d+\]")
_QUIET_UPDATES = frozenset(
    {
        "available_commands_update",
        "config_option_update",
        "current_mode_update",
        "session_info_update",
        "user_message_chunk",
    }
)
_EARLY_STOPS = {
    "max_tokens": "The model reached its output limit.",
    "max_turn_requests": "The agent reached its limit of model requests for one turn.",
    "refusal": "The model refused to go on.",
}


class AcpDriver(RpcDriver):
    envelope: ClassVar[Frame] = {"jsonrpc": "2.0"}

    def __init__(self, setup: DriverSetup) -> None:
        super().__init__(setup)
        self._session_id = setup.native_id
        self._model: str | None = None
        self._unsent_instructions = "" if setup.resuming else setup.instructions
        self._calls = AcpCalls(self._stream, setup.tools.tool_names)
        self._message_id = ""  # of the open text message
        self._native_message_id: str | None = None
        self._messages_begun = 0
        self._session_cost: float | None = None
        self._cost_before_turn: float | None = None if setup.resuming else 0.0

    def receive(self, frame: Frame) -> list[Output]:
        if self._message_id:
            try:
                params = frame["params"]
                update = params["update"]
                text = update["content"]["text"]
                if (
                    update["sessionUpdate"] == "agent_message_chunk"
                    and params["sessionId"] == self._session_id
                    and update.get("messageId") == self._native_message_id
                    and type(text) is str
                    and text
                ):
                    return [TextMessageContent(self._message_id, text)]
            except (KeyError, TypeError):
                pass
        return self._receive_slowly(frame)

    def oversized(self, head: bytes, tail: bytes) -> list[Output]:
        stop_reason = peek(head + tail, "stopReason")
        return self._skipped_call(head, tail, {"stopReason": stop_reason} if stop_reason else None)

    # Opening

    def open(self) -> list[Output]:
        capabilities = {"fs": {"readTextFile": False, "writeTextFile": False}, "terminal": False}
        params = {"protocolVersion": _VERSION, "clientCapabilities": capabilities, "clientInfo": CLIENT_INFO}
        return [self._call("initialize", params, self._on_initialized)]

    def _on_initialized(self, result: Frame) -> list[Output]:
        name, version = self._manifest.name, result.get("protocolVersion")
        if version != _VERSION:
            return self._fail_open(f"{name} speaks ACP version {version}, and DartLab version {_VERSION}.")
        abilities = result.get("agentCapabilities") or {}
        servers = [self._server_entry(abilities)] if self._manifest.embedded_grounding else []
        params = {"cwd": self._setup.cwd, "mcpServers": servers}
        if not self._setup.resuming:
            return [self._call("session/new", params, self._on_session, self._on_no_session)]
        if not abilities.get("loadSession"):
            return self._fail_open(f"{name} cannot reopen a conversation.", "lost")
        params["sessionId"] = self._session_id
        return [self._call("session/load", params, self._on_session, self._on_no_session)]

    def _server_entry(self, abilities: Frame) -> Frame:
        tools = self._setup.tools
        if (abilities.get("mcpCapabilities") or {}).get("http"):
            headers = [{"name": "Authorization", "value": f"Bearer {tools.token}"}]
            return {"type": "http", "name": SERVER_NAME, "url": tools.url, "headers": headers}
        command, *args = tools.bridge_argv
        env = [{"name": name, "value": value} for name, value in tools.bridge_env.items()]
        return {"name": SERVER_NAME, "command": command, "args": args, "env": env}

    def _on_no_session(self, error: Frame) -> list[Output]:
        if error.get("code") == _AUTH_REQUIRED:
            return self._fail_login()
        reason = f"{self._manifest.name} could not open the conversation: {error_text(error)}"
        return self._fail_open(reason, "lost" if self._setup.resuming else "protocol")

    def _on_session(self, result: Frame) -> list[Output]:
        if not self._setup.resuming:
            self._session_id = result["sessionId"]
        menu = read_menu(result)
        self._model = self._setup.model or menu.current
        if not self._setup.model and self._is_unasked(menu.current):
            self._model = next((model for model in menu.names if not self._is_unasked(model)), None)
            if self._model is None:
                return self._fail_login(
                    f"{self._manifest.name} has no login and no configured model, "
                    f"so it would send the question to the hosted model {menu.current}."
                )
        if (
            self._model is None
            or self._model == menu.current
            or (self._setup.model and self._manifest.model_args)
        ):
            return self._opened(menu)
        method, params = menu.request(self._model)
        return [self._call(method, {"sessionId": self._session_id, **params}, lambda _: self._opened(menu))]

    def _is_unasked(self, model: str | None) -> bool:
        prefix = self._manifest.fallback_model_prefix
        return bool(prefix and model and model.startswith(prefix) and not self._setup.fallback_model_wanted)

    def _opened(self, menu: ModelMenu) -> list[Output]:
        variable = self._setup.api_key_variable
        billing = f"the API key in {variable}" if variable else f"the login of {self._manifest.name}"
        return [Opened(native_id=self._session_id, models=menu.models(), model=self._model, billing=billing)]

    # A turn

    def prompt(self, text: str) -> list[Output]:
        self._begin_turn(secrets.token_hex(6))
        self._calls = AcpCalls(self._stream, self._setup.tools.tool_names)
        text = self._without_mentions(text)
        if not text.lstrip()[:1].isalnum():
            text = f"Question: {text}"  # agents take a leading / or $ for a command
        if self._unsent_instructions:  # ACP has no system prompt
            text = f"<instructions>\n{self._unsent_instructions}\n</instructions>\n\n{text}"
        params = {"sessionId": self._session_id, "prompt": [{"type": "text", "text": text}]}
        return [self._call("session/prompt", params, self._on_stopped, self._on_failed)]

    def interrupt(self) -> list[Output]:
        if not self._turn_id:
            return []
        self._interrupted = True
        cancel = {**self.envelope, "method": "session/cancel", "params": {"sessionId": self._session_id}}
        return [Send(cancel), *self._cancel_approvals()]

    def _on_stopped(self, result: Frame) -> list[Output]:
        reason, usage = result.get("stopReason"), self._usage(result.get("usage") or {})
        outputs = self._end_message() + self._calls.start_pending()
        if reason == "cancelled":
            return outputs + self._end_turn("cancelled", usage=usage)
        self._unsent_instructions = ""
        if reason == "end_turn":
            return outputs + self._end_turn("completed", usage=usage)
        error = _EARLY_STOPS.get(str(reason), f"The agent stopped early: {reason}.")
        return outputs + self._end_turn("failed" if reason == "refusal" else "incomplete", error, usage)

    def _on_failed(self, error: Frame) -> list[Output]:
        outputs = self._end_message() + self._calls.start_pending()
        if self._interrupted:
            return outputs + self._end_turn("cancelled")
        return outputs + self._end_turn("failed", error_text(error))

    def _usage(self, tokens: Frame) -> Usage:
        before, after = self._cost_before_turn, self._session_cost
        if after is not None:
            self._cost_before_turn = after
        return Usage(
            input_tokens=count(tokens.get("inputTokens")),
            cached_input_tokens=count(tokens.get("cachedReadTokens")),
            output_tokens=count(tokens.get("outputTokens")),
            reasoning_tokens=count(tokens.get("thoughtTokens")),
            cost_usd=None if before is None or after is None else round(after - before, 8),
            model=self._model,
        )

    def _end_message(self) -> list[Output]:
        message_id, self._message_id = self._message_id, ""
        return self._stream.end_text(message_id)

    def _on_notification(self, method: str, params: Frame, frame: Frame) -> list[Output]:
        if method != "session/update":
            return self._unknown(frame)
        update = params["update"]
        kind = update["sessionUpdate"]
        if params.get("sessionId", self._session_id) != self._session_id or kind in _QUIET_UPDATES:
            return []
        if kind == "usage_update":
            self._note_cost(update.get("cost") or {})
            return []
        if not self._turn_id:
            return []  # history that `session/load` replays, or the remains of a cancelled turn
        match kind:
            case "agent_message_chunk":
                return self._on_text(update["content"]["text"], update.get("messageId"))
            case "agent_thought_chunk":
                thought = update["content"]["text"]
                if _RETRY_THOUGHT.match(thought):
                    # The reply starts again from its first word, in what would be the same message.
                    abandoned, self._message_id = self._message_id, ""
                    return self._stream.retract_text(abandoned) + self._retrying(thought.strip())
                return [ReasoningMessageChunk(message_id=f"{self._turn_id}-reasoning", delta=thought)]
            case "tool_call" | "tool_call_update":
                return self._on_call(update)
        return self._unknown(frame)

    def _on_call(self, update: Frame) -> list[Output]:
        ended = [] if self._calls.knows(update) else self._end_message()
        return ended + self._calls.update(update)

    def _note_cost(self, cost: Frame) -> None:
        if cost.get("currency") == "USD":
            self._session_cost = float(cost["amount"])
            if not self._turn_id:
                self._cost_before_turn = self._session_cost

    def _on_text(self, text: str, native_id: str | None) -> list[Output]:
        if text == "":
            return []
        self._messages_begun += 1
        message_id = f"{self._turn_id}-{self._messages_begun}"
        if self._message_id and native_id == self._native_message_id:
            return self._stream.add_text(self._message_id, text)
        begun = self._stream.add_text(message_id, text)
        outputs = self._end_message() + self._calls.start_pending() + begun
        self._message_id, self._native_message_id = message_id, native_id
        return outputs

    def _on_request(self, method: str, params: Frame, frame: Frame) -> list[Output]:
        if method != "session/request_permission":
            return self._unknown(frame)
        offered = {option["kind"]: option["optionId"] for option in params["options"]}

        def choose(*kinds: str) -> Frame:
            chosen = [{"outcome": "selected", "optionId": offered[kind]} for kind in kinds if kind in offered]
            return self._reply(frame, {"outcome": chosen[0] if chosen else {"outcome": "cancelled"}})

        # Never `allow_always`: it would outlast the one call that was approved.
        approval = Approval(
            frame["id"], choose("allow_once"), choose("reject_once", "reject_always"), choose()
        )
        self._calls.asked.add(params["toolCall"]["toolCallId"])
        outputs = self._on_call(params["toolCall"]) if self._turn_id else []
        call = self._calls.merge(params["toolCall"])
        if self._turn_id and not self._interrupted and self._calls.our_tool(call):
            return [*outputs, Send(approval.allow)]
        return outputs + self._ask(str(call.get("title", "A tool call")), call.get("rawInput"), approval)
