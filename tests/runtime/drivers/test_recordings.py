"""Exchanges with the real CLIs, made by record.py, replayed in chunks of several sizes."""

import json
from types import SimpleNamespace

import pytest

from dartlab.runtime.events import ReasoningMessageChunk, ToolCallResult, ToolCallStart
from tests.runtime.drivers.record import ANSWER, ELIDED, FALSE_START, RECORDINGS, THOUGHT, gist
from tests.support.driver_play import TOOLS, Play

RUNTIMES = ("claude", "cline", "codex", "gemini", "opencode")


@pytest.fixture(params=RUNTIMES)
def runtime(request):
    return request.param


@pytest.fixture(params=[1, 7, 4096], ids="chunk {}".format)  # 1 and 7 cut through Hangul syllables
def replay(request, runtime):
    def played(name):
        text = (RECORDINGS / runtime / f"{name}.jsonl").read_text(encoding="utf-8")
        first, *entries = map(json.loads, text.rstrip("\n").split("\n"))
        tools = SimpleNamespace(**vars(TOOLS) | {"tool_names": tuple(first["setup"].pop("tools"))})
        play, unread, prompt_ids = Play(runtime, tools=tools, **first["setup"]), "", {}

        def catch_up():
            nonlocal unread
            for recorded, fresh in prompt_ids.items():
                unread = unread.replace(recorded, fresh)
            content, unread = unread.encode(), ""
            for start in range(0, len(content), request.param):
                play.read(content[start : start + request.param])

        for entry in entries:
            if "agent" in entry:
                unread += json.dumps(entry["agent"], ensure_ascii=False) + "\n"
            elif entry.get("do") in {"prompt", "interrupt"}:
                catch_up()
                getattr(play, entry["do"])()
            elif "uuid" in entry:
                prompt_ids[entry["uuid"]] = play.sent[-1]["uuid"]
        catch_up()
        assert list(map(gist, play.sent)) == [entry["dartlab"] for entry in entries if "dartlab" in entry]
        return play

    return played


def test_a_tool_turn(replay, runtime):
    play = replay("tool_turn")
    assert (play.ended.status, play.answer) == ("completed", ANSWER)
    assert [call.tool_call_name for call in play.of(ToolCallStart)] == ["RunPython"]
    assert [result.is_error for result in play.of(ToolCallResult)] == [False]
    assert THOUGHT in "".join(chunk.delta for chunk in play.of(ReasoningMessageChunk))
    assert play.ended.usage.output_tokens == {"cline": None, "opencode": 20}.get(runtime, 40)


def test_kind_17_a_resumed_conversation_brings_nothing_old_along(replay):
    play = replay("resume")
    assert (play.ended.status, play.answer, play.of(ToolCallStart)) == ("completed", ANSWER, [])


def test_an_interrupt_keeps_the_text_so_far(replay):
    play = replay("interrupt")
    assert (play.ended.status, play.answer) == ("cancelled", FALSE_START)


def test_a_cut_stream_is_retracted_wherever_the_agent_tells_of_its_retry(replay, runtime):
    # OpenCode goes on in a new message, and Cline gives no sign at all.
    untold = {"opencode": f"{FALSE_START}\n\n{ANSWER}", "cline": FALSE_START + ANSWER}
    assert replay("cut_stream").answer == untold.get(runtime, ANSWER)


def test_kind_14_a_usage_limit_fails_the_turn_in_the_runtimes_words(replay):
    play = replay("usage_limit")
    assert (play.ended.status, play.ended.error, play.answer) == ("failed", ELIDED, "")
