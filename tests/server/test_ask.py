import json
import socket

import pytest

from tests.support.fake_agent import FakeAgent, script, wait_until
from tests.support.http_server import kinds, read_until, text_of
from tests.support.invented_filings import NAME, PANEL, QUESTION, TRUE_ANSWER


def agent_that(box, name, *turn):
    FakeAgent(box.dartlab_home, name, turn=turn)
    return name


def test_plain_and_streamed_give_the_same_verified_answer(server, shared_box):
    runtime = agent_that(shared_box, "truthful", PANEL, ["say", TRUE_ANSWER])
    plain, events = server.ask(QUESTION, runtime), server.streamed(QUESTION, runtime)
    for result in (plain, events[-1]["result"]):
        assert (result["status"], result["answer"]) == ("completed", TRUE_ANSWER)
        assert result["quality"]["status"] == "verified"
    assert text_of(events) == TRUE_ANSWER
    assert kinds(events)[0] == "RUN_STARTED"
    assert kinds(events).count("RUN_FINISHED") == 1
    assert "TOOL_CALL_RESULT" in kinds(events)


def test_opening_a_ref_verifies_the_outcome_and_reading_it_does_not(server, shared_box):
    result = server.ask(QUESTION, agent_that(shared_box, "cited", PANEL, ["say", TRUE_ANSWER]))
    outcome = f"/api/agent/product-outcomes/{result['outcomeId']}"
    ref = next(figure["ref"] for figure in result["quality"]["figures"] if figure["verdict"] == "supported")

    evidence = server.get(f"{outcome}/evidence/{ref}").json()
    assert evidence["ref"]["fact"]["value"] == "12300000000000"
    assert server.post(f"{outcome}/verify", json={"refId": "v99999"}).status_code == 404
    assert server.get(outcome).json()["stage"] == "delivered"

    verified = server.post(f"{outcome}/verify", json={"refId": ref}).json()
    assert verified["stage"] == "verified"
    assert server.post(f"{outcome}/verify", json={"refId": ref}).json() == verified
    ledger = server.get("/api/agent/product-outcomes")
    assert verified in ledger.json()["outcomes"]
    assert NAME not in ledger.text


def test_a_wrong_figure_is_delivered_and_marked(server, shared_box):
    wrong = TRUE_ANSWER.replace("12.3", "13.2")
    result = server.ask(QUESTION, agent_that(shared_box, "mistaken", PANEL, ["say", wrong]))
    assert (result["answer"], result["quality"]["status"]) == (wrong, "unverified")
    assert "contradicted" in [figure["verdict"] for figure in result["quality"]["figures"]]


def test_the_company_reaches_the_agent(server, agent):
    server.ask("매출은 어때?", company=NAME)
    assert NAME in agent.prompts()[-1]


def test_a_runtime_failure_keeps_its_words_text_and_refs(server):
    question = script(PANEL, ["say", "Partly"], ["fail", "Weekly limit reached"])
    events = server.streamed(question)
    assert kinds(events)[-2:] == ["RUN_ERROR", "RUN_FINISHED"]
    for result in (events[-1]["result"], server.ask(question)):
        assert (result["status"], result["quality"]["status"]) == ("failed", "failed")
        assert "Weekly limit reached" in result["error"]
        assert result["answer"] == "Partly"
        assert result["refs"]


def test_a_tool_failure_is_reported_and_the_answer_is_not_verified(server):
    missing = ["call", "EngineCall", {"apiRef": "Company.panel", "args": {"stockCode": "없는회사"}}]
    events = server.streamed(script(missing, ["say", "It could not be found."]))
    result = events[-1]["result"]
    assert read_until(events, "TOOL_CALL_RESULT")[-1]["isError"]
    assert (result["status"], result["quality"]["status"]) == ("completed", "unverified")
    assert [call["ok"] for call in result["runtimeCoverage"]["calls"]] == [False]


def test_an_empty_final_answer_is_a_failure(server):
    question = script(PANEL, ["say", " "])
    for result in (server.ask(question), server.streamed(question)[-1]["result"]):
        assert result["status"] != "completed"
        assert result["quality"]["status"] != "verified"
        assert "without an answer" in result["error"]


def test_split_syllables_and_unicode_line_ends_survive_the_stream(server):
    text = "3억\u2028원\u0085\r\n\ndata: [DONE]\n\n끝"
    assert text_of(server.streamed(script(["dribble", text]))) == text


def test_a_flood_arrives_whole(server):
    assert text_of(server.streamed(script(["flood", 30_000, "가 "]))) == "가 " * 30_000


def test_only_the_session_events_route_sends_raw(server):
    events = server.streamed(script(["big_frame", 100], ["say", "Hello."]))
    assert "RAW" not in kinds(events)
    assert "RAW" in kinds(server.replay(events[0]["sessionId"]))


def test_a_plain_request_whose_client_leaves_is_cancelled(server, agent):
    session_id = server.post("/api/agent/sessions", json={"runtimeId": "fake"}).json()["sessionId"]
    body = json.dumps({"question": script(["say", "left"], ["wait_for_cancel"]), "sessionId": session_id})
    head = f"POST /api/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall((head + body).encode())
        wait_until(lambda: any('"left"' in prompt for prompt in agent.prompts()))
    # This reader keeps the run attended, so only the departure can have cancelled it.
    assert server.replay(session_id)[-1]["result"]["status"] == "cancelled"


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"question": " ", "runtimeId": "fake"}, 400, "empty"),
        ({"question": 5}, 400, "$.question"),
        ({"question": "q", "runtime": "fake"}, 400, "`runtime`"),
        ({"question": "q", "runtimeId": "nobody", "stream": True}, 404, "nobody"),
        ({"question": "q", "sessionId": "gone"}, 404, "gone"),
        ({"question": "q", "template": "nothing"}, 400, "invest"),
        ({"question": "q", "context": {"dashboardSnapshot": {"a": "x" * 17_000}}}, 400, "16,384"),
        (b'{"question": "\xff"}', 400, "not valid"),
        (b'{"question": "\\ud800"}', 400, "not valid"),
        (b'{"context": {"dashboardSnapshot": {"a":' + b"[" * 100_000, 400, "not valid"),
    ],
    ids=range(10),
)
def test_a_bad_request_names_its_fault(server, body, status, words):
    reply = server.post("/api/ask", content=body if isinstance(body, bytes) else json.dumps(body))
    assert reply.status_code == status
    assert words in reply.json()["error"]
