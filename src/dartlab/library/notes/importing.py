"""`dartlab notes import`: posts, folders of posts, and dataset folders on disk or at a URL."""

import functools
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import msgspec

from dartlab.base.errors import DartLabError, NotFoundError, UsageError
from dartlab.library.notes.dataset import NOTES_FILE, notes_from_rows
from dartlab.library.notes.note import Note
from dartlab.library.notes.posts import note_from_post
from dartlab.library.notes.store import save_notes

MAX_FILE_BYTES = 32 * 2**20
_POST_SUFFIXES = {".md", ".markdown", ".mdx"}
_HUB_PAGE = re.compile(r"(/datasets/[^/]+/[^/]+)(?:/(?:tree|blob)/([^/]+)(/.*)?)?")
_TOO_LARGE = f"It is over the limit of {MAX_FILE_BYTES // 2**20} MiB."


class NotesImport(msgspec.Struct):
    saved: int = 0
    unchanged: int = 0
    skipped: list[str] = []  # posts without an `ai:` block
    problems: list[str] = []


def import_notes(places: Sequence[str]) -> NotesImport:
    """A file is imported whole or not at all, and a bad one does not stop the others."""
    report = NotesImport()
    for place in places:
        for name, read in _files(place):
            try:
                notes = _notes(name, read())
            except (DartLabError, OSError) as error:
                report.problems.append(f"{name}: {getattr(error, 'strerror', None) or error}")
                continue
            if notes is None:
                report.skipped.append(name)
                continue
            saved = len(save_notes(notes))
            report.saved += saved
            report.unchanged += len(notes) - saved
    return report


def _files(place: str) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if re.match(r"https?://", place, re.IGNORECASE):
        url = file_url(place)
        yield url.partition("?")[0], functools.partial(_download, url)
        return
    path = Path(place).expanduser()
    if (path / NOTES_FILE).is_file():
        paths = [path / NOTES_FILE]
    elif path.is_dir():
        paths = sorted(found for found in path.rglob("*") if found.suffix.lower() in _POST_SUFFIXES)
        if not paths:
            raise NotFoundError(f"{place} has no Markdown posts and no {NOTES_FILE}.")
    else:
        paths = [path]
    for found in paths:
        yield str(found), functools.partial(_read, found)


def file_url(url: str) -> str:
    """The address of the notes themselves, given that of a dataset's page, a folder or a file."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise UsageError(f"{url} is not a URL: {error}.") from error
    path = parts.path.rstrip("/")
    if page := _HUB_PAGE.fullmatch(path):
        path = f"{page[1]}/resolve/{page[2] or 'main'}{page[3] or ''}"
    if PurePosixPath(path).suffix.lower() not in {*_POST_SUFFIXES, ".jsonl"}:
        path += f"/{NOTES_FILE}"
    return parts._replace(path=path, fragment="").geturl()


def _notes(name: str, content: bytes) -> list[Note] | None:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise UsageError("It is not UTF-8. Save it as UTF-8.") from error
    text = unicodedata.normalize("NFC", text)
    if name.lower().endswith(".jsonl"):
        return notes_from_rows(text)
    note = note_from_post(text, Path(name).name)
    return [note] if note else None


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(_TOO_LARGE)
    return content


def _download(url: str) -> bytes:
    import httpx2

    content = bytearray()
    try:
        with httpx2.stream("GET", url, follow_redirects=True, timeout=30) as response:
            if response.status_code != 200:
                raise DartLabError(f"The server answered {response.status_code} {response.reason_phrase}.")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    raise UsageError(_TOO_LARGE)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise DartLabError(f"It could not be fetched: {error}") from error
    return bytes(content)
