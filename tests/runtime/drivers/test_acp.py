import itertools

import pytest

from dartlab.runtime.events import ActivitySnapshot, Raw, ToolCallArgs, ToolCallResult, ToolCallStart
from tests.support.driver_play import TOOLS, Play

OPTIONS = [{"optionId": kind[::-1], "kind": kind} for kind in ("allow_always", "reject_once", "allow_once")]


def initialized(runtime_id=None, abilities=None, **setup):
    result = {"protocolVersion": 1, "agentCapabilities": abilities or {"loadSession": True}}
    return Play(runtime_id, **setup).reply("initialize", result)


def in_turn(runtime_id=None, text="What was revenue?"):
    return initialized(runtime_id).reply("session/new", {"sessionId": "S"}).prompt(text)


def update(kind, session="S", /, **fields):
    params = {"sessionId": session, "update": {"sessionUpdate": kind, **fields}}
    return {"method": "session/update", "params": params}


def say(text, session="S"):
    return update("agent_message_chunk", session, content={"type": "text", "text": text})


def permission(title="rm -rf work", options=OPTIONS, **call):
    params = {"sessionId": "S", "toolCall": {"toolCallId": "c1", "title": title, **call}, "options": options}
    return {"id": 3, "method": "session/request_permission", "params": params}  # 3 is also our prompt's id


def finish(play, reason="end_turn"):
    return play.reply("session/prompt", {"stopReason": reason})


def prompted(play):
    return play.request("session/prompt")["params"]["prompt"][0]["text"]


def menu(current, *models):
    options = [{"value": model, "name": model} for model in (current, *models)]
    option = {"id": "model", "category": "model", "currentValue": current, "options": options}
    return {"sessionId": "S", "configOptions": [option]}


def test_an_agent_that_declares_http_gets_the_endpoint_and_any_other_the_bridge():
    [http] = initialized(abilities={"mcpCapabilities": {"http": True}}).sent[-1]["params"]["mcpServers"]
    assert (http["url"], http["headers"][0]["value"]) == (TOOLS.url, f"Bearer {TOOLS.token}")
    [stdio] = initialized().sent[-1]["params"]["mcpServers"]
    assert (stdio["command"], *stdio["args"]) == TOOLS.bridge_argv
    assert stdio["env"] == [{"name": "BRIDGE_TOKEN", "value": TOOLS.token}]


def test_another_protocol_version_is_refused():
    assert "version 2" in Play().reply("initialize", {"protocolVersion": 2}).handshake.reason


def test_a_missing_login_is_reported_without_the_agents_account_details():
    failed = (
        initialized().reply("session/new", error={"code": -32000, "message": "kim@example.com"}).handshake
    )
    assert (failed.cause, "kim" in failed.reason) == ("auth", False)
    assert "dartlab setup generic" in failed.reason


def test_a_reply_of_the_wrong_shape_fails_the_handshake():
    assert initialized().reply("session/new", {"session": 1}).handshake.cause == "protocol"


def test_instructions_go_with_the_first_prompt_only():
    play = in_turn()
    assert prompted(play).startswith("<instructions>\nBe exact.")
    assert prompted(finish(play).prompt("And in 2022?")) == "And in 2022?"


@pytest.mark.parametrize("question", ["/clear", "  /init", "$memory show", "!ls"])
def test_a_question_never_begins_like_a_command(question):
    assert prompted(finish(in_turn()).prompt(question)) == f"Question: {question}"


def test_mentions_are_disarmed_and_addresses_are_not():
    play = finish(in_turn()).prompt("Read @/etc/notes and a@./x, then write to ir@example.com")
    assert prompted(play) == "Read ＠/etc/notes and a＠./x, then write to ir@example.com"


def test_a_hosted_fallback_model_never_gets_the_question_unasked():
    assert initialized("opencode").reply("session/new", menu("opencode/free")).handshake.cause == "auth"
    wanted = initialized("opencode", fallback_model_wanted=True).reply("session/new", menu("opencode/free"))
    assert wanted.handshake.model == "opencode/free"
    logged_in = initialized("opencode").reply("session/new", menu("opencode/free", "vendor/paid"))
    assert logged_in.request("session/set_config_option")["params"]["value"] == "vendor/paid"
    assert logged_in.reply("session/set_config_option", {}).handshake.model == "vendor/paid"


def test_a_model_that_the_agent_refuses_fails_the_handshake_in_its_words():
    session = {"sessionId": "S", "models": {"currentModelId": "a", "availableModels": [{"modelId": "a"}]}}
    play = initialized(model="b").reply("session/new", session)
    assert (
        "no such model"
        in play.reply("session/set_model", error={"message": "no such model"}).handshake.reason
    )


def test_kind_12_an_unknown_update_is_kept_and_the_answer_goes_on():
    play = finish(in_turn().feed(say("258.9"), update("quota_hint"), {"type": "quota_hint"}, say("조")))
    assert (len(play.of(Raw)), play.answer, play.ended.status) == (2, "258.9조", "completed")


@pytest.mark.parametrize("method", ["fs/read_text_file", "elicitation/create", "session/request_permission"])
def test_kind_13_a_request_that_is_unknown_or_malformed_gets_an_error(method):
    play = in_turn().feed({"id": 0, "method": method, "params": {}})
    assert (play.sent[-1]["id"], play.sent[-1]["error"]["code"]) == (0, -32601)


def test_kind_13_cancelling_answers_open_and_later_approvals():
    play = in_turn().feed(permission()).interrupt()
    cancelled = {"jsonrpc": "2.0", "id": 3, "result": {"outcome": {"outcome": "cancelled"}}}
    assert [play.sent[-2]["method"], play.sent[-1]] == ["session/cancel", cancelled]
    assert play.feed(permission("dartlab_EngineCall")).sent[-2:] == [cancelled, cancelled]
    assert finish(play, "cancelled").ended.status == "cancelled"


def test_kind_15_other_sessions_and_a_cancelled_turn_do_not_answer():
    play = finish(in_turn().feed(say("A")).interrupt(), "cancelled")
    old_prompt = play.request("session/prompt")["id"]
    play.feed(say("late A")).prompt("B").feed(say("B"), say("child", session="other"))
    play.feed({"id": old_prompt, "result": {"stopReason": "end_turn"}})
    assert (play.ended, play.answer) == (None, "B")


def test_kind_17_history_replayed_by_load_joins_no_answer():
    old_call = update("tool_call", toolCallId="old", title="dartlab_EngineCall", status="completed")
    play = (
        initialized(resuming=True).feed(say("old one"), old_call, say("old two")).reply("session/load", None)
    )
    assert (play.handshake.native_id, play.events) == ("S", [])
    assert finish(play.prompt("Next").feed(say("new"))).answer == "new"
    assert prompted(play) == "Next"


def test_a_conversation_that_cannot_be_loaded_is_lost():
    assert initialized(resuming=True).reply("session/load", error={"code": -32002}).handshake.cause == "lost"
    assert initialized(abilities={"loadSession": False}, resuming=True).handshake.cause == "lost"


def test_kind_19_commentary_is_no_part_of_the_answer():
    play = in_turn().feed(say("Maybe 300조."), update("tool_call", toolCallId="c", title="x"), say("258.9조"))
    assert finish(play).answer == "258.9조"


@pytest.mark.parametrize("options", list(itertools.permutations(OPTIONS)))
@pytest.mark.parametrize(("allow", "kind"), [(True, "allow_once"), (False, "reject_once")])
def test_kind_20_options_are_chosen_by_kind(options, allow, kind):
    play = in_turn().feed(permission(options=options)).decide(allow)
    assert play.sent[-1]["result"]["outcome"] == {"outcome": "selected", "optionId": kind[::-1]}
    assert play.ended is None


def test_kind_20_allowing_once_never_becomes_allowing_always():
    play = in_turn().feed(permission(options=OPTIONS[:2])).decide(True)
    assert play.sent[-1]["result"]["outcome"] == {"outcome": "cancelled"}


@pytest.mark.parametrize(
    "call",
    [
        {"title": "dartlab_EngineCall"},
        {"title": 'dartlab__EngineCall: {"apiRef": "scan"}'},
        {"title": "EngineCall(apiRef: scan)", "toolCallId": "mcp_dartlab_EngineCall__1"},
    ],
)
def test_our_own_tools_need_no_approval(call):
    play = in_turn().feed(permission(**call))
    assert (play.approvals, play.sent[-1]["result"]["outcome"]["optionId"]) == ([], "allow_once"[::-1])


@pytest.mark.parametrize(
    "call",
    [
        {"title": "dartlab_EngineCall", "kind": "execute"},
        {"title": "dartlab_EngineCall; rm x"},
        {"title": "x_EngineCall"},
    ],
)
def test_a_call_that_only_looks_like_ours_is_asked_about_or_refused(call):
    assert len(in_turn().feed(permission(**call)).approvals) == 1
    refused = in_turn("cline").feed(permission(**call))
    assert (refused.approvals, refused.sent[-1]["result"]["outcome"]["optionId"]) == ([], "reject_once"[::-1])


def test_kind_22_a_shell_that_was_used_without_asking_is_reported():
    ran = update("tool_call", toolCallId="c1", title="ls ~", kind="execute", status="completed")
    [notice] = in_turn().feed(ran, ran).of(ActivitySnapshot)
    assert notice.content["text"].endswith("without asking: ls ~")
    assert in_turn().feed(permission(kind="execute")).decide(True).feed(ran).of(ActivitySnapshot) == []


def test_a_calls_parts_may_arrive_in_any_order():
    call = {"toolCallId": "c", "title": "dartlab__EngineCall: {}", "rawInput": {"a": 1}}
    output = {"isError": True, "content": [{"type": "text", "text": "No such company."}]}
    play = in_turn().feed(
        update("tool_call_update", **call, status="completed", rawOutput=output),
        update("tool_call", **call, status="pending"),
    )
    assert [event.tool_call_name for event in play.of(ToolCallStart)] == ["EngineCall"]
    assert [event.delta for event in play.of(ToolCallArgs)] == ['{"a":1}']
    assert [(event.content, event.is_error) for event in play.of(ToolCallResult)] == [
        ("No such company.", True)
    ]


def test_a_retry_told_as_a_thought_retracts_the_text_before_it():
    retry = update("agent_thought_chunk", content={"type": "text", "text": "[Retry 2/10] busy"})
    play = finish(in_turn().feed(say("25"), retry, say("258.9조")))
    assert ([event.activity_type for event in play.of(ActivitySnapshot)], play.answer) == (
        ["retry"],
        "258.9조",
    )


def test_a_providers_json_error_is_reduced_to_its_message():
    error = {"code": 401, "message": '{"error": {"message": "The key is not valid."}}'}
    assert in_turn().reply("session/prompt", error=error).ended.error == "The key is not valid."


@pytest.mark.parametrize(("reason", "status"), [("max_tokens", "incomplete"), ("refusal", "failed")])
def test_an_early_stop_is_not_a_completed_turn(reason, status):
    assert finish(in_turn().feed(say("258")), reason).ended.status == status


def test_cost_is_this_turns_share_of_the_sessions_total():
    def spend(play, total):
        return finish(play.feed(update("usage_update", cost={"amount": total, "currency": "USD"})))

    play = spend(in_turn(), 0.25)
    assert spend(play.prompt(), 0.75).ended.usage.cost_usd == 0.5


@pytest.mark.parametrize("id_first", [True, False])
def test_oversized_frames_still_end_the_turn_and_get_their_reply(id_first):
    def ordered(request_id, **body):
        return {"id": request_id, **body} if id_first else {**body, "id": request_id}

    padding = {"id": 99, "text": "x" * (1 << 20)}
    play = in_turn().feed(ordered(7, method="session/request_permission", params=padding))
    assert (play.sent[-1]["id"], "error" in play.sent[-1]) == (7, True)
    play.feed(ordered(3, result={"stopReason": "end_turn", "_meta": padding}))
    assert play.ended.status == "completed"
