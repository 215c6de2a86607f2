"""The one way out to the network: paced, bounded in time and size, and silent about addresses."""

import datetime as dt
import functools
import io
import logging
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, NamedTuple

import httpx2

from dartlab.base.settings import load_settings
from dartlab.data.formats.limits import MAX_FILE_BYTES, MAX_WHOLE_BYTES, MIB
from dartlab.data.freshness import RETRY_AFTER, pause, paused_by, refreshing
from dartlab.data.sources.errors import FailureKind, NoData, SourceError

_TIMEOUT = httpx2.Timeout(30, connect=5)
_REFRESH_TIMEOUT = httpx2.Timeout(4, connect=1)
_REPLY_SECONDS, _DOWNLOAD_SECONDS = 120, 3600
_ERROR_BODY_BYTES = 4096
_PROGRESS_BYTES = 20 * MIB
# How long stored data answers without another try. Asking the SEC during a block lengthens the block.
_PAUSES: dict[FailureKind, dt.timedelta] = {
    "unreachable": RETRY_AFTER,
    "quota": dt.timedelta(minutes=10),
}
_LOGGERS = ("httpx2", *(f"httpcore2.{part}" for part in ("connection", "http11", "http2", "proxy", "socks")))

_requesting: ContextVar[bool] = ContextVar("requesting", default=False)
_refusals: ContextVar[dict[str, SourceError] | None] = ContextVar("refusals", default=None)
_next_turn: defaultdict[str, float] = defaultdict(float)
_pacing = threading.Lock()


class Service(NamedTuple):
    id: str  # its name under [sourceUrls] in the settings
    title: str
    base_url: str
    interval: float  # seconds between requests; services with one title share the allowance
    keyed: bool = False  # the key is in the address, which must not follow a redirect
    classify: Callable[[int, bytes], SourceError | None] = lambda status, body: None

    def failure(self, kind: FailureKind, what: str) -> SourceError:
        failure = SourceError(kind, f"{self.title} {what}")
        if (
            kind in ("quota", "bad_key", "identity_required", "unreachable")
            and (seen := _refusals.get()) is not None
        ):
            seen[self.title] = failure
        if kind in _PAUSES:
            pause(self.title, failure, _PAUSES[kind])
        return failure


@functools.cache
def _client() -> httpx2.Client:
    # The library logs each address, key included. Only our own requests are kept out of its log.
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(lambda record: not _requesting.get())
    return httpx2.Client(headers={"User-Agent": "Mozilla/5.0 (compatible; DartLab)"}, max_redirects=5)


@contextmanager
def stopping_at_refusals() -> Iterator[None]:
    """Within the block, a service that has refused or cannot be reached is not asked again."""
    token = _refusals.set({})
    try:
        yield
    finally:
        _refusals.reset(token)


def _wait_for_turn(service: Service) -> None:
    if refusal := (_refusals.get() or {}).get(service.title):
        raise SourceError(refusal.kind, refusal.reason)
    if refreshing.get() and (refusal := paused_by(service.title)):
        raise refusal
    with _pacing:
        turn = max(_next_turn[service.title], time.monotonic())
        _next_turn[service.title] = turn + service.interval
    time.sleep(max(turn - time.monotonic(), 0))


def get(
    service: Service,
    path: str,
    params: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> bytes:
    body = io.BytesIO()
    _transfer(service, path, params, headers, body, MAX_WHOLE_BYTES, _REPLY_SECONDS, None)
    return body.getvalue()


@contextmanager
def downloaded(service: Service, path: str, progress: Callable[[str], None] | None = None) -> Iterator[Path]:
    """A file of the same name that lasts for the block."""
    with tempfile.TemporaryDirectory(prefix="dartlab-", ignore_cleanup_errors=True) as folder:
        target = Path(folder, path.rpartition("/")[2])
        with target.open("wb") as file:
            seconds = _DOWNLOAD_SECONDS if progress else _REPLY_SECONDS
            _transfer(service, path, None, None, file, MAX_FILE_BYTES, seconds, progress)
        yield target


def _transfer(
    service: Service,
    path: str,
    params: Mapping[str, str] | None,
    headers: Mapping[str, str] | None,
    sink: IO[bytes],
    limit: int,
    seconds: float,
    progress: Callable[[str], None] | None,
) -> None:
    _wait_for_turn(service)
    url = load_settings().source_urls.get(service.id, service.base_url).rstrip("/") + path
    deadline = time.monotonic() + seconds
    timeout = _REFRESH_TIMEOUT if refreshing.get() else _TIMEOUT
    token = _requesting.set(True)
    try:
        with _client().stream(
            "GET", url, params=params, headers=headers, timeout=timeout, follow_redirects=not service.keyed
        ) as response:
            if response.status_code != httpx2.codes.OK:
                raise _refusal(
                    service, response.status_code, next(response.iter_bytes(_ERROR_BODY_BYTES), b"")
                )
            for chunk in response.iter_bytes():
                before = sink.tell()
                if before + len(chunk) > limit:
                    raise service.failure("bad_reply", f"sent more than the limit of {limit // MIB:,} MiB.")
                if time.monotonic() > deadline:
                    raise service.failure("unreachable", f"had not finished after {seconds:,.0f} s.")
                sink.write(chunk)
                if progress and sink.tell() // _PROGRESS_BYTES > before // _PROGRESS_BYTES:
                    progress(f"{path.rpartition('/')[2]}: {sink.tell() // MIB:,} MiB")
        return
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol):
        problem = f"has no valid address: correct sourceUrls.{service.id} in the settings."
    except httpx2.TimeoutException:
        problem = "did not answer in time."
    except httpx2.HTTPError as error:
        problem = f"could not be reached ({type(error).__name__}). Check the network."
    finally:
        _requesting.reset(token)
    # Raised out here so that the library's exception, which holds the address, is not its context.
    raise service.failure("unreachable", problem)


def _refusal(service: Service, status: int, body: bytes) -> SourceError:
    if particular := service.classify(status, body):
        return particular
    if status == httpx2.codes.NOT_FOUND:
        return NoData(f"{service.title} has nothing under that name.")
    if status == httpx2.codes.TOO_MANY_REQUESTS:
        return service.failure("quota", "says there were too many requests. Try again later.")
    if httpx2.codes.is_redirect(status):
        return service.failure("unavailable", "redirected to an error page, as it does for a blocked caller.")
    return service.failure("unavailable", f"answered HTTP {status}. Try again later.")
