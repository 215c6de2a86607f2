import pytest

from tests.support.fake_agent import script, wait_until
from tests.support.http_server import kinds, read_until, text_of

SESSIONS = "/api/agent/sessions"
WAITS = script(["say", "So far"], ["wait_for_cancel"])


def test_a_session_is_made_used_listed_and_deleted(server, agent):
    session_id = server.post(SESSIONS, json={"runtimeId": "fake", "model": "careful"}).json()["sessionId"]
    path = f"{SESSIONS}/{session_id}"
    assert [model["id"] for model in server.get(f"{path}/models").json()] == ["quick", "careful"]
    for _ in range(2):
        assert server.ask("hello", sessionId=session_id)["sessionId"] == session_id
    session = server.get(path).json()
    assert (session["turns"], session["hot"], session["running"], session["model"]) == (
        2,
        True,
        False,
        "careful",
    )
    assert server.get(SESSIONS).json()[0] == session

    pid = agent.starts()[-1]["pid"]
    assert server.delete(path).status_code == 204
    assert pid not in agent.survivors()
    assert server.get(path).status_code == server.get(f"{path}/events").status_code == 404


def test_a_second_turn_is_refused_until_the_first_is_cancelled(server):
    with server.asking(WAITS) as events:
        session_id = read_until(events, "TEXT_MESSAGE_CONTENT")[0]["sessionId"]
        assert server.post("/api/ask", json={"question": "q", "sessionId": session_id}).status_code == 409
        assert server.post(f"{SESSIONS}/{session_id}/cancel").json() == {"cancelled": True}
        assert server.ask("again", sessionId=session_id)["answer"] == "Hello."
        result = list(events)[-1]["result"]
    assert (result["status"], result["answer"]) == ("cancelled", "So far")
    assert server.post(f"{SESSIONS}/{session_id}/cancel").json() == {"cancelled": False}


@pytest.mark.parametrize(("allow", "chosen"), [(True, "allow_once"), (False, "reject_once")])
def test_an_approval_is_passed_to_the_caller(server, allow, chosen):
    with server.asking(script(["ask_permission"]), canApprove=True) as events:
        request = read_until(events, "CUSTOM", name="approval")[-1]
        path = f"{SESSIONS}/{request['sessionId']}/approval"
        assert server.post(path, json={"approvalId": "another", "allow": True}).status_code == 404
        decision = {"approvalId": request["value"]["approvalId"], "allow": allow}
        assert server.post(path, json=decision).status_code == 204
        assert text_of(events) == chosen


def test_a_plain_request_has_no_one_to_ask_for_approval(server):
    assert server.ask(script(["ask_permission"]), canApprove=True)["answer"] == "reject_once"


def test_a_dropped_stream_resumes_with_no_text_lost_or_doubled(server, tmp_path):
    gate = tmp_path / "go"
    with server.asking(script(["count", 50], ["wait_for_file", str(gate)], ["count", 50])) as events:
        seen = read_until(events, "TEXT_MESSAGE_CONTENT")
    gate.touch()
    session_id, last = seen[0]["sessionId"], seen[-1]["sequence"]
    whole = "".join(f"{number} " for number in range(50)) * 2
    assert text_of(seen + server.replay(session_id, last)) == whole
    rest = server.replay(session_id, headers={"Last-Event-ID": str(last)})
    assert text_of(seen + rest) == whole
    assert server.replay(session_id, rest[-1]["sequence"]) == []


def test_a_reader_that_fell_out_of_the_ring_is_told_and_resynchronised(server):
    steps = [step for number in range(100) for step in (["say", f"{number} "], ["pretend_call"])]
    session_id = server.ask(script(*steps, ["say", "end"]))["sessionId"]
    events = server.replay(session_id, 5)
    assert kinds(events)[:2] == ["CUSTOM", "MESSAGES_SNAPSHOT"]
    assert (events[0]["name"], events[0]["value"]["afterSequence"]) == ("gap", 5)
    assert text_of(events) == "".join(f"{number} " for number in range(100)) + "end"


def test_closing_the_tab_cancels_the_turn_and_frees_the_session(server):
    with server.asking(WAITS) as events:
        session_id = read_until(events, "TEXT_MESSAGE_CONTENT")[0]["sessionId"]
    wait_until(lambda: not server.is_running(session_id))
    events = server.replay(session_id)
    assert events[-1]["result"]["status"] == "cancelled"
    assert events[-1]["timestamp"] - events[0]["timestamp"] >= 10_000
    assert server.ask("again", sessionId=session_id)["status"] == "completed"
