import pytest

from dartlab.runtime.events import ActivitySnapshot, Raw, TextMessageContent
from tests.support.driver_play import Play

OURS = ["mcp__dartlab__EngineCall", "mcp__dartlab__ReadSkill"]
CONNECTED = {"name": "dartlab", "status": "connected", "tools": [{"name": "EngineCall"}]}


def respond(play, subtype, **body):
    request = next(
        frame for frame in reversed(play.sent) if frame.get("request", {}).get("subtype") == subtype
    )
    response = {"subtype": "success", "request_id": request["request_id"], "response": body}
    return play.feed({"type": "control_response", "response": response})


def opened(account=None, server=CONNECTED):
    return respond(respond(Play("claude"), "initialize", account=account), "mcp_status", mcpServers=[server])


def in_turn():
    return opened().prompt()


def prompt_id(play):
    return next(frame["uuid"] for frame in reversed(play.sent) if frame["type"] == "user")


def delta(text, **more):
    event = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}
    return {"type": "stream_event", "event": event, **more}


def record(text, **more):
    return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}, **more}


def result(**fields):
    return {"is_error": False, "num_turns": 1, "subtype": "success", **fields, "type": "result"}


def request(subtype, **fields):
    return {"type": "control_request", "request_id": "c1", "request": {"subtype": subtype, **fields}}


def test_no_prompt_is_sent_until_the_tools_are_connected():
    play = opened(server={"name": "dartlab", "status": "pending"})
    assert play.handshake is None
    assert respond(play, "mcp_status", mcpServers=[CONNECTED]).handshake.tool_names == ("EngineCall",)
    assert play.events == []  # the reply echoes the bearer token


@pytest.mark.parametrize("server", [{**CONNECTED, "status": "failed"}, {**CONNECTED, "tools": []}, {}])
def test_a_server_that_failed_or_lists_nothing_fails_closed(server):
    assert opened(server=server).handshake.cause == "grounding"


@pytest.mark.parametrize(
    ("account", "billing"),
    [
        (
            {"email": "kim@example.com", "apiKeySource": "ANTHROPIC_API_KEY"},
            "the API key in ANTHROPIC_API_KEY",
        ),
        ({"email": "kim@example.com", "subscriptionType": "max"}, "your Claude subscription"),
        ({"apiProvider": "bedrock"}, "your bedrock account"),
    ],
)
def test_kind_07_the_kind_of_login_that_is_billed_is_named(account, billing):
    assert opened(account).handshake.billing == billing


def test_a_conversation_that_is_gone_is_lost():
    gone = result(is_error=True, errors=["Not found"], startup_failure_reason="resume_target_not_found")
    assert Play("claude", resuming=True).feed(gone).handshake.cause == "lost"


def test_kind_12_an_unknown_event_is_kept_and_the_answer_goes_on():
    odd = [
        {"type": "quota_hint"},
        {"type": "system", "subtype": "new", "event": "text"},
        {"type": "assistant"},
    ]
    play = in_turn().feed(delta("258.9"), *odd, delta("조"), record("258.9조"), result())
    assert ([event.event for event in play.of(Raw)], play.answer) == (odd, "258.9조")


def test_kind_13_every_request_gets_a_reply():
    play = in_turn().feed(request("elicitation"))
    assert play.sent[-1]["response"] | {"error": ""} == {"request_id": "c1", "subtype": "error", "error": ""}
    play.feed(request("can_use_tool", tool_name="Bash", input={"command": "ls"})).interrupt()
    assert play.sent[-2]["response"]["response"]["behavior"] == "deny"


@pytest.mark.parametrize(("allow", "behavior"), [(True, "allow"), (False, "deny")])
def test_an_approval_goes_to_the_caller(allow, behavior):
    play = in_turn().feed(request("can_use_tool", tool_name="Bash", input={"command": "ls"}))
    assert play.approvals[0]["detail"] == '{"command":"ls"}'
    assert play.decide(allow).sent[-1]["response"]["response"]["behavior"] == behavior


def test_a_withdrawn_approval_is_not_answered():
    play = in_turn().feed(request("can_use_tool", tool_name="Bash"))
    sent = len(play.sent)
    play.feed({"type": "control_cancel_request", "request_id": "c1"}).decide(True)
    assert (len(play.sent), play.events[-1].value["decision"]) == (sent, "cancelled")


def test_kind_14_an_error_dressed_as_success_fails_the_turn():
    words = "주간 한도 도달"
    play = in_turn().feed(record(words, is_api_error_message=True), result(is_error=True, result=words))
    assert (play.ended.status, play.ended.error, play.answer) == ("failed", words, "")


def test_kind_14_a_quota_warning_does_not():
    warning = {"type": "rate_limit_event", "rate_limit_info": {"status": "allowed_warning"}}
    play = in_turn().feed(warning, record("258.9조"), result())
    assert (play.ended.status, len(play.of(ActivitySnapshot))) == ("completed", 1)


def test_kind_15_a_cancelled_turn_or_a_subagent_never_answers_the_next():
    play = in_turn().interrupt()
    first = prompt_id(play)
    assert respond(play, "interrupt", cancelled=[first]).ended.status == "cancelled"
    play.prompt("B").feed(delta("B"), delta("child", parent_tool_use_id="t1"), record("B"))
    play.feed(record("A", user_message_uuid=first), result(result="A", user_message_uuid=first))
    assert (play.ended, play.answer) == (None, "B")
    assert play.feed(result(user_message_uuid=prompt_id(play))).ended.status == "completed"


@pytest.mark.parametrize(
    "frames",
    [
        [delta("258"), delta(".9조"), record("258.9조")],
        [record("258.9조")],
        [delta("258"), record("258.9조")],
        [delta("285.9조"), record("258.9조")],
        [],
    ],
    ids=["streamed", "no deltas", "deltas lost", "deltas differ", "only in the result"],
)
def test_kind_19_the_answer_appears_once(frames):
    assert in_turn().feed(*frames, result(result="258.9조")).answer == "258.9조"


@pytest.mark.parametrize(("offered", "words"), [([*OURS, "Bash"], "Bash"), ([], "none of DartLab's tools")])
def test_kind_22_the_advertised_tools_are_compared_with_ours(offered, words):
    play = in_turn().feed({"type": "system", "subtype": "init", "tools": offered}, delta("I ran ls."))
    assert (play.ended.status, play.ended.reusable, play.of(TextMessageContent)) == ("failed", False, [])
    assert words in play.ended.error
    assert play.sent[-1]["request"]["subtype"] == "interrupt"


def test_a_harmless_builtin_is_let_through():
    init = {"type": "system", "subtype": "init", "tools": [*OURS, "DeferredToolPlaceholder"]}
    assert in_turn().feed(init).ended is None


@pytest.mark.parametrize(("is_error", "status"), [(False, "completed"), (True, "failed")])
def test_oversized_closing_frames_still_end_the_turn(is_error, status):
    half = "가" * 200_000
    play = in_turn().feed(
        delta(half), delta(half), record(half * 2), result(is_error=is_error, result=half * 2)
    )
    assert (play.ended.status, play.answer) == (status, half * 2)
