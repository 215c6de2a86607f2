import json

import pytest

from dartlab.runtime import events as ours
from dartlab.server.agui import RunAgentInput, Translator
from tests.support.fake_agent import script
from tests.support.http_server import kinds
from tests.support.invented_filings import PANEL
from tests.support.needs import CHECKOUT

AGENTS = CHECKOUT / "tests" / "agents"
WAITS = script(["begin_call"], ["say", "So far"], ["wait_for_cancel"])


def run_input(**more):
    return {
        "threadId": "t",
        "runId": "r",
        "messages": [{"id": "u", "role": "user", "content": "hello"}],
        **more,
    }


@pytest.fixture
def client(server, shared_box):
    if not (AGENTS / "node_modules" / "@ag-ui" / "client").exists():
        pytest.skip("needs @ag-ui/client: run `npm ci` in tests/agents")

    def ask(*questions):
        order = {
            "url": f"{server.url}/api/agui",
            "forwardedProps": {"runtimeId": "fake"},
            "questions": questions,
        }
        done = shared_box.run("node", AGENTS / "run_agui.mjs", json.dumps(order))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return ask


def test_the_npm_client_accepts_good_failed_and_cancelled_runs_of_one_thread(client):
    seen = client(
        {"text": script(["think", "Hmm."], ["big_frame", 100], PANEL, ["say", "One."])},
        {"text": script(["begin_call"], ["say", "Two"], ["fail", "Weekly limit reached"])},
        {"text": WAITS, "stop": "cancel"},
        {"text": script(["say", "Four."])},
    )
    good, failed, cancelled, _ = (events[-1] for events in seen["runs"])
    assert (good["runId"], good["outcome"], good["result"]["answer"]) == (
        "run-0",
        {"type": "success"},
        "One.",
    )
    assert good["result"]["refs"]
    assert failed["type"] == "RUN_ERROR"
    assert "Weekly limit reached" in failed["message"]
    assert failed["metadata"]["result"]["answer"] == "Two"
    assert cancelled["outcome"] == {"type": "cancelled"}

    answers = [
        one["content"] for one in seen["messages"] if one["role"] == "assistant" and one.get("content")
    ]
    assert answers == ["One.", "Two", "So far", "Four."]
    assert len({events[0]["metadata"]["sessionId"] for events in seen["runs"]}) == 1
    assert "RAW" not in kinds(seen["runs"][0])
    assert seen["warnings"] == []


def test_closing_the_stream_cancels_the_run(server):
    body = run_input(forwardedProps={"runtimeId": "fake"}, threadId="closed")
    body["messages"][0]["content"] = WAITS
    with server.events("POST", "/api/agui", json=body) as events:
        session_id = next(events)["metadata"]["sessionId"]
    assert server.replay(session_id)[-1]["result"]["status"] == "cancelled"


def test_a_thread_that_the_server_has_forgotten_is_found_in_the_clients_state(server):
    session_id = server.ask("hello")["sessionId"]
    history = [{"id": "old", "role": "tool", "content": "x" * 2**21}, *run_input()["messages"]]
    body = run_input(threadId="old", state={"threadId": "old", "sessionId": session_id}, messages=history)
    with server.events("POST", "/api/agui", json=body) as events:
        assert list(events)[-1]["result"]["sessionId"] == session_id


@pytest.mark.parametrize("messages", [[], [{"role": "user", "content": [{"type": "image"}]}]])
def test_an_input_without_a_text_question_is_refused(server, messages):
    assert server.post("/api/agui", json=run_input(messages=messages)).status_code == 400


def test_retracted_text_is_replaced_and_the_history_is_kept():
    history = run_input()["messages"]
    batch = [
        ours.TextMessageStart("m1"),
        ours.TextMessageContent("m1", "Cut of"),
        ours.Custom(ours.RETRACTION, {"messageId": "m1"}),
        ours.RunFinished("s", "turn", {"status": "completed", "answer": "Whole."}),
    ]
    translated = [event for _, event in Translator(RunAgentInput("t", "r", history)).translate(batch)]
    assert kinds(translated)[-3:] == ["TEXT_MESSAGE_END", "MESSAGES_SNAPSHOT", "RUN_FINISHED"]
    assert [message["content"] for message in translated[-2]["messages"]] == ["hello", "Whole."]
