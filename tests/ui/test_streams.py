"""Runs that are interrupted: by the agent, the user, the network or a reload."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.fake_agent import FakeAgent, script
from tests.support.http_server import Server
from tests.support.real_agents import Sandbox


@pytest.fixture
def app(open_app, server):
    return open_app(server, "/?runtime=fake")


def numbers(count):
    return " ".join(map(str, range(count)))


def test_an_approval_waits_for_the_user_even_across_a_reload(app):
    app.ask("Tidy up. " + script(["ask_permission", "Delete the folder reports"]))
    expect(app.turn.get_by_role("alert")).to_contain_text("Delete the folder reports")
    expect(app.turn.locator(".spinner")).to_have_count(0)
    app.shot("approval")
    app.page.reload()
    app.button("Allow once").click()
    expect(app.answer).to_have_text("allow_once")
    expect(app.badge).to_be_visible()

    app.ask(script(["ask_permission"]))
    app.button("Deny").click()
    expect(app.answer).to_have_text("reject_once")
    expect(app.turn.locator(".activity")).to_contain_text("Denied")


def test_only_the_running_step_spins_and_commentary_stays_apart(app, tmp_path):
    steps = [
        ["say", "Perhaps 9%."],
        ["pretend_call", "ReadSkill"],
        ["begin_call", "WebSearch", {"query": "HBM"}],
    ]
    app.ask(script(*steps, ["wait_for_file", str(tmp_path / "go")], ["say", "The answer."]))
    rows = app.turn.locator(".activity li")
    expect(rows).to_contain_text(["Perhaps 9%.", "Read the procedure", "Search the news"])
    expect(app.turn.locator(".spinner")).to_have_count(1)
    expect(rows.last.locator(".spinner")).to_be_visible()
    expect(app.answer).to_have_count(0)
    app.shot("running")

    (tmp_path / "go").touch()
    expect(app.badge).to_be_visible()
    expect(app.answer).to_have_text("The answer.")
    expect(app.turn.locator(".spinner")).to_have_count(0)


def test_a_dropped_connection_and_a_reload_lose_and_double_nothing(app, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    steps = [
        ["count", 40],
        ["wait_for_file", str(first)],
        ["count", 60, 0.005],
        ["wait_for_file", str(second)],
    ]
    app.ask(script(*steps, ["count", 200, 0.005], ["wait_for_cancel"]))
    expect(app.answer).to_have_text(numbers(40))

    app.page.context.set_offline(True)
    app.page.evaluate("window.stop()")  # ends the open stream, which going offline alone does not
    first.touch()
    expect(app.turn.get_by_role("status")).to_contain_text("Reconnecting")
    app.shot("reconnecting")
    app.page.context.set_offline(False)
    expect(app.answer).to_have_text(f"{numbers(40)} {numbers(60)}")

    second.touch()
    app.page.reload()
    # The run is kept open, since its result would replace text that had been spliced wrongly.
    whole = f"{numbers(40)} {numbers(60)} {numbers(200)}"
    expect(app.answer).to_have_text(whole)
    assert len(app.posts("/api/ask")) == 1
    assert any(re.search(r"events\?afterSequence=[1-9]", one.url) for one in app.requests)
    app.button("Stop").click()
    expect(app.badge).to_be_visible()


def test_text_that_left_the_ring_while_the_page_was_away_comes_back(app, server, tmp_path):
    away, seen, flooded = tmp_path / "away", tmp_path / "seen", ["pretend_call"]
    steps = [["say", "Before."], ["wait_for_file", str(away)], *[flooded] * 100, ["count", 30]]
    app.ask(script(*steps, ["wait_for_file", str(seen)], ["say", "End."], ["wait_for_cancel"]))
    expect(app.answer).to_have_text("Before.")
    address = app.page.url
    app.page.goto("about:blank")
    away.touch()
    [session] = server.get("/api/agent/sessions?limit=1").json()
    with server.events("GET", f"/api/agent/sessions/{session['sessionId']}/events") as events:
        next(event for event in events if "29 " in event.get("delta", ""))
        seen.touch()  # the flood may have come in one batch, which the ring keeps whole until the next
        next(event for event in events if "End." in event.get("delta", ""))
        app.page.goto(address)
        expect(app.answer).to_have_text(f"{numbers(30)} End.")
    assert app.turn.locator(".tool").count() < 100  # there was a gap
    expect(app.turn.locator(".aside > p")).to_have_text(["Before."])
    app.button("Stop").click()
    expect(app.badge).to_contain_text("Incomplete")
    expect(app.turn.locator(".tool")).to_have_count(0)  # a long list folds once it is over


def test_a_second_tab_follows_the_same_run(app, tmp_path):
    app.ask(script(["count", 5], ["wait_for_file", str(tmp_path / "go")], ["count", 9], ["wait_for_cancel"]))
    expect(app.answer).to_have_text(numbers(5))
    other = app.page.context.new_page()
    other.goto(app.page.url)
    (tmp_path / "go").touch()
    expect(other.locator(".prose")).to_have_text(f"{numbers(5)} {numbers(9)}")
    app.button("Stop", other).click()
    expect(app.badge).to_contain_text("Stopped before the end")


def test_a_run_that_died_with_the_server_is_shown_as_unchecked(open_app, tmp_path):
    with Sandbox(tmp_path) as box:
        FakeAgent(box.dartlab_home)
        with Server(box) as server:
            app = open_app(server, "/?runtime=fake")
            app.ask(script(["say", "Revenue was 5조 원"], ["wait_for_cancel"]))
            expect(app.answer).to_be_visible()
            server.process.kill()
            expect(app.turn.get_by_role("status")).to_contain_text("Reconnecting")
            server.process = box.start(*server.process.args[len(box.network.prefix) :])
            expect(app.badge).to_contain_text("no figure was checked")
            expect(app.answer).to_have_text("Revenue was 5조 원")
            app.shot("lost")
            app.ask("Hello again")
            expect(app.answer).to_have_text("Hello.")
