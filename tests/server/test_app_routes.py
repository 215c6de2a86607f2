import io
import re
import threading

import anyio
import jsonschema
import openpyxl
import pytest

from dartlab.server.streams import reporting_from_thread
from tests.support.fake_agent import FakeAgent, script, until
from tests.support.http_server import Server
from tests.support.invented_filings import CODE, NAME, PANEL, QUESTION, TRUE_ANSWER
from tests.support.needs import CHECKOUT
from tests.support.real_agents import Sandbox
from tests.support.services import network_down


def test_replies_and_events_match_the_published_schemas(server):
    described = server.get("/openapi.json").json()

    def check(content, path, method="get", media_type="application/json"):
        schema = described["paths"][path][method]["responses"]["200"]["content"][media_type]["schema"]
        jsonschema.validate(content, schema | {"components": described["components"]})

    events = server.streamed(script(PANEL, ["say", TRUE_ANSWER]))
    for event in events:
        check(event, "/api/ask", "post", "text/event-stream")
    check(events[-1]["result"], "/api/ask", "post")
    with pytest.raises(jsonschema.ValidationError):
        check(events[-1]["result"] | {"status": "fine"}, "/api/ask", "post")
    for path, methods in described["paths"].items():
        if "get" in methods and "parameters" not in methods["get"]:
            check(server.get(path).json(), path)


def test_the_manual_lists_every_route(server):
    manual = (CHECKOUT / "docs" / "http.md").read_text(encoding="utf-8")
    for path in server.get("/openapi.json").json()["paths"]:
        assert re.sub(r"^/api/agent/[\w-]+(?=/)", "", path) in manual


def test_the_app_is_served_at_any_path_but_the_apis(server):
    page = server.get("/")
    assert (page.headers["cache-control"], server.get("/chat/123").text) == ("no-cache", page.text)
    code = server.get("/" + re.search(r'src="\.?/?([^"]+\.js)"', page.text)[1])
    assert code.headers["content-type"].startswith("text/javascript")
    assert "immutable" in code.headers["cache-control"]
    for path in ("/api/nothing", "/assets/gone.js", "/%2e%2e/access.py", "/a%00.js"):
        reply = server.get(path)
        assert (reply.status_code, list(reply.json())) == (404, ["error"])
    assert server.get("/api/ask").status_code == 405


def test_a_key_is_written_and_never_read_back(server):
    replies = [
        server.post("/api/data/keys/opendart", json={"value": "SECRET123"}),
        server.post("/api/data/keys/opendart", json={"value": "SECRET123 and more"}),
        server.get("/api/data/keys"),
        server.get("/api/data/status"),
    ]
    assert [reply.status_code for reply in replies] == [200, 400, 200, 200]
    assert not any("SECRET123" in reply.text for reply in replies)
    assert replies[2].json()[0]["isSet"]
    assert not server.post("/api/data/keys/opendart", json={"value": ""}).json()[0]["isSet"]


def test_companies_are_found_and_the_demos_are_kept_apart(server):
    assert [company["id"] for company in server.get("/api/companies?q=누리정").json()] == [CODE]
    invented = server.get("/api/companies?q=&runtimeId=demo").json()
    assert invented
    assert server.get("/api/companies", params={"q": invented[0]["name"]}).json() == []
    assert "limit" in server.get("/api/companies?q=a&limit=0").json()["error"]


def test_the_demo_answers_its_own_questions(server):
    demo = server.get("/api/demo").json()
    assert server.ask(demo["questions"][0], demo["runtimeId"])["quality"]["status"] == "verified"


def test_the_investment_brief_needs_only_a_company(server, agent):
    assert {"invest", "invest-expert"} <= {
        template["name"] for template in server.get("/api/templates").json()
    }
    result = server.ask("", template="invest", company=NAME)
    assert NAME in agent.prompts()[-1]
    assert "Missing sections" in result["notices"][0]


def test_deep_research_shows_its_passes(server, shared_box):
    FakeAgent(shared_box.dartlab_home, "thorough", turn=[PANEL, ["say", TRUE_ANSWER]])
    events = server.streamed(QUESTION, "thorough", deep=True)
    passes = [event["content"] for event in events if event.get("activityType") == "pass"]
    done = [one["name"] for one in passes if one["state"] == "done"]
    assert done == ["brief", "work", "critique", "compose", "gate", "harvest"]
    assert events[-1]["result"]["quality"]["status"] == "verified"


def test_pasted_text_is_checked(server):
    def status(text):
        return server.post("/api/verify", json={"text": text}).json()["status"]

    assert (status(TRUE_ANSWER), status(TRUE_ANSWER.replace("12.3", "13.2"))) == ("verified", "unverified")
    assert status(TRUE_ANSWER + " " * 100_000) == "unverified"


def test_an_answer_is_exported_with_its_evidence(server):
    body = {"question": QUESTION, "result": server.ask(script(PANEL, ["say", TRUE_ANSWER]))}
    page = server.post("/api/export", json=body | {"format": "html"})
    assert page.headers["content-disposition"].startswith("attachment")
    assert "dart.fss.or.kr" in page.text
    workbook = openpyxl.load_workbook(
        io.BytesIO(server.post("/api/export", json=body | {"format": "xlsx"}).content)
    )
    assert 12_300_000_000_000 in [cell for sheet in workbook for row in sheet.values for cell in row]
    assert server.post("/api/export", json=body | {"format": "pdf"}).status_code == 400


def test_a_sync_streams_its_progress_and_reports_a_source_that_is_down(box):
    network_down()
    with (
        Server(box, env={"DARTLAB_OFFLINE": "0"}) as server,
        server.events("POST", "/api/data/sync", json={"companies": ["005930"], "stream": True}) as events,
    ):
        *progress, done = events
    assert {event["type"] for event in progress} == {"progress"}
    assert "failed" in [step["outcome"] for step in done["result"]["steps"]]


@pytest.mark.anyio
async def test_blocking_work_stops_at_its_next_report_once_abandoned():
    lines, go_on, ended = [], threading.Event(), threading.Event()

    def work(report):
        try:
            report("first")
            go_on.wait()
            report("second")
            lines.append("went on")
        finally:
            ended.set()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(reporting_from_thread, work, lines.append)
        await until(lambda: lines)
        tasks.cancel_scope.cancel()
    go_on.set()
    await until(ended.is_set)
    assert lines == ["first"]


def test_a_real_agent_answers_through_the_stream(tmp_path, shared_box):
    with Sandbox(tmp_path, "claude", dartlab_home=shared_box.dartlab_home) as box:
        box.model.answers(TRUE_ANSWER, arguments=PANEL[2])
        with Server(box) as server:
            result = server.streamed(QUESTION, "claude")[-1]["result"]
        assert (result["answer"], result["quality"]["status"]) == (TRUE_ANSWER, "verified")
        assert box.leftovers() == []
