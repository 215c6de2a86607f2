"""Claude Code's stream-json protocol."""

import uuid

from dartlab.runtime.drivers.base import Approval, BaseDriver, peek
from dartlab.runtime.drivers.claude_frames import (
    PREFIX,
    billing,
    control_request,
    control_response,
    failure_text,
    is_denied,
    turn_usage,
)
from dartlab.runtime.drivers.contract import SERVER_NAME, DriverSetup, Frame, Model, Opened, Output, Send
from dartlab.runtime.drivers.stream import text_of
from dartlab.runtime.events import ReasoningMessageChunk, TextMessageContent, notice

_POLL_SECONDS = 0.02
_QUIET_SYSTEM_FRAMES = frozenset({"status", "thinking_tokens", "ui_invalidate"})


class ClaudeDriver(BaseDriver):
    def __init__(self, setup: DriverSetup) -> None:
        super().__init__(setup)
        self._greeting: Frame | None = None
        self._arrived: tuple[str, ...] | None = None
        self._settings: Frame = {}
        self._polls = 0
        self._model = setup.model
        self._blocks_begun = 0
        self._block_id = ""  # of the text block that is streaming
        self._block_deltas: list[str] = []

    def receive(self, frame: Frame) -> list[Output]:
        if self._block_id:
            try:
                text = frame["event"]["delta"]["text"]
                if type(text) is str and text and not frame.get("parent_tool_use_id"):
                    self._block_deltas.append(text)
                    return [TextMessageContent(self._block_id, text)]
            except (KeyError, TypeError):
                pass
        return self._receive_slowly(frame)

    def oversized(self, head: bytes, tail: bytes) -> list[Output]:
        edges = head + tail
        if peek(head, "type") == "control_request":
            return self._refuse({"type": "control_request", "request_id": peek(edges, "request_id")})
        if (is_error := peek(edges, "is_error")) is not None and peek(edges, "num_turns") is not None:
            keys = ("terminal_reason", "user_message_uuid", "subtype")
            return self._interpret(
                {key: peek(edges, key) for key in keys} | {"type": "result", "is_error": is_error}
            )
        if peek(head, "type") == "assistant":
            return self._stream.end_text(self._take_block())  # the deltas have to stand as the record
        return []

    def _interpret(self, frame: Frame) -> list[Output]:
        kind = frame["type"]
        match kind:
            case "control_response":
                return self._on_response(frame["response"])
            case "control_request":
                return self._on_request(frame)
            case "control_cancel_request":
                return self._withdraw(frame["request_id"])
            case "result" if self._greeting is None or self._arrived is None:
                lost = self._setup.resuming and frame.get("startup_failure_reason", "resume").startswith(
                    "resume"
                )
                return self._fail_open(failure_text(frame), "lost" if lost else "protocol")
            case "system" if frame["subtype"] in _QUIET_SYSTEM_FRAMES:
                return []
        handle = {
            "stream_event": self._on_stream_event,
            "assistant": self._on_assistant,
            "user": self._on_user,
            "system": self._on_system,
            "result": self._on_result,
            "command_lifecycle": self._on_lifecycle,
            "rate_limit_event": self._on_rate_limit,
        }.get(kind)
        if handle is None:
            return self._unknown(frame)
        owner = frame.get("user_message_uuid") or frame.get("command_uuid") or self._turn_id
        is_ours = self._turn_id and owner == self._turn_id and not frame.get("parent_tool_use_id")
        return handle(frame) if is_ours else []

    # Opening

    def open(self) -> list[Output]:
        return [control_request("initialize"), control_request("get_settings"), self._poll(0.0)]

    def _poll(self, delay: float) -> Send:
        self._polls += 1
        return Send(control_request("mcp_status", self._polls).frame, delay)

    def _on_response(self, response: Frame) -> list[Output]:
        """These replies hold the account and the bearer token, so they never become events."""
        request, body = str(response.get("request_id")).partition(":")[0], response.get("response") or {}
        if request == "interrupt":
            return self._end_turn("cancelled") if self._turn_id in body.get("cancelled", ()) else []
        if request == "get_settings":  # not waited for: each turn's init frame shows the same
            self._settings = body
            return []
        if response.get("subtype") == "error":
            return self._fail_open(f"{self._manifest.name} refused {request}: {response.get('error')}")
        if request == "initialize":
            self._greeting = body
        elif request == "mcp_status":
            servers = {server.get("name"): server for server in body.get("mcpServers", ())}
            ours = servers.get(SERVER_NAME, {"status": "it did not load the server"})
            if ours.get("status") == "pending":
                return [self._poll(_POLL_SECONDS)]
            if ours.get("status") != "connected":
                return self._fail_grounding(ours.get("error") or ours.get("status"))
            self._arrived = tuple(tool["name"].removeprefix(PREFIX) for tool in ours.get("tools", ()))
        else:
            return []
        return self._opened()

    def _opened(self) -> list[Output]:
        if self._greeting is None or self._arrived is None:
            return []
        allowed = tuple(tool for tool in self._arrived if not is_denied(tool, self._settings))
        if not allowed:
            return self._fail_grounding("it lists none of them. Look for a deny rule in its settings.")
        models = tuple(
            Model(model["value"], model.get("displayName", model["value"]), model["value"] == "default")
            for model in self._greeting.get("models", ())
        )
        opened = Opened(
            native_id=self._setup.native_id,
            models=models,
            model=(self._settings.get("applied") or {}).get("model") or self._model,
            tools_confirmed=True,
            tool_names=allowed,
            billing=billing(self._greeting.get("account") or {}),
        )
        return [opened]

    # A turn

    def prompt(self, text: str) -> list[Output]:
        self._begin_turn(str(uuid.uuid4()))
        self._block_id = ""
        message = {"role": "user", "content": self._without_mentions(text)}
        # Without `client_composed`, the CLI runs a leading /command and sends the model any @/file.
        return [Send({"type": "user", "uuid": self._turn_id, "client_composed": True, "message": message})]

    def interrupt(self) -> list[Output]:
        if not self._turn_id:
            return []
        self._interrupted = True
        # Without `cancel_queued`, an interrupt that overtakes its prompt is acknowledged and lost.
        return [*self._cancel_approvals(), control_request("interrupt", self._turn_id, cancel_queued=True)]

    def _take_block(self) -> str:
        """The id of the streaming text block, which stops being that; a fresh id if there is none."""
        self._blocks_begun += 1
        block_id, self._block_id = self._block_id, ""
        return block_id or f"{self._turn_id}-{self._blocks_begun}"

    def _on_stream_event(self, frame: Frame) -> list[Output]:
        if "abandoned_blocks" in frame and not self._interrupted:
            # Blocks that were finished have been settled already, and stand.
            return self._stream.retract_text(self._take_block())
        event = frame["event"]
        if event["type"] == "content_block_start":
            return self._stream.end_text(self._take_block())
        delta = event.get("delta") or {}
        if delta.get("type") == "thinking_delta" and delta["thinking"]:
            return [ReasoningMessageChunk(message_id=f"{self._turn_id}-reasoning", delta=delta["thinking"])]
        if delta.get("type") == "text_delta" and delta["text"]:
            block_id = self._block_id or self._take_block()
            outputs = self._stream.add_text(block_id, delta["text"])
            self._block_id, self._block_deltas = block_id, self._stream.open_texts[block_id]
            return outputs
        return []

    def _on_assistant(self, frame: Frame) -> list[Output]:
        if frame.get("is_api_error_message") or frame["message"].get("model") == "<synthetic>":
            return []  # the CLI's own words, which the result repeats
        outputs: list[Output] = []
        for block in frame["message"]["content"]:
            if block["type"] == "text":
                outputs += self._stream.settle_text(self._take_block(), block["text"])
            elif block["type"] == "tool_use":
                name = block["name"].removeprefix(PREFIX)
                outputs += self._stream.start_call(block["id"], name, block.get("input"))
        return outputs

    def _on_user(self, frame: Frame) -> list[Output]:
        content = frame["message"]["content"]
        outputs: list[Output] = []
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_result":
                text, failed = text_of(block.get("content")), bool(block.get("is_error"))
                outputs += self._stream.end_call(block["tool_use_id"], text, is_error=failed)
        return outputs

    def _on_system(self, frame: Frame) -> list[Output]:
        if frame["subtype"] == "init":
            self._model = frame.get("model")
            return self._check_offered(frame["tools"])
        if frame["subtype"] == "api_retry":
            cause = frame.get("error_status") or "no reply"
            text = f"Retry {frame['attempt']}/{frame['max_retries']}: the model request failed ({cause})."
            return self._retrying(text)
        return self._unknown(frame)

    def _check_offered(self, offered: list[str]) -> list[Output]:
        ours = {PREFIX + name for name in self._setup.tools.tool_names}
        name = self._manifest.name
        if foreign := sorted(set(offered) - ours - set(self._manifest.harmless_builtins)):
            error = f"{name} offered the model tools that are not DartLab's: {', '.join(foreign)}."
        elif ours.isdisjoint(offered):
            error = f"{name} offered the model none of DartLab's tools. Look for a deny rule in its settings."
        elif withheld := sorted(ours - set(offered)):
            return [notice(f"{name} withholds {', '.join(withheld)} from the model.")]
        else:
            return []
        return self.interrupt() + self._end_turn("failed", error, reusable=False)

    def _on_rate_limit(self, frame: Frame) -> list[Output]:
        if frame["rate_limit_info"]["status"] == "allowed_warning":
            return [notice(f"{self._manifest.name} is close to its usage limit.")]
        return []

    def _on_lifecycle(self, frame: Frame) -> list[Output]:
        """A prompt that is withdrawn while it waits gets no result."""
        return self._end_turn("cancelled") if frame["state"] == "cancelled" and self._interrupted else []

    def _on_result(self, frame: Frame) -> list[Output]:
        self._block_id = ""
        usage = turn_usage(frame, self._model)
        if str(frame.get("terminal_reason")).startswith("aborted"):
            return self._end_turn("cancelled", usage=usage)
        if frame.get("subtype") == "error_max_turns":
            return self._end_turn("incomplete", failure_text(frame), usage)
        if frame.get("is_error"):  # a failed request still says `subtype: success`
            return self._end_turn("failed", failure_text(frame), usage)
        outputs: list[Output] = []
        if not self._stream.has_text and isinstance(frame.get("result"), str):
            outputs = self._stream.settle_text(self._take_block(), frame["result"])
        if frame.get("stop_reason") == "max_tokens":
            return outputs + self._end_turn("incomplete", "The model reached its output limit.", usage)
        return outputs + self._end_turn("completed", usage=usage)

    # Requests from the CLI

    def _on_request(self, frame: Frame) -> list[Output]:
        request = frame["request"]
        if request["subtype"] != "can_use_tool":
            return self._unknown(frame)

        def answer(**body: object) -> Frame:
            return control_response(frame, subtype="success", response=body)

        approval = Approval(
            frame["request_id"],
            allow=answer(behavior="allow", updatedInput=request.get("input", {})),
            deny=answer(behavior="deny", message="The user refused this call."),
            cancel=answer(behavior="deny", message="The user cancelled the turn."),
        )
        if request["tool_name"] in {PREFIX + name for name in self._setup.tools.tool_names}:
            return [Send(approval.allow)]
        return self._ask(request["tool_name"], request.get("input"), approval)

    def _refuse(self, frame: Frame) -> list[Output]:
        if frame.get("type") != "control_request":
            return []
        return [Send(control_response(frame, subtype="error", error="DartLab does not handle this request."))]
