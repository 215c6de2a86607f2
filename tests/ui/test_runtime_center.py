"""A new user's first minutes."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.http_server import Server
from tests.support.installable_agent import InstallableAgent
from tests.support.invented import store_company
from tests.support.real_agents import Sandbox, agent_binary
from tests.support.services import network_down


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A machine with no agent CLI. Its `npm` installs our own copy of Claude Code, with no network."""
    with Sandbox(tmp_path_factory.mktemp("bare")) as box:
        box.log_in("claude")
        npm = box.bin / "npm"
        link = f"require('fs').symlinkSync('{agent_binary('claude')}', '{box.bin / 'claude'}')"
        npm.write_text(f"#!{box.bin / 'node'}\n{link}; console.log('added 1 package')\n")
        npm.chmod(0o755)
        with Server(box) as server:
            server.box = box
            yield server


def axes(card):
    return card.locator("[data-axis]").evaluate_all("axes => axes.map(axis => axis.dataset.outcome)")


def test_from_a_first_visit_through_the_demo_to_a_ready_agent(open_app, bare):
    app = open_app(bare)
    expect(app.page).to_have_url(re.compile("/runtimes$"))
    claude = app.card("Claude Code")
    expect(claude).to_contain_text("Claude Code is not installed: found no claude")
    app.shot("first-run")

    app.page.get_by_role("link", name="Try the demo").click()
    expect(app.button("Hanbit Electronics")).to_be_visible()
    app.shot("demo-welcome")
    app.button("Hanbit Electronics").click()
    expect(app.badge).to_have_attribute("data-status", "verified")
    expect(app.turn.locator(".saved-chart svg .mark-rect path")).to_have_count(6)

    app.page.get_by_role("link", name="Runtime Center").click()
    app.button("Prepare", claude).click()
    plan = bare.post("/api/agent/runtimes/setup/plan", json={"runtimeId": "claude"}).json()
    expect(app.dialog.locator("pre").first).to_have_text(" ".join(plan["steps"][0]["argv"]))
    expect(app.dialog).to_contain_text(plan["digest"])
    expect(app.dialog.get_by_role("link")).to_have_attribute("href", plan["officialUrl"])
    app.shot("setup-plan")
    assert not (bare.box.bin / "claude").exists()

    app.button("Approve and run").click()
    expect(app.dialog.get_by_role("log")).to_contain_text("added 1 package")
    expect(app.dialog).to_contain_text("Claude Code is ready")
    app.shot("setup-done")
    app.button("Done").click()
    expect(claude).to_contain_text("Default")
    assert axes(claude) == ["passed"] * 4 + ["unknown", "passed"]

    app.button("Model:", claude).click()
    app.choose("Haiku")
    expect(app.button("Model:", claude)).to_contain_text("haiku")
    assert bare.get("/api/agent/runtimes/default").json() == {
        "runtimeId": "claude",
        "models": {"claude": "haiku"},
    }
    app.shot("runtimes-ready")
    expect(app.visit().page.locator(".runtime-menu")).to_contain_text("Claude Code")
    app.shot("welcome")


def test_a_plan_that_changed_after_it_was_shown_does_not_run(open_app, bare):
    agent = InstallableAgent(bare.box.dartlab_home).install().log_in()
    app = open_app(bare, "/runtimes")
    app.button("Options for Tool").click()
    app.choose("Make default")
    expect(app.card("Tool")).to_contain_text("Default")
    app.button("Options for Tool").click()
    app.choose("Use DartLab inside this CLI")
    expect(app.dialog.locator("pre")).to_contain_text("register dartlab-cli")

    manifest = bare.box.dartlab_home / "manifests" / "tool.toml"
    manifest.write_text(manifest.read_text().replace('"{command}",', '"{command}", "--changed",'))
    app.button("Approve and run").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("Nothing was run")
    expect(app.dialog.locator("pre")).to_contain_text("--changed")
    assert "register" not in agent.runs()
    manifest.unlink()


def test_a_key_is_saved_and_never_shown(open_app, bare):
    app = open_app(bare, "/runtimes")
    form = app.page.get_by_role("form", name="OpenDART key")
    form.locator("input").fill("not a key!")
    form.locator("input").press("Enter")
    expect(form.get_by_role("alert")).to_contain_text("letters and digits")

    form.locator("input").fill("DUMMYKEY1234")
    app.button("Save", form).click()
    expect(form.locator(".pill")).to_have_text("Set")
    expect(form.locator("input")).to_have_value("")
    assert "DUMMYKEY1234" not in app.page.content()
    app.button("Remove", form).click()
    expect(form.locator(".pill")).to_have_text("Not set")


def test_stored_data_is_listed_and_a_failed_sync_says_so(open_app, home, tmp_path):
    store_company({"2023": {"revenue": 100 * 10**8}}, code="900001", name="한빛전자")
    with (
        network_down(),
        Sandbox(tmp_path, dartlab_home=home) as box,
        Server(box, env={"DARTLAB_OFFLINE": "0"}) as server,
    ):
        app = open_app(server, "/runtimes")
        stored = app.card("Stored on this machine")
        expect(stored.get_by_role("row", name="KR statements")).to_contain_text(re.compile("now|ago"))
        stored.get_by_role("textbox").fill("900001, ")
        app.button("Sync", stored).click()
        expect(stored.get_by_role("log")).to_contain_text("한빛전자")
        expect(stored.get_by_role("alert")).to_contain_text("could not be fetched")
        app.shot("sync")

        app.visit("/check").page.get_by_label("Text to check").fill(
            "한빛전자의 2023년 매출액은 100억 원이다."
        )
        app.button("Check figures").click()
        app.figures("supported").click()
        expect(app.panel.get_by_role("link")).to_have_attribute(
            "href", re.compile(r"^https://dart.*=\d{14}$")
        )
