"""Runs one tool call: limits, validation, the journal. Whatever goes wrong, the model is told."""

import logging
import secrets
import time
from collections.abc import Mapping
from typing import Any

import msgspec

from dartlab.base.errors import DartLabError, UsageError
from dartlab.base.home import isolated_data
from dartlab.evidence.journal import Call
from dartlab.tools.arguments import did_you_mean, validated
from dartlab.tools.paging import fitted
from dartlab.tools.registry import Tool, offered_tools
from dartlab.tools.turn import CallContext, Reply, ToolTurn

_log = logging.getLogger(__name__)
# `dartlab mcp` has no turns, so a repeat has to expire by the clock.
_REPEAT_SECONDS = 300
_REPEAT_NOTICE = "You already made this exact call. This is the recorded result; do not repeat it.\n"


def call_tool(turn: ToolTurn, name: str, arguments: Mapping[str, Any], call_id: str | None = None) -> Reply:
    key = msgspec.json.encode([name, arguments], order="sorted")
    with turn.lock:
        turn.attempts += 1
        if turn.call_limit is not None and turn.attempts > turn.call_limit:
            return Reply(
                f"This turn has used its {turn.call_limit} tool calls. Answer now with the evidence "
                "that you have, and say what is missing.",
                is_error=True,
            )
        fresh_since = time.monotonic() - _REPEAT_SECONDS
        turn.replies = {key: kept for key, kept in turn.replies.items() if kept[0] > fresh_since}
        if key in turn.replies:
            return Reply(fitted(_REPEAT_NOTICE + turn.replies[key][1].text))

    context = CallContext(turn, name[:100], (call_id or f"call-{secrets.token_hex(4)}")[:100])
    started_at = time.time()
    tools = offered_tools()
    reply = _run(tools, name, arguments, context)
    call = Call(
        call_id=context.call_id,
        tool=context.tool,
        capability=context.capability,
        arguments=dict(arguments) if not reply.is_error and tools[name].journal_arguments else None,
        ok=not reply.is_error,
        refs=tuple(dict.fromkeys(context.refs)),
        started_at=started_at,
        seconds=round(time.time() - started_at, 3),
    )
    turn.conversation.journal.add_call(turn.outcome_id, turn.conversation.id, call)
    with turn.lock:
        turn.calls.append(call)
        # A draft check depends on the evidence gathered since, so only calls that fetch are repeated.
        if call.ok and name != "Verify":
            turn.replies[key] = time.monotonic(), reply
    return reply


def _run(tools: Mapping[str, Tool], name: str, arguments: Mapping[str, Any], context: CallContext) -> Reply:
    try:
        if name not in tools:
            raise UsageError(
                f"There is no tool {name[:100]!r}.{did_you_mean(name, tools)} The tools: {', '.join(tools)}."
            )
        tool = tools[name]
        with isolated_data(context.turn.data_folder):
            return Reply(fitted(tool.run(validated(tool.arguments, arguments, name), context)))
    except DartLabError as error:
        return Reply(fitted(f"Error: {error}"), is_error=True)
    except Exception as error:
        _log.exception("The tool %s failed", name)
        return Reply(
            fitted(f"Error: {name} failed ({type(error).__name__}: {error}). Tell the user what is missing."),
            is_error=True,
        )
