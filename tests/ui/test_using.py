"""The composer, the list of chats, the checking page, and other languages, screens and ways of typing."""

import re

from playwright.sync_api import expect

from tests.support.web_app import PHONE


def test_enter_while_composing_hangul_does_not_send(open_app, server):
    app = open_app(server, "/?runtime=fake", locale="ko-KR")
    app.composer.fill("매출")
    keyboard = app.page.context.new_cdp_session(app.page)
    keyboard.send("Input.imeSetComposition", {"text": "액", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    keyboard.send("Input.insertText", {"text": "액"})
    app.composer.press("Shift+Enter")
    app.composer.press_sequentially("2024")
    app.composer.press("Enter")
    expect(app.badge).to_contain_text("검증 안 됨")
    assert [body["question"] for body in app.posts("/api/ask")] == ["매출액\n2024"]


def test_the_brief_asks_for_a_company_and_deep_research_shows_its_passes(open_app, server):
    app = open_app(server, "/?runtime=fake")
    app.button("Write an investment brief").click()
    app.page.keyboard.type("Nuri")
    expect(app.page.get_by_role("option", selected=True, disabled=False)).to_contain_text("누리배터리")
    app.shot("company-picker")
    app.page.keyboard.press("Enter")
    app.button("Deep research").click()
    app.button("Critic").click()
    expect(app.page.get_by_role("menuitemradio")).to_have_text(["Same agent", "Claude Code"])
    app.shot("critic")
    app.choose("Same agent")
    app.button("Send").click()

    expect(app.turn.get_by_role("note").first).to_contain_text("Missing sections")
    [body] = app.posts("/api/ask")
    assert (body["company"], body["template"], body["deep"]) == ("0DEMO2", "invest", True)
    assert "누리배터리" in body["question"]
    app.turn.locator(".fold").click()
    expect(app.turn.locator("[data-kind=pass]")).to_contain_text(
        ["Planning", "Gathering", "Challenging", "Writing"]
    )
    expect(app.answer).to_have_text("Hello.")
    app.shot("deep")


def test_chats_survive_a_reload_and_can_be_renamed_and_deleted(open_app, server):
    app = open_app(server, "/?runtime=fake")
    app.ask("A first question")
    expect(app.badge).to_be_visible()
    app.button("Options for A first question").click()
    app.choose("Rename")
    app.dialog.get_by_role("textbox").fill("Kept")
    app.page.keyboard.press("Enter")
    expect(app.page).to_have_title("Kept · DartLab")

    app.visit("/check").page.get_by_role("link", name="Kept").click()
    expect(app.answer).to_have_text("Hello.")
    app.button("Options for Kept").click()
    app.choose("Delete")
    with app.page.expect_response(lambda reply: reply.request.method == "DELETE" and reply.ok):
        app.button("Delete", app.dialog).click()
    expect(app.visit().page.get_by_role("navigation")).to_contain_text("Chats are kept in this browser.")


def test_a_refused_question_says_why_and_is_not_lost(open_app, server):
    app = open_app(server, "/?runtime=fake")
    app.ask("why " * 6000)
    expect(app.turn.get_by_role("alert")).to_contain_text("at most 20,000 characters")
    expect(app.turn.locator("h2")).to_have_text("why " * 6000)


def test_pasted_text_is_checked_with_the_keyboard_alone(open_app, server):
    app = open_app(server, "/check", locale="ko-KR")
    keyboard = app.page.keyboard
    app.page.get_by_label("검증할 글").fill("한빛전자의 2024년 영업이익률은 12.4%, 매출액은 12.3조 원이다.")
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(app.figures("contradicted")).to_contain_text("14.2")
    app.figures("contradicted").focus()
    keyboard.press("Enter")
    expect(app.panel.locator(".formula")).to_have_text("영업이익 ÷ 매출액 × 100")
    expect(app.page.get_by_role("complementary")).to_be_focused()
    app.shot("check")
    keyboard.press("Escape")
    expect(app.figures("contradicted")).to_be_focused()
    keyboard.press("Tab")
    expect(app.figures("supported")).to_be_focused()


def test_korean_on_a_phone_in_the_dark(open_app, server):
    app = open_app(server, "/?runtime=demo", locale="ko-KR", color_scheme="dark", **PHONE)
    question = app.page.locator(".suggestions button").first
    expect(question).to_contain_text("한빛전자")
    app.shot("phone-welcome")
    question.click()
    expect(app.badge).to_contain_text("검증됨")
    expect(app.turn.locator(".chart svg")).to_be_visible()
    assert app.overflows() == []
    app.shot("phone-answer")
    app.figures("supported").first.click()
    expect(app.dialog.locator(".chart svg")).to_be_visible()
    assert app.overflows() == []
    app.shot("phone-evidence")

    app.button("닫기").click()
    app.button("메뉴 열기").click()
    app.shot("phone-menu")
    expect(app.page.locator("body")).to_have_css("background-color", re.compile(r"rgb\(\d\d, "))
    app.button("화면 설정", app.dialog).click()
    app.choose("밝게")
    expect(app.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    app.dialog.get_by_role("link", name="런타임 센터").click()
    expect(app.card("Claude Code")).to_contain_text("준비됨")
    assert app.overflows() == []
    app.shot("phone-runtimes")


def test_the_demo_on_a_desktop(open_app, server):
    """Its screenshot is the one in the README."""
    app = open_app(server, "/?runtime=demo", viewport={"width": 1520, "height": 1090})
    app.button("Nuri Battery").click()
    expect(app.figures("contradicted")).to_have_count(1)
    app.shot("demo-planted-error")
    expect(app.button("Hanbit Electronics")).to_be_visible()  # the demo's other question is offered here
    app.page.get_by_role("link", name="New chat").click()
    app.page.locator(".runtime-menu").click()
    app.choose("Demo")
    app.button("Hanbit Electronics").click()
    expect(app.badge).to_have_attribute("data-status", "verified")
    app.figures("supported").last.click()
    expect(app.page.locator(".chart svg")).to_have_count(2)
    app.page.mouse.move(0, 0)
    app.shot("web-app")
