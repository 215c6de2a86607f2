import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.fake_agent import FakeAgent, script, wait_until
from tests.support.http_server import SERVE, UVICORN, Server, read_until


def test_a_busy_port_is_a_message(server, shared_box):
    done = shared_box.run(*SERVE, "--port", server.port)
    assert done.returncode == 1
    assert done.stderr == f"Error: Port {server.port} is in use. Choose another with --port.\n"


@pytest.mark.parametrize(
    ("command", "stop"), [(SERVE, signal.SIGINT), (UVICORN, signal.SIGTERM)], ids=["serve", "uvicorn"]
)
def test_a_signal_ends_open_requests_and_every_agent(box, command, stop):
    agent = FakeAgent(box.dartlab_home)
    stubborn = script(["ignore_sigterm"], ["ignore_eof"], ["spawn", "session"], ["say", "Stuck"], ["hang"])
    with (
        Server(box, *command) as server,
        ThreadPoolExecutor() as threads,
        server.asking(script(["say", "So far"], ["wait_for_cancel"])) as polite,
        server.asking(stubborn) as stuck,
    ):
        plain = threads.submit(server.post, "/api/ask", json={"question": stubborn, "runtimeId": "fake"})
        read_until(polite, "TEXT_MESSAGE_CONTENT")
        read_until(stuck, "TEXT_MESSAGE_CONTENT")
        wait_until(lambda: len(agent.pids()) == 5)

        server.process.send_signal(stop)
        result = list(polite)[-1]["result"]
        assert (result["status"], result["answer"]) == ("cancelled", "So far")
        server.process.send_signal(stop)  # as an impatient user does
        assert plain.result().status_code == 503 or plain.result().json()["status"] == "cancelled"
        assert server.process.wait(60) in (0, -signal.SIGTERM)
    assert "Traceback" not in server.log
    assert agent.survivors() == []


def test_a_loop_that_cannot_start_processes_is_explained_at_start_up(box):
    # Uvicorn's reload mode on Windows gives the selector loop, which is the usual one here.
    as_on_windows = """if True:
        import uvicorn
        from dartlab.runtime import supervisor
        supervisor.ON_WINDOWS = True
        uvicorn.run("dartlab.server:app", port=0, loop="asyncio")
    """
    done = box.run(UVICORN[0], "-c", as_on_windows)
    assert done.returncode != 0
    assert "cannot start an agent" in done.stderr
    assert "Uvicorn running" not in done.stderr


def test_several_processes_share_one_home(server, shared_box):
    with Server(shared_box, *UVICORN) as other, ThreadPoolExecutor() as threads:
        command = threads.submit(shared_box.dartlab_json, "ask", "hello", "--runtime", "fake")
        results = [*threads.map(lambda one: one.ask("hello"), [server, other] * 2), command.result()]
        assert {result["status"] for result in results} == {"completed"}
        for result in results:
            assert other.get(f"/api/agent/product-outcomes/{result['outcomeId']}").status_code == 200

        with server.asking(script(["say", "Mine"], ["wait_for_cancel"])) as events:
            session_id = read_until(events, "TEXT_MESSAGE_CONTENT")[0]["sessionId"]
            assert other.post("/api/ask", json={"question": "q", "sessionId": session_id}).status_code == 409
            server.post(f"/api/agent/sessions/{session_id}/cancel")
            read_until(events, "RUN_FINISHED")
        resumed = other.ask("go on", sessionId=results[0]["sessionId"])
        assert (resumed["answer"], resumed["notices"]) == ("Hello.", [])
    assert "Traceback" not in other.log
