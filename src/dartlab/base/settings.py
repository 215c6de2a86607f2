"""The user's choices and keys, in `settings.toml`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.base.files import write_atomically
from dartlab.base.home import home


class Settings(msgspec.Struct, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    default_runtime: str = ""
    models: dict[str, str] = {}  # by runtime id
    sec_contact: str = ""
    keys: dict[str, str] = {}  # by data source
    source_urls: dict[str, str] = {}  # by data source, replacing its default base URL


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings() -> Settings:
    path = settings_path()
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Settings)
    except FileNotFoundError:
        return Settings()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DartLabError(f"{path} is not valid: {error}") from error


@contextmanager
def editing_settings() -> Iterator[Settings]:
    """Yield the settings and save the changes made to them, losing no other process's edit."""
    from filelock import FileLock

    path = settings_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        settings = load_settings()
        yield settings
        write_atomically(path, msgspec.toml.encode(settings), private=True)
