"""Notes as a folder that can be published as a Hugging Face dataset."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from dartlab.base.errors import DartLabError, UsageError
from dartlab.base.files import write_atomically
from dartlab.library.notes.note import Note, finished

NOTES_FILE = "data/notes.jsonl"
_CARD = f"""\
---
pretty_name: Company notes
language:
- ko
- en
tags:
- finance
- dartlab
configs:
- config_name: default
  data_files:
  - split: train
    path: {NOTES_FILE}
---

# Company notes

Notes on listed companies, written by a person or by a model and exported with `dartlab notes export`.
They are opinions, not filings. Read them with `dartlab notes import FOLDER_OR_URL`.

| Column | Meaning |
|---|---|
| `company`, `companyId`, `sector` | The subject. The id is a Korean stock code or a ten-digit SEC CIK. |
| `narrative`, `strengths`, `weaknesses` | What the note says. |
| `keyFigures` | Each figure as written, and in `filed` the exact values and filings that it rests on. |
| `source`, `date` | Where the note came from, and when it was written. |
"""


def export_dataset(notes: Sequence[Note], folder: Path) -> None:
    """An existing README.md is kept, since its owner may have added a licence."""
    rows = msgspec.json.Encoder().encode_lines([note.without_history() for note in notes])
    try:
        write_atomically(folder / NOTES_FILE, rows)
        if not (folder / "README.md").exists():
            write_atomically(folder / "README.md", _CARD)
    except OSError as error:
        raise DartLabError(f"Cannot write {folder}: {error.strerror}.") from error


def notes_from_rows(text: str) -> list[Note]:
    notes = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                notes.append(finished(msgspec.json.decode(line, type=Note).without_history()))
            except (msgspec.DecodeError, RecursionError, DartLabError) as error:
                raise UsageError(f"Line {number} is not a note: {error}") from error
    return notes
