"""Everything in ../shared/data, imported once for the whole test run.

Import the fixture into a test module and ask for it:

    from tests.support.real_store import real_store  # noqa: F401

DARTLAB_TEST_STORE names a data folder to use instead, to save the import while working on one test.
"""

import os
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from dartlab.base.home import isolated_data
from tests.support.needs import shared


def built_store(tmp_path_factory):
    """The data folder itself, which no test may write to. Parallel workers wait for one to build it."""
    sources = shared("data")
    if given := os.environ.get("DARTLAB_TEST_STORE"):
        return Path(given)
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if os.environ.get("PYTEST_XDIST_WORKER") else root) / "real-store"
    with more_time(), FileLock(f"{folder}.lock"):
        if not (done := folder.with_suffix(".done")).exists():
            build(sources, folder)
            done.touch()
    return folder


@contextmanager
def more_time(seconds=900):
    """The import is not charged to the time limit of whichever test comes first."""
    left = signal.getitimer(signal.ITIMER_REAL)[0] if hasattr(signal, "getitimer") else 0
    if left:
        signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        if left:
            signal.setitimer(signal.ITIMER_REAL, left)


def build(sources, folder):
    from dartlab.data.importing import import_paths
    from dartlab.data.market import market_table

    with isolated_data(folder):
        report = import_paths([sources])
        assert not [file for file in report.files if file.outcome == "failed"]
        market_table("KR")
        market_table("US")


@pytest.fixture
def real_store(home, tmp_path_factory):
    """Gives this test's home its own copy of the store."""
    shutil.copytree(built_store(tmp_path_factory), home / "data", dirs_exist_ok=True)
    yield home
    shutil.rmtree(home / "data", ignore_errors=True)
