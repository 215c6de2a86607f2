import os
import subprocess
import sys

import pytest

from dartlab.data import keys
from tests.support.command import DARTLAB, dartlab, dartlab_json
from tests.support.sample_files import LISTING
from tests.support.services import network_down, services  # noqa: F401


def test_import_names_a_bad_file_takes_the_rest_and_fails(tmp_path):
    (tmp_path / "bad.zip").write_bytes(b"PK\x03\x04")
    (tmp_path / "list.csv").write_text(LISTING, encoding="utf-8")
    done = dartlab("data", "import", tmp_path / "bad.zip", tmp_path / "list.csv")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 failed, 1 imported.")
    assert "bad.zip: The archive is damaged" in done.stderr
    assert dartlab_json("data", "status")["companies"] == {"KR": 2, "US": 0}


def test_a_key_is_saved_privately_and_never_shown(home):
    saved = dartlab("data", "key", "opendart", input="SECRET123\n")
    misplaced = dartlab("data", "key", "ecos", "SECRET123")
    shown = dartlab("data", "status")
    assert (keys.stored_key("opendart"), misplaced.returncode) == ("SECRET123", 2)
    assert "OpenDART key: set" in shown.stdout
    assert not [done for done in (saved, misplaced, shown) if "SECRET" in done.stdout + done.stderr]
    assert sys.platform == "win32" or (home / "settings.toml").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_typed_key_is_not_echoed():
    ours, theirs = os.openpty()
    command = [*DARTLAB, "data", "key", "ecos"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True):
        screen = b""
        while not screen.endswith(b" ") or b"ECOS key:" not in screen:
            screen += os.read(ours, 1000)
        os.write(ours, b"SECRET123\n")
        while b"saved" not in screen:
            screen += os.read(ours, 1000)
    os.close(ours)
    os.close(theirs)
    assert (b"SECRET" in screen, keys.stored_key("ecos")) == (False, "SECRET123")


def test_sync_says_why_it_failed(services):  # noqa: F811
    with network_down():
        done = dartlab("data", "sync", "삼성전자")
    assert done.returncode == 1
    assert "[1/8] 삼성전자 statements: unreachable: The DART mirror could not be reached" in done.stderr
