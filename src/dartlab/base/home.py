"""Where DartLab keeps its state."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_isolated_data: ContextVar[Path | None] = ContextVar("isolated_data", default=None)


def home() -> Path:
    if moved := os.environ.get("DARTLAB_HOME"):
        return Path(moved).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("dartlab", appauthor=False)


def data_dir() -> Path:
    """The store in use. Key every in-memory cache of stored data by this path."""
    return _isolated_data.get() or home() / "data"


def offline() -> bool:
    return _isolated_data.get() is not None or os.environ.get("DARTLAB_OFFLINE", "").lower() in {"1", "true"}


@contextmanager
def isolated_data(folder: Path | None) -> Iterator[None]:
    """Read and write `folder` instead of the user's store, and fetch nothing. `None` means the user's."""
    token = _isolated_data.set(folder)
    try:
        yield
    finally:
        _isolated_data.reset(token)
