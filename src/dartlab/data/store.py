"""The folder of stored data: its format version, its write lock and safe Parquet writes."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from dartlab.base.errors import DartLabError
from dartlab.base.files import write_atomically
from dartlab.base.home import data_dir, joined

if TYPE_CHECKING:
    import polars as pl

FORMAT_VERSION = 1
_FORMAT_FILE = "FORMAT"
_LOCK_FILE = "write.lock"
# A file lock keeps out other processes; this keeps out the other threads of this one.
_thread_lock = threading.RLock()

Stamp = tuple[int, int, int]


def store_path(*parts: str) -> Path:
    """A path in the store, once its format is known to be one that this version reads."""
    folder = data_dir()
    marker = joined(folder, _FORMAT_FILE)
    try:
        with io.FileIO(marker) as file:  # unbuffered, as it is read before every query
            written = file.read().strip()
    except FileNotFoundError:
        write_atomically(marker, f"{FORMAT_VERSION}\n")
        return folder.joinpath(*parts)
    if not written.isdigit():
        raise DartLabError(f"{marker} does not hold a format version. Move {folder} away and import again.")
    if int(written) > FORMAT_VERSION:
        raise DartLabError(
            f"The data in {folder} has format {int(written)}, written by a newer DartLab; this one reads "
            f"format {FORMAT_VERSION}. Upgrade DartLab, or set DARTLAB_HOME to another folder."
        )
    return joined(folder, *parts)


@contextmanager
def writing() -> Iterator[None]:
    """Hold while reading, merging and rewriting a stored file. May be nested."""
    from filelock import FileLock

    with _thread_lock, FileLock(store_path(_LOCK_FILE), is_singleton=True):
        yield


def write_parquet(path: Path, frame: "pl.DataFrame") -> bool:
    """Replace `path` in one step. Returns False, and touches nothing, if it already holds these rows."""
    stored = read_parquet(path)
    if stored is not None and stored.schema == frame.schema and stored.equals(frame):
        return False
    content = io.BytesIO()
    frame.write_parquet(content)
    write_atomically(path, content.getvalue())
    return True


def read_parquet(path: Path) -> "pl.DataFrame | None":
    import polars as pl

    try:
        # Read whole, not mapped, so that another process can replace the file on Windows too.
        return pl.read_parquet(path.read_bytes())
    except FileNotFoundError:
        return None
    except pl.exceptions.PolarsError as error:
        raise DartLabError(f"{path} is damaged ({error}). Delete it and import again.") from error


def stamp(path: Path) -> Stamp | None:
    """Changes whenever the file is replaced: the key for an in-memory copy of it."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
