"""The built web app in Chromium, used as a person uses it.

With DARTLAB_SCREENSHOTS set to a folder, each `shot` saves a picture there.
"""

import os
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

PATIENCE_MS = 90_000  # an agent CLI may be starting on a loaded machine
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=PATIENCE_MS)


class App:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.requests, self._problems = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: self.requests.append(request))
        page.on("pageerror", lambda error: self._problems.append(error.message))
        page.on("console", self._hear)
        self.turn = page.locator("article").last
        self.answer = self.turn.locator(".prose")
        self.badge = self.turn.locator(".badge")
        self.panel = page.locator(".evidence")
        self.composer = page.locator(".composer textarea")
        self.dialog = page.get_by_role("dialog")

    def _hear(self, message):
        # A refused or dropped request is logged too, and is for the test to judge.
        if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
            self._problems.append(message.text)

    def visit(self, path="/"):
        self.page.goto(self.url + path)
        return self

    def ask(self, question):
        count = self.page.locator("article").count()
        self.composer.fill(question)
        expect(self.page.locator(".send")).to_be_enabled()
        self.composer.press("Enter")
        expect(self.page.locator("article")).to_have_count(count + 1)

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name)

    def card(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def choose(self, name):
        self.page.locator("[role^=menuitem]", has_text=name).first.click()

    def figures(self, verdict):
        return self.page.locator(f".prose .figure[data-verdict={verdict}]")

    def posts(self, ending):
        return [
            one.post_data_json for one in self.requests if one.method == "POST" and one.url.endswith(ending)
        ]

    def overflows(self):
        """Whatever makes the page itself scroll sideways. A table may, inside its own frame."""
        return self.page.evaluate(
            """[...document.querySelectorAll('html, .thread, .page, .welcome, .evidence, .dialog-body')]
                .filter(box => box.scrollWidth > box.clientWidth).map(box => box.className)"""
        )

    def shot(self, name):
        if folder := os.environ.get("DARTLAB_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder) / f"{name}.png", animations="disabled")

    def problems(self):
        """Script errors, breaches of the content security policy, and requests to other hosts."""
        home = urlsplit(self.url).netloc
        return self._problems + [one.url for one in self.requests if urlsplit(one.url).netloc != home]
