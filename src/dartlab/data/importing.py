"""Importing files and folders of any kind that DartLab reads, in any order."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.base.files import replacing
from dartlab.base.home import home
from dartlab.data.formats.errors import NothingToTake, TooEarly, UnknownFiler, Unrecognised
from dartlab.data.formats.limits import MAX_FILE_BYTES, check_size
from dartlab.data.formats.recognise import naming_faults, take_file
from dartlab.data.freshness import stored_at
from dartlab.data.model import Record
from dartlab.data.records import records
from dartlab.data.store import store_path

Outcome = Literal["imported", "unchanged", "waiting", "skipped", "failed"]
_WAITING = "waiting"


class ImportedFile(Record, frozen=True):
    path: str
    outcome: Outcome
    kind: str  # empty unless it was taken
    detail: str  # what was taken, or why nothing was


class ImportReport(Record, frozen=True):
    files: tuple[ImportedFile, ...]

    @property
    def ok(self) -> bool:
        return all(file.outcome != "failed" for file in self.files)


def describe(file: ImportedFile) -> str:
    return f"{file.outcome:<9} {file.path}: {', '.join(filter(None, [file.kind, file.detail]))}"


def import_paths(paths: Iterable[Path | str], progress: Callable[[str], None] | None = None) -> ImportReport:
    """A bad file is reported and the rest goes on. `progress` gets a line for each file."""
    tell = progress or (lambda line: None)
    results, deferred = [], []
    records()  # a store that cannot be opened is one error, and not one for each file

    def finish(result: ImportedFile) -> None:
        results.append(result)
        tell(describe(result))

    for path, named in dict(_files(paths)).items():
        if (result := _import(path, named, tell)).outcome == "waiting":
            deferred.append((path, named))
        else:
            finish(result)
    # Some of DART's replies need another file to give their company's stock code or year end.
    for path in sorted(store_path(_WAITING).glob("*/[!.]*")):
        if (result := _import(path, False, tell)).outcome != "waiting":
            shutil.rmtree(path.parent, ignore_errors=True)
            if result.outcome == "imported":
                finish(msgspec.structs.replace(result, path=f"{path.name} (kept from an earlier import)"))
    for path, named in deferred:
        if (result := _import(path, named, tell)).outcome == "waiting":
            with replacing(store_path(_WAITING, _digest(path), path.name)) as copy:
                shutil.copyfile(path, copy)
        finish(result)
    return ImportReport(tuple(results))


def _files(paths: Iterable[Path | str]) -> Iterator[tuple[Path, bool]]:
    """Each with whether the user named it, in which case it may not be passed over quietly."""
    for given in (Path(path).expanduser() for path in paths):
        if not given.is_dir():
            yield given, True
            continue
        found: list[Path] = []
        unreadable: list[OSError] = []
        for folder, folders, names in os.walk(given, onerror=unreadable.append):
            folders[:] = [
                name for name in folders if _visible(name) and Path(folder, name).absolute() != home()
            ]
            found += [Path(folder, name) for name in names if _visible(name)]
        found += [Path(error.filename) for error in unreadable]
        yield from ((path, False) for path in sorted(found) or [given])


def _visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))


def _digest(path: Path) -> str:
    """The name counts too: it is all that says whose some price files and series are."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(path.name))).hexdigest()


def _import(path: Path, named: bool, progress: Callable[[str], None]) -> ImportedFile:
    shown = os.fsencode(path).decode(errors="replace")
    try:
        with naming_faults():
            check_size(path.stat().st_size, MAX_FILE_BYTES)
            if not path.is_file():
                raise DartLabError(
                    "It holds no files that can be read." if path.is_dir() else "It is not a file."
                )
            digest = _digest(path)
            if before := records().query("SELECT kind, detail FROM imports WHERE digest = ?", [digest]):
                return ImportedFile(shown, "unchanged", *before[0])
            taken = take_file(path, progress)
    except TooEarly as early:
        if isinstance(early, UnknownFiler) and stored_at("listing", "opendart"):
            return ImportedFile(shown, "skipped", "", f"{early} It is not a listed company.")
        needed = "corpCode.zip" if isinstance(early, UnknownFiler) else "KIND's list"
        return ImportedFile(shown, "waiting", "", f"{early} It is kept until {needed} is imported.")
    except DartLabError as error:
        harmless = isinstance(error, NothingToTake) or (isinstance(error, Unrecognised) and not named)
        return ImportedFile(shown, "skipped" if harmless else "failed", "", str(error))
    # Written last, so that a file whose import was killed is read again.
    with records().transaction() as connection:
        connection.execute("REPLACE INTO imports VALUES (?, ?, ?)", [digest, *taken])
    return ImportedFile(shown, "imported", *taken)
