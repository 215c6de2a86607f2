"""When stored data was retrieved, and the rule for retrieving it again."""

import datetime as dt
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Literal, NamedTuple

from dartlab.base.errors import NotFoundError
from dartlab.base.home import offline
from dartlab.data.model import DataAsOf
from dartlab.data.records import records
from dartlab.data.sources.errors import SourceError

Topic = Literal[
    "listing",
    "statements",
    "market",
    "filings",
    "audit",
    "dividends",
    "shares",
    "text",
    "prices",
    "quotes",
    "series",
    "news",
]
_HOURS: dict[Topic, int] = {
    "listing": 7 * 24,
    "statements": 24,
    "market": 7 * 24,
    "filings": 6,
    "audit": 7 * 24,
    "dividends": 7 * 24,
    "shares": 7 * 24,
    "text": 7 * 24,
    "prices": 6,
    "quotes": 6,
    "series": 12,
    "news": 1,
}
RETRY_AFTER = dt.timedelta(minutes=1)
_WORDING: dict[Topic, str] = {
    "listing": "company lists",
    "audit": "audit opinions",
    "shares": "share counts",
    "text": "filing texts",
    "quotes": "market capitalisations",
    "series": "observations",
    "news": "headlines",
}

# True while a fetch would only replace an answer that is already stored, and so is not worth a long wait.
refreshing: ContextVar[bool] = ContextVar("refreshing", default=False)
_fetching: defaultdict[tuple[str, str], threading.RLock] = defaultdict(threading.RLock)


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC).replace(microsecond=0)


class Retrieval(NamedTuple):
    at: dt.datetime
    stale: bool = False
    note: str = ""

    def as_of(self, latest_period: object) -> DataAsOf:
        return DataAsOf(str(latest_period or ""), self.at, self.stale, self.note)


def mark_stored(topic: Topic, subjects: Iterable[str]) -> None:
    moment = now().isoformat()
    with records().transaction() as connection:
        connection.executemany(
            "INSERT INTO retrievals VALUES (?, ?, ?, NULL) ON CONFLICT DO UPDATE SET stored_at = ?3",
            [(topic, subject, moment) for subject in set(subjects)],
        )


def mark_fetched(topic: Topic, subject: str) -> None:
    with records().transaction() as connection:
        connection.execute(
            "REPLACE INTO retrievals VALUES (?, ?, ?3, ?3)", [topic, subject, now().isoformat()]
        )


def _times(topic: Topic, subject: str) -> tuple[dt.datetime | None, dt.datetime | None]:
    query = "SELECT stored_at, fetched_at FROM retrievals WHERE topic = ? AND subject = ?"
    stored, fetched = next(iter(records().query(query, [topic, subject])), (None, None))
    return stored and dt.datetime.fromisoformat(stored), fetched and dt.datetime.fromisoformat(fetched)


def stored_at(topic: Topic, subject: str) -> dt.datetime | None:
    return _times(topic, subject)[0]


def fetched_at(topic: Topic, subject: str) -> dt.datetime | None:
    return _times(topic, subject)[1]


def _old(topic: Topic, moment: dt.datetime | None) -> bool:
    return moment is None or now() - moment > dt.timedelta(hours=_HOURS[topic])


def due(topic: Topic, subject: str) -> bool:
    """An import does not count as a fetch: a bulk file gives only a part of a company."""
    return _old(topic, fetched_at(topic, subject))


def last_stored(topic: Topic) -> Retrieval | None:
    """For results that span many companies, which no single fetch refreshes."""
    latest = records().query("SELECT max(stored_at) FROM retrievals WHERE topic = ?", [topic])[0][0]
    return (
        _unrefreshed(topic, dt.datetime.fromisoformat(latest), "Run `dartlab data sync`.") if latest else None
    )


def _unrefreshed(topic: Topic, held_since: dt.datetime, why: str) -> Retrieval:
    return Retrieval(held_since, True, why) if _old(topic, held_since) else Retrieval(held_since)


def pause(name: str, failure: SourceError, length: dt.timedelta) -> None:
    """For this long, stored data answers without another try. A first fetch is always tried."""
    with records().transaction() as connection:
        connection.execute(
            "REPLACE INTO pauses VALUES (?, ?, ?)", [name, (now() + length).isoformat(), str(failure)]
        )


def paused_by(name: str) -> SourceError | None:
    for (reason,) in records().query(
        "SELECT reason FROM pauses WHERE source = ? AND until > ?", [name, now().isoformat()]
    ):
        kind, _, message = reason.partition(": ")
        return SourceError(kind, message)
    return None


def end_pauses() -> None:
    with records().transaction() as connection:
        connection.execute("DELETE FROM pauses")


def ensure(
    topic: Topic, subject: str, name: str, fetch: Callable[[], object], held_since: dt.datetime | None = None
) -> Retrieval:
    """Fetch if it is due. A failure is raised when nothing is stored, and otherwise marks what is as stale.

    `held_since` is for data whose own store knows when it arrived.
    """
    with _fetching[topic, subject]:
        held_since = stored_at(topic, subject) or held_since
        if offline():
            if held_since is None:
                raise NotFoundError(
                    f"No {_WORDING.get(topic, topic)} are stored for {name}, and DartLab is offline. "
                    "Add files with `dartlab data import`, or unset DARTLAB_OFFLINE."
                )
            return _unrefreshed(topic, held_since, "DartLab is offline.")
        if held_since and not due(topic, subject):
            return Retrieval(held_since)
        if held_since and (earlier := paused_by(f"{topic} {subject}")):
            return Retrieval(held_since, True, str(earlier))
        token = refreshing.set(held_since is not None)
        try:
            fetch()
        except SourceError as failure:
            if held_since is None:
                raise
            if failure.kind not in ("auth_required", "identity_required"):  # these cost no request
                pause(f"{topic} {subject}", failure, RETRY_AFTER)
            return Retrieval(held_since, True, str(failure))
        finally:
            refreshing.reset(token)
        mark_fetched(topic, subject)
        return Retrieval(now())
