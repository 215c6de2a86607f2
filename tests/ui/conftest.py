import shutil

import pytest
from playwright.sync_api import sync_playwright

from dartlab.research.demo.companies import store_companies
from tests.support.fake_agent import FakeAgent
from tests.support.http_server import Server
from tests.support.real_agents import Sandbox
from tests.support.web_app import App

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-gpu"]


# Not for the whole session: while Playwright is open, its event loop stops other tests from running theirs.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, "--font-render-hinting=none"]
        )


@pytest.fixture(scope="session")
def box(tmp_path_factory):
    """Real Claude Code on a scripted model, a fake agent, and invented companies in the user's own store."""
    with Sandbox(tmp_path_factory.mktemp("web"), "claude") as box:
        FakeAgent(box.dartlab_home)
        store_companies(box.dartlab_home / "data")
        yield box


@pytest.fixture(scope="session")
def server(box):
    with Server(box) as server:
        yield server


@pytest.fixture
def open_app(browser, request):
    """Opens the app in a new browser profile. Any test fails on a script error or a load from elsewhere."""
    opened = []

    def open_app(server, path="/", **options):
        defaults = {"locale": "en-US", "viewport": {"width": 1440, "height": 900}}
        opened.append(App(browser.new_context(**defaults | options).new_page(), server.url))
        return opened[-1].visit(path)

    yield open_app
    for app in opened:
        app.shot(f"end-of-{request.node.name}")
        app.page.context.close()
    assert [problem for app in opened for problem in app.problems()] == []
