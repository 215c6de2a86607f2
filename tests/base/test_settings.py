import pytest

from dartlab.base.errors import DartLabError
from dartlab.base.settings import editing_settings, load_settings, settings_path


def test_settings_are_private_and_an_edit_that_fails_loses_nothing():
    with editing_settings() as settings:
        settings.keys["opendart"] = "secret"
    with pytest.raises(RuntimeError), editing_settings() as settings:
        settings.keys.clear()
        raise RuntimeError
    assert load_settings().keys == {"opendart": "secret"}
    assert settings_path().stat().st_mode & 0o077 == 0


def test_a_misspelt_key_is_named(home):
    home.mkdir()
    settings_path().write_text('defaultRuntim = "codex"')
    with pytest.raises(DartLabError, match=r"settings\.toml.*defaultRuntim"):
        load_settings()
