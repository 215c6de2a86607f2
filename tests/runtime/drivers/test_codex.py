import pytest

from dartlab.runtime.events import Raw
from tests.support.driver_play import Play

SERVERS = {"data": [{"name": "dartlab", "tools": {"EngineCall": {}}}]}


def greeted(login=None, servers=None, **setup):
    play = Play("codex", **setup).reply("initialize", {})
    play.reply("account/read", login or {"account": {"type": "chatgpt", "email": "kim@example.com"}})
    play.reply("config/read", {"config": {"mcp_servers": servers}})
    return play.reply("model/list", error={"message": "offline"})


def opened(servers=SERVERS):
    return greeted().reply("thread/start", {"thread": {"id": "T"}}).reply("mcpServerStatus/list", servers)


def note(method, thread="T", turn_id="U", **params):
    return {"method": method, "params": {"threadId": thread, "turnId": turn_id, **params}}


def turn_note(method, thread="T", turn_id="U", **turn):
    return {"method": method, "params": {"threadId": thread, "turn": {"id": turn_id, **turn}}}


def in_turn(play=None, turn_id="U"):
    play = (play or opened()).prompt().reply("turn/start", {"turn": {"id": turn_id}})
    return play.feed(turn_note("turn/started", turn_id=turn_id))


def message(text, item_id="m", phase="final_answer", **more):
    return {"type": "agentMessage", "id": item_id, "text": text, "phase": phase, **more}


def delta(text, item_id="m", **where):
    return note("item/agentMessage/delta", itemId=item_id, delta=text, **where)


def completed(*items, status="completed", **where):
    return turn_note("turn/completed", items=items, status=status, **where)


def test_kind_07_the_kind_of_login_that_is_billed_is_named():
    assert opened().handshake.billing == "your ChatGPT subscription"


def test_a_login_is_needed_only_where_the_provider_wants_one():
    assert greeted({"account": None, "requiresOpenaiAuth": True}).handshake.cause == "auth"
    assert greeted({"account": None, "requiresOpenaiAuth": False}).sent[-1]["method"] == "thread/start"


@pytest.mark.parametrize("resuming", [False, True])
def test_the_users_servers_are_off_and_none_merges_with_ours(resuming):
    theirs = {"dartlab": {"command": "other"}, "dartlab-cli": {}, "a.b": {}}
    config = greeted(servers=theirs, resuming=resuming).sent[-1]["params"]["config"]
    servers = config["mcp_servers"]
    assert [servers.pop(name) for name in theirs] == [{"enabled": False}] * 3
    assert [server["required"] for server in servers.values()] == [True]
    assert config["features.shell_tool"] is False


def test_a_thread_without_our_tools_fails_closed():
    assert opened({"data": [{"name": "dartlab", "tools": {}}]}).handshake.cause == "grounding"


@pytest.mark.parametrize(
    ("words", "cause"), [("no rollout found for S", "lost"), ("an active writer", "protocol")]
)
def test_only_a_thread_that_is_gone_is_lost(words, cause):
    assert greeted(resuming=True).reply("thread/resume", error={"message": words}).handshake.cause == cause


def test_a_skill_mention_is_disarmed_and_an_amount_is_not():
    [sent] = opened().prompt("$deploy: is US$383 billion right?").sent[-1]["params"]["input"]
    assert sent["text"] == "＄deploy: is US$383 billion right?"


def test_an_interrupt_waits_until_the_turn_has_started():
    play = opened().prompt().reply("turn/start", {"turn": {"id": "U"}}).interrupt()
    assert play.sent[-1]["method"] == "turn/start"
    assert play.feed(turn_note("turn/started")).request("turn/interrupt")["params"]["turnId"] == "U"


def test_notifications_may_overtake_the_reply_to_turn_start():
    play = opened().prompt().feed(turn_note("turn/started"), delta("258.9조"), completed())
    assert (play.reply("turn/start", {"turn": {"id": "U"}}).ended.status, play.answer) == (
        "completed",
        "258.9조",
    )


def test_kind_12_unknown_events_and_items_are_kept_and_the_answer_goes_on():
    odd = [{"method": "quota/hint"}, note("item/new"), note("item/started", item={"type": "new", "id": "n"})]
    play = in_turn().feed(delta("258.9"), *odd, delta("조"), completed())
    assert ([event.event for event in play.of(Raw)], play.answer) == (odd, "258.9조")


def test_kind_13_every_request_gets_a_reply():
    play = in_turn().feed({"id": 0, **note("item/tool/requestUserInput")})
    assert play.sent[-1]["error"]["code"] == -32601
    play.feed({"id": 1, **note("mcpServer/elicitation/request", message="Your name?")})
    assert play.sent[-1] == {"id": 1, "result": {"action": "decline"}}
    play.feed({"id": 2, **note("item/fileChange/requestApproval")}).interrupt()
    assert play.sent[-2] == {"id": 2, "result": {"decision": "cancel"}}


@pytest.mark.parametrize(("allow", "decision"), [(True, "accept"), (False, "decline")])
def test_an_approval_goes_to_the_caller(allow, decision):
    play = in_turn().feed({"id": 0, **note("item/commandExecution/requestApproval", command="ls")})
    assert play.approvals[0]["detail"] == "ls"
    assert play.decide(allow).sent[-1] == {"id": 0, "result": {"decision": decision}}


def test_kind_15_an_earlier_turn_or_a_child_thread_never_answers():
    play = in_turn().interrupt().feed(completed(status="interrupted"))
    play.prompt("B").feed(turn_note("turn/started"), turn_note("turn/started", thread="child", turn_id="C"))
    play.reply("turn/start", {"turn": {"id": "V"}}).feed(delta("B", turn_id="V"), delta("A"))
    play.feed(completed(message("A", "a")), completed(message("C", "c"), thread="child", turn_id="C"))
    assert (play.ended, play.answer) == (None, "B")
    assert play.feed(completed(turn_id="V")).ended.status == "completed"


def test_the_reply_to_turn_start_is_believed_when_it_repeats_an_id():
    play = in_turn(in_turn().feed(completed())).feed(completed(message("Again")))
    assert (play.ended.status, play.answer) == ("completed", "Again")


def test_usage_sums_this_turns_requests_only():
    def used(tokens, turn_id):
        return note(
            "thread/tokenUsage/updated", turn_id=turn_id, tokenUsage={"last": {"inputTokens": tokens}}
        )

    usage = (
        in_turn().feed(used(1000, "before resume"), used(100, "U"), used(20, "U"), completed()).ended.usage
    )
    assert (usage.input_tokens, usage.output_tokens) == (120, None)


@pytest.mark.parametrize(
    "frames",
    [
        [delta("258.9조"), note("item/completed", item=message("258.9조"))],
        [note("item/completed", item=message("258.9조"))],
        [],
    ],
    ids=["streamed", "no deltas", "only in turn/completed"],
)
def test_kind_19_the_answer_appears_once_and_without_commentary(frames):
    asides = [message("Maybe 300조.", "c", "commentary"), message("Still looking.", "a", delivery="async")]
    play = in_turn().feed(*(note("item/completed", item=item) for item in asides), *frames)
    assert play.feed(completed(message("258.9조"))).answer == "258.9조"


def test_oversized_closing_frames_still_end_the_turn():
    half = "가" * 200_000
    whole = message(half * 2)
    play = in_turn().feed(delta(half), delta(half), note("item/completed", item=whole), completed(whole))
    assert (play.ended.status, play.answer) == ("completed", half * 2)
