"""Keeping count while a file is read into the store."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.data.formats.limits import GIB, check_size
from dartlab.data.statements import archive
from dartlab.data.statements.filing import Filed, Filer

MAX_BULK_BYTES = 2 * GIB  # a DART bulk zip or an SEC data set, unpacked
_MOST_NAMED_PROBLEMS = 5


class Ingested(msgspec.Struct, frozen=True):
    filers: tuple[Filer, ...]
    statements: int  # read from the input
    changed: int  # of those, new to the store
    notes: tuple[str, ...] = ()  # what was left out, and why


class Intake:
    def __init__(self) -> None:
        self._filers: dict[tuple[str, str], Filer] = {}
        self._problems: list[str] = []
        self.skipped: Counter[str] = Counter()

    def saw(self, filer: Filer) -> None:
        known = self._filers.setdefault((filer.id, filer.name), filer)
        if filer.seen_on and (not known.seen_on or filer.seen_on > known.seen_on):
            self._filers[filer.id, filer.name] = filer

    def refuse(self, what: str, error: DartLabError) -> None:
        """One bad report does not cost the user the others in its file."""
        self._problems.append(f"{what}: {error}")

    def store(self, filed: Iterable[Filed]) -> Ingested:
        statements, changed = archive.save(filed)
        if self._problems and not statements:
            raise DartLabError(self._problems[0])
        if not statements and not self._filers and not self.skipped:
            raise NotFoundError("It holds no statements.")
        notes = [f"Left out {problem}" for problem in self._problems[:_MOST_NAMED_PROBLEMS]]
        if len(self._problems) > _MOST_NAMED_PROBLEMS:
            notes.append(f"Left out {len(self._problems) - _MOST_NAMED_PROBLEMS} more with such faults.")
        notes += [f"Left out {count:,} {what}." for what, count in self.skipped.items()]
        return Ingested(tuple(self._filers.values()), statements, changed, tuple(notes))


@contextmanager
def opened_zip(path: Path, limit: int) -> Iterator[zipfile.ZipFile]:
    """zipfile never reads past the size that a member declares, so the declared sizes can be trusted."""
    try:
        with zipfile.ZipFile(path, metadata_encoding="cp949") as zipped:
            check_size(sum(member.file_size for member in zipped.infolist()), limit, "Unpacked, it")
            yield zipped
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise DartLabError(f"The zip is damaged or cut short ({error}). Download it again.") from error
    except UnicodeDecodeError as error:
        raise DartLabError(
            f"The zip holds text that is not {error.encoding}, as the original does."
        ) from error
