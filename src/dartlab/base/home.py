"""Where DartLab keeps its state."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

_isolated_data: ContextVar[Path | None] = ContextVar("isolated_data", default=None)


@lru_cache(maxsize=8)
def _absolute(path: str) -> Path:
    """Cached for speed, and so that a relative home stays put when the program changes directory."""
    return Path(path).expanduser().absolute()


@lru_cache(maxsize=256)
def joined(folder: Path, *parts: str) -> Path:
    """Making a path costs more than many of the look-ups in the store that ask for one."""
    return folder.joinpath(*parts)


def home() -> Path:
    if moved := os.environ.get("DARTLAB_HOME"):
        return _absolute(moved)
    import platformdirs

    return platformdirs.user_data_path("dartlab", appauthor=False)


def data_dir() -> Path:
    """The store in use. Key every in-memory cache of stored data by this path."""
    return _isolated_data.get() or joined(home(), "data")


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
