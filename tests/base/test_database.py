import subprocess
import sys

import pytest

from dartlab.base.database import Database
from dartlab.base.errors import DartLabError

FIRST = ("CREATE TABLE items (name TEXT)",)
SECOND = ("ALTER TABLE items ADD COLUMN size INTEGER DEFAULT 7",)


def test_a_migration_keeps_what_was_stored(tmp_path):
    with Database(tmp_path / "db", [FIRST]).transaction() as connection:
        connection.execute("INSERT INTO items VALUES ('kept')")
    assert [
        tuple(row) for row in Database(tmp_path / "db", [FIRST, SECOND]).query("SELECT * FROM items")
    ] == [("kept", 7)]


def test_a_failed_migration_changes_nothing(tmp_path):
    Database(tmp_path / "db", [FIRST]).close()
    with pytest.raises(DartLabError, match="Cannot open"):
        Database(tmp_path / "db", [FIRST, (*SECOND, "NOT SQL")])
    assert len(Database(tmp_path / "db", [FIRST]).query("PRAGMA table_info(items)")) == 1


def test_a_newer_schema_is_refused(tmp_path):
    Database(tmp_path / "db", [FIRST, SECOND]).close()
    with pytest.raises(DartLabError, match="newer DartLab"):
        Database(tmp_path / "db", [FIRST])


def test_processes_that_start_together_migrate_once(tmp_path):
    code = f"""
import sys, pathlib
from dartlab.base.database import Database
with Database(pathlib.Path(sys.argv[1]), [{FIRST}, {SECOND}]).transaction() as connection:
    connection.execute("INSERT INTO items (name) VALUES ('x')")
"""
    children = [subprocess.Popen([sys.executable, "-c", code, tmp_path / "db"]) for _ in range(4)]
    assert [child.wait() for child in children] == [0] * 4
    assert len(Database(tmp_path / "db", [FIRST, SECOND]).query("SELECT * FROM items")) == 4
