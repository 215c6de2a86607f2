import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own DartLab home, and fetches nothing unless it says so."""
    folder = tmp_path / "dartlab-home"
    monkeypatch.setenv("DARTLAB_HOME", str(folder))
    monkeypatch.setenv("DARTLAB_OFFLINE", "1")
    return folder


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("DARTLAB_TESTS_MUST_RUN"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
