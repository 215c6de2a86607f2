"""`notes.sqlite`: the user's own writing, kept apart from the journal, which forgets."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, closing

import msgspec

from dartlab.base.database import Database, Migration
from dartlab.base.errors import NotFoundError
from dartlab.base.home import home
from dartlab.library.notes.note import Note, finished

MIGRATIONS: tuple[Migration, ...] = (
    (
        """CREATE TABLE notes (
            id TEXT PRIMARY KEY, company_id TEXT NOT NULL, date TEXT NOT NULL, body BLOB NOT NULL)""",
        "CREATE INDEX notes_by_company ON notes (company_id)",
        """CREATE TABLE tips (
            id TEXT PRIMARY KEY, intent TEXT NOT NULL, sector TEXT NOT NULL, text TEXT NOT NULL)""",
    ),
)
_decode = msgspec.json.Decoder(Note).decode


def notes_database() -> AbstractContextManager[Database]:
    return closing(Database(home() / "notes.sqlite", MIGRATIONS))


def save_notes(notes: Iterable[Note]) -> list[Note]:
    """Save all or none, and return those that are new or changed."""
    changed = []
    checked = [finished(note) for note in notes]
    with notes_database() as database, database.transaction() as connection:
        for note in checked:
            stored = connection.execute("SELECT body FROM notes WHERE id = ?", (note.id,)).fetchone()
            # Importing one's own export must not strip the stored note of its refs.
            if not stored or _decode(stored["body"]).without_history() != note.without_history():
                row = (note.id, note.company_id, str(note.date or ""), msgspec.json.encode(note))
                connection.execute("REPLACE INTO notes VALUES (?, ?, ?, ?)", row)
                changed.append(note)
    return changed


def stored_notes(company_id: str | None = None) -> list[Note]:
    """Newest first. With an id: that company's, and those whose company was unknown when saved."""
    with notes_database() as database:
        rows = database.query(
            """SELECT body FROM notes WHERE ?1 IS NULL OR company_id IN (?1, '')
               ORDER BY date DESC, rowid DESC""",
            (company_id,),
        )
    return [_decode(row["body"]) for row in rows]


def remove(identifiers: Iterable[str]) -> None:
    """Remove all of these notes and tips, or none."""
    with notes_database() as database, database.transaction() as connection:
        for identifier in dict.fromkeys(identifiers):
            if not any(
                connection.execute(f"DELETE FROM {table} WHERE id = ?", (identifier,)).rowcount
                for table in ("notes", "tips")
            ):
                raise NotFoundError(f"There is no note or tip {identifier}. Nothing was removed.")
