import pytest

from tests.support.installable_agent import InstallableAgent

RUNTIMES = "/api/agent/runtimes"


@pytest.fixture
def tool(shared_box, request):
    yield InstallableAgent(shared_box.dartlab_home, f"tool-{abs(hash(request.node.name))}")
    (shared_box.dartlab_home / "settings.toml").unlink(missing_ok=True)


def test_setup_shows_its_plan_then_streams_its_progress(server, tool):
    runtime = {"runtimeId": tool.fake.runtime_id}
    plan = server.post(f"{RUNTIMES}/setup/plan", json=runtime).json()
    stale = server.post(f"{RUNTIMES}/setup/apply", json=runtime | {"approvedDigest": "0", "stream": True})
    assert stale.status_code == 409
    assert server.post(f"{RUNTIMES}/setup/apply", json=runtime).status_code == 400
    assert not tool.program.exists()

    approval = runtime | {"approvedDigest": plan["digest"], "stream": True}
    with server.events("POST", f"{RUNTIMES}/setup/apply", json=approval) as events:
        *progress, done = events
    assert any("login" in line["text"] for line in progress)
    assert (done["type"], done["result"]["investmentReady"]) == ("done", True)
    assert server.get(f"{RUNTIMES}/default").json()["runtimeId"] == tool.fake.runtime_id
    assert server.ask("hello", None)["runtimeId"] == tool.fake.runtime_id


def test_each_plan_runs_only_under_its_own_digest(server, tool):
    name = tool.fake.runtime_id
    for action in ("install", "login", "mcp"):
        plan = server.post(f"{RUNTIMES}/{name}/{action}/plan").json()
        assert server.get(f"{RUNTIMES}/{name}/{action}/plan").json() == plan
        apply = f"{RUNTIMES}/{action}/apply"
        assert server.post(apply, json={"runtimeId": name, "approvedDigest": ""}).status_code == 409
        assert server.post(apply, json={"runtimeId": name, "approvedDigest": plan["digest"]}).json() == plan
    status = server.post(f"{RUNTIMES}/{name}/probe").json()
    assert (status["groundedReady"], status["registration"]) == (True, "current")
    assert server.get(f"{RUNTIMES}/{name}").json() == status


def test_a_failed_plan_ends_its_stream_with_the_reason(server, shared_box):
    InstallableAgent(shared_box.dartlab_home, "locked", login="sys.exit('No browser')").install()
    approval = {
        "runtimeId": "locked",
        "approvedDigest": server.get(f"{RUNTIMES}/locked/login/plan").json()["digest"],
    }
    with server.events("POST", f"{RUNTIMES}/login/apply", json=approval | {"stream": True}) as events:
        last = list(events)[-1]
    assert last["type"] == "error"
    assert "No browser" in last["error"]
    assert server.post(f"{RUNTIMES}/login/apply", json=approval).status_code == 503


def test_a_model_is_listed_and_chosen_before_any_session(server, tool):
    name = tool.install().log_in().fake.runtime_id
    assert [model["id"] for model in server.get(f"{RUNTIMES}/{name}/models").json()] == ["quick", "careful"]
    assert name not in [session["runtimeId"] for session in server.get("/api/agent/sessions").json()]
    assert server.post(f"{RUNTIMES}/{name}/model", json={"model": "careful"}).json()["models"] == {
        name: "careful"
    }
    assert server.post(f"{RUNTIMES}/default", json={"runtimeId": name}).json()["runtimeId"] == name
    assert server.post("/api/agent/sessions").json()["model"] == "careful"
    assert server.post(f"{RUNTIMES}/{name}/model", json={"model": None}).json()["models"] == {}
    assert server.post(f"{RUNTIMES}/default", json={"runtimeId": "nobody"}).status_code == 404


def test_a_bad_manifest_is_reported_and_the_rest_are_listed(server, shared_box):
    bad = shared_box.dartlab_home / "manifests" / "bad.toml"
    bad.write_text('runtimeId = "bad"\ndriver = 7\n')
    listed, problems = server.get(RUNTIMES).json(), server.get(f"{RUNTIMES}/problems").json()
    bad.unlink()
    installed = {status["runtimeId"]: status["readiness"]["install"] for status in listed}
    assert installed.items() >= {"codex": False, "fake": True}.items()
    assert [problem["file"] for problem in problems] == [str(bad)]
