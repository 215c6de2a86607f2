"""The keys and the contact address that data sources ask for."""

import os
import re
import sys
import threading
from typing import NamedTuple

from dartlab.base.errors import UsageError
from dartlab.base.settings import editing_settings, load_settings
from dartlab.data.freshness import end_pauses, refreshing
from dartlab.data.model import Record
from dartlab.data.sources.errors import SourceError


class _Credential(NamedTuple):
    title: str
    variable: str
    url: str
    purpose: str
    pattern: str
    shape: str


_KEY = (r"[0-9A-Za-z]{4,100}", "letters and digits only")
_CREDENTIALS = {
    "opendart": _Credential(
        "OpenDART key", "DART_API_KEY", "https://opendart.fss.or.kr", "Korean filings, first hand", *_KEY
    ),
    "ecos": _Credential(
        "ECOS key", "ECOS_API_KEY", "https://ecos.bok.or.kr/api", "Korean economic series", *_KEY
    ),
    "sec": _Credential(
        "SEC contact",
        "DARTLAB_SEC_CONTACT",
        "https://www.sec.gov/os/accessing-edgar-data",
        "US filings",
        r"[ -~]{0,100}[!-~]@[!-~]+\.[!-~]{2,100}",
        "a name and an e-mail address in Latin letters, such as: Jane Doe jane@example.com",
    ),
}


class KeyStatus(Record, frozen=True):
    source: str
    title: str
    is_set: bool
    purpose: str
    url: str
    variable: str


def key_statuses() -> list[KeyStatus]:
    """Which are set, and never their values."""
    return [key_status(source) for source in _CREDENTIALS]


def key_status(source: str) -> KeyStatus:
    _check_source(source)
    known = _CREDENTIALS[source]
    return KeyStatus(source, known.title, bool(stored_key(source)), known.purpose, known.url, known.variable)


def stored_key(source: str) -> str:
    settings = load_settings()
    saved = settings.sec_contact if source == "sec" else settings.keys.get(source, "")
    return os.environ.get(_CREDENTIALS[source].variable, "").strip() or saved


def set_key(source: str, value: str) -> None:
    """An empty value removes the key."""
    _check_source(source)
    if value := value.strip():
        _check_shape(source, value)
    with editing_settings() as settings:
        if source == "sec":
            settings.sec_contact = value
        else:
            settings.keys = {name: key for name, key in (settings.keys | {source: value}).items() if key}
    end_pauses()


def _check_source(source: str) -> None:
    if source not in _CREDENTIALS:
        # Not echoed: a key pasted in the wrong place would be.
        raise UsageError(f"The source must be one of: {', '.join(_CREDENTIALS)}.")


def _check_shape(source: str, value: str) -> None:
    known = _CREDENTIALS[source]
    if not re.fullmatch(known.pattern, value):
        raise UsageError(f"The {known.title} must be {known.shape}. {how_to_set(source)}")


def how_to_set(source: str) -> str:
    return f"Set it with `dartlab data key {source}` or the {_CREDENTIALS[source].variable} variable."


def missing_key(source: str) -> SourceError:
    known = _CREDENTIALS[source]
    if source == "sec":
        need = "The SEC serves only those who give a name and an e-mail address."
        return SourceError("identity_required", f"{need} {how_to_set(source)}")
    return SourceError(
        "auth_required", f"This needs an {known.title}, free at {known.url}. {how_to_set(source)}"
    )


def required_key(source: str) -> str:
    if source == "sec" and not stored_key(source) and _someone_to_ask():
        _ask_for_contact()
    if not (key := stored_key(source)):
        raise missing_key(source)
    _check_shape(source, key)
    return key


_asked = threading.Event()


def _someone_to_ask() -> bool:
    # Servers and tools fetch from worker threads, where a question would hang a request unseen.
    in_foreground = threading.current_thread() is threading.main_thread()
    at_terminal = all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))
    return in_foreground and at_terminal and not _asked.is_set() and not refreshing.get()


def _ask_for_contact() -> None:
    _asked.set()
    question = "The SEC asks who is calling. Your name and e-mail address (saved, and sent only to the SEC): "
    print(question, end="", file=sys.stderr, flush=True)
    set_key("sec", sys.stdin.readline())
