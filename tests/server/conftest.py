import pytest

from dartlab.base.home import isolated_data
from tests.support.fake_agent import FakeAgent
from tests.support.http_server import Server
from tests.support.invented_filings import file_annual_report
from tests.support.real_agents import Sandbox


@pytest.fixture(scope="session")
def shared_box(tmp_path_factory):
    with Sandbox(tmp_path_factory.mktemp("server")) as box:
        with isolated_data(box.dartlab_home / "data"):
            file_annual_report()
        yield box


@pytest.fixture(scope="session")
def agent(shared_box):
    return FakeAgent(shared_box.dartlab_home)


@pytest.fixture(scope="session")
def server(shared_box, agent):
    """One `dartlab serve` for every test that needs no server of its own."""
    with Server(shared_box) as server:
        yield server
    assert "Traceback" not in server.log
    assert shared_box.leftovers() == []


@pytest.fixture
def box(tmp_path, home):
    with Sandbox(tmp_path, dartlab_home=home) as box:
        yield box
