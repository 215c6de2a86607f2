"""Answers from real Claude Code on a scripted model, through the real server."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.support.scripted_model import Reply, usage_limit

INCOME = {"apiRef": "Company.panel", "args": {"stockCode": "한빛전자", "topic": "IS", "freq": "Y"}}


@pytest.fixture
def app(open_app, server):
    return open_app(server, "/?runtime=claude")


def stage(server, app):
    outcome = re.search(r"product-outcomes/([^/]+)/", " ".join(one.url for one in app.requests))[1]
    return server.get(f"/api/agent/product-outcomes/{outcome}").json()["stage"]


def test_a_verified_figure_opens_its_evidence_and_only_that_click_is_a_receipt(app, box, server):
    answer = (
        "📈 Hanbit Electronics had **revenue of 12.3조 원** in 2024 [t1].\n\n"
        "| | 2023 | 2024 |\n|---|--:|--:|\n"
        "| Revenue | 10.2조 원 | 12.3조 원 |\n| Operating margin | 6.7% | 14.2% |"
    )
    box.model.script(Reply("I will read the filing.", tool="EngineCall", arguments=INCOME), Reply(answer))
    app.ask("What was Hanbit Electronics' revenue in 2024?")
    expect(app.badge).to_contain_text("Verified5 figures match the evidence")
    expect(app.figures("supported")).to_have_text(["12.3조 원", "10.2조 원", "12.3조 원", "6.7%", "14.2%"])
    expect(app.turn.locator(".usage")).to_contain_text(re.compile(r"Claude Code.*\d+ tokens in"))
    expect(app.turn).not_to_contain_text(re.compile("EngineCall|apiRef"))
    app.shot("verified")

    app.button("Read statements").click()
    expect(app.panel).to_contain_text('"apiRef": "Company.panel"')
    app.shot("tool-call")
    app.button("All evidence").click()
    app.shot("all-evidence")
    app.button("Open source t1").click()
    app.button("12조 3,457억 원", app.panel).click()
    expect(app.panel).to_contain_text("12,345,700,000,000 KRW")
    assert (app.posts("/verify"), stage(server, app)) == ([], "delivered")

    with app.page.expect_response("**/verify"):
        app.figures("supported").nth(1).click()
    expect(app.panel.locator("td[aria-current]")).to_have_text("10조 1,770억 원")
    expect(app.panel.locator("td[aria-current]")).to_be_in_viewport()
    expect(app.panel.locator(".facts")).to_contain_text(re.compile("2023-01-01 – 2023-12-31.*Consolidated"))
    expect(app.panel.locator(".chart .mark-rect path")).to_have_count(5)
    assert (len(app.posts("/verify")), stage(server, app)) == (1, "verified")
    app.shot("evidence")

    app.figures("supported").last.click()
    expect(app.panel.locator(".formula")).to_have_text("Operating income ÷ Revenue × 100")
    app.shot("evidence-formula")

    app.button("Export").click()
    with app.page.expect_download() as download:
        app.choose("Markdown")
    assert "revenue of 12.3조 원" in download.value.path().read_text(encoding="utf-8")

    box.model.script(Reply("In 2023 its operating income was 6,850억 원."))
    app.ask("And operating income in 2023?")
    expect(app.badge).to_have_attribute("data-status", "verified")
    assert "I will read the filing." in box.model.requests[-1].text


def test_a_wrong_figure_shows_the_filed_value(app, box):
    text = (
        "Hanbit Electronics' revenue in 2024 was 13.2조 원, and operating income 1.75조 원.\n\n"
        "Its market share is 31%."
    )
    box.model.answers(text, arguments=INCOME)
    app.ask("What was Hanbit Electronics' revenue in 2024?")
    expect(app.badge).to_contain_text("Unverified1 figure is wrong · 1 figure has no evidence")
    expect(app.figures("contradicted")).to_have_text("13.2조 원filed: 12조 3,457억 원")
    looks = """figures => figures.map(figure => [
        figure.querySelector('svg').innerHTML,
        getComputedStyle(figure.querySelector(".figure-text")).textDecorationStyle])"""
    icons, underlines = zip(*app.answer.locator("button.figure").evaluate_all(looks), strict=True)
    assert (len(set(icons)), len(set(underlines))) == (3, 3)
    app.figures("contradicted").click()
    expect(app.panel.locator("td[aria-current]")).to_have_text("12조 3,457억 원")
    app.shot("wrong-figure")


def test_markup_in_an_answer_stays_text(app, box, server):
    # The image is on our own server, so the content security policy alone would let it load.
    pixel = f"{server.url}/favicon.svg?from-answer"
    markup = (
        f'<script>document.title = 1</script>\n\n<img src="{pixel}" onload="document.title = 2"> <b>b</b>'
    )
    links = f"![a chart]({pixel}) [run](javascript:void(0)) [health]({server.url}/api/health)"
    box.model.answers(f"{markup}\n\n{links}", arguments=INCOME)
    app.ask("<i>Hello</i>")
    expect(app.badge).to_be_visible()
    expect(app.answer).to_contain_text(markup)
    expect(app.turn.locator("script, img, i, .prose b")).to_have_count(0)
    expect(app.answer.locator("a")).to_have_text(["health"])
    assert app.page.title() == "<i>Hello</i> · DartLab"
    assert not [one.url for one in app.requests if "from-answer" in one.url]
    assert "default-src 'none'" in server.get("/").headers["content-security-policy"]
    app.shot("markup")


def test_stop_keeps_the_text_so_far_and_the_chat_goes_on(app, box):
    hold = threading.Event()
    box.model.answers("Hanbit Electronics makes", arguments=INCOME, hold=hold)
    app.ask("Tell me everything about Hanbit Electronics.")
    expect(app.answer).to_have_text("Hanbit Electronics makes")
    app.shot("streaming")
    app.button("Stop").click()
    expect(app.badge).to_contain_text("IncompleteStopped before the end")
    hold.set()
    expect(app.answer).to_have_text("Hanbit Electronics makes")
    app.shot("cancelled")

    box.model.script(Reply("Still here."))
    app.ask("Are you there?")
    expect(app.answer).to_have_text("Still here.")


def test_a_usage_limit_is_told_in_the_runtimes_words_and_blocks_its_card(app, box, server):
    box.model.script(usage_limit())
    app.ask("What was Hanbit Electronics' revenue in 2024?")
    expect(app.badge).to_have_attribute("data-status", "failed")
    words = server.get("/api/agent/runtimes/claude").json()["blockingReason"]
    assert "limit" in words
    expect(app.turn.get_by_role("alert")).to_contain_text(words)
    app.shot("usage-limit")

    app.turn.get_by_role("link", name="Runtime Center").click()
    card = app.card("Claude Code")
    expect(card).to_contain_text(words)
    expect(card.locator("[data-axis=delivery]")).to_have_attribute("data-outcome", "failed")
    app.shot("runtime-blocked")
    app.button("Recheck", card).click()
    expect(card).to_have_attribute("data-state", "ready")

    box.model.answers("Hanbit Electronics' revenue in 2024 was 12.3조 원.", arguments=INCOME)
    app.page.go_back()
    app.button("Try again").click()
    expect(app.badge).to_have_attribute("data-status", "verified")
