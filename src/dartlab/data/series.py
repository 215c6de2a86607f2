"""Stored economic series, and the catalogue of well-known ones."""

import datetime as dt
import functools
import itertools
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import cast

import msgspec

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data.freshness import Retrieval, mark_stored
from dartlab.data.model import Record, Source
from dartlab.data.records import records
from dartlab.data.results import Frequency, Observation, Series

FRED_ID = re.compile(r"[A-Z0-9][A-Z0-9_]{1,39}")
ECOS_ID = re.compile(r"[0-9A-Z]{7}/[AQMD](?:/[0-9A-Z*]{1,20}){1,4}")
FIRST_RELEASE = "_FIRST"  # ends the id of a series as it was first published, before any revision


class KnownSeries(Record, frozen=True):
    title: str
    units: str
    frequency: Frequency
    names: tuple[str, ...] = ()


@functools.cache
def catalogue() -> Mapping[str, KnownSeries]:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, KnownSeries])


def series_id(written: str) -> str:
    typed = written.strip().upper()
    for identifier, known in catalogue().items():
        if typed in map(str.upper, known.names):
            return identifier
    if not (FRED_ID.fullmatch(typed) or ECOS_ID.fullmatch(typed)):
        raise UsageError(
            f"'{written[:60]}' is not a series. Give a FRED id (DGS10) or an ECOS one (722Y001/M/0101000)."
        )
    return typed


def describe_series(identifier: str, title: str, units: str) -> None:
    with records().transaction() as connection:
        connection.execute("REPLACE INTO series VALUES (?, ?, ?)", [identifier, title, units])


def save_observations(identifier: str, observations: Sequence[Observation], *, edition: str = "") -> None:
    """Series are revised, so a value yields only to a later edition: by default, one that reaches further."""
    if not observations:
        raise NotFoundError(f"There is no value of {identifier} in it.")
    edition = edition or str(max(observation.date for observation in observations))
    with records().transaction() as connection:
        connection.executemany(
            "INSERT INTO observations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = ?3, edition = ?4 "
            "WHERE ?4 >= edition",
            [
                (identifier, str(observation.date), str(observation.value), edition)
                for observation in observations
            ],
        )
    mark_stored("series", [identifier])


def stored_series(identifier: str, retrieval: Retrieval) -> Series:
    rows = records().query("SELECT day, value FROM observations WHERE series = ? ORDER BY day", [identifier])
    observations = tuple(Observation(dt.date.fromisoformat(day), Decimal(value)) for day, value in rows)
    if not observations:
        raise NotFoundError(f"No observations are stored for {identifier}.")
    revised = identifier.removesuffix(FIRST_RELEASE)
    if (known := catalogue().get(revised)) is None:
        described = records().query("SELECT title, units FROM series WHERE id = ?", [revised])
        title, units = described[0] if described else (revised, "")
        known = KnownSeries(title, units, _frequency(identifier, observations))
    if revised != identifier:
        known = msgspec.structs.replace(known, title=f"{known.title}, as first released")
    if ECOS_ID.fullmatch(identifier):
        source = Source("ECOS", identifier, known.title, url="https://ecos.bok.or.kr")
    else:
        source = Source("FRED", identifier, known.title, url=f"https://fred.stlouisfed.org/series/{revised}")
    series = Series(
        identifier, known.title, known.units, known.frequency, observations, source, retrieval.as_of("")
    )
    return msgspec.structs.replace(
        series, data_as_of=retrieval.as_of(series.period(observations[-1].date).label)
    )


def _frequency(identifier: str, observations: Sequence[Observation]) -> Frequency:
    if ECOS_ID.fullmatch(identifier):
        return cast(Frequency, identifier.split("/")[1])
    step = min(((b.date - a.date).days for a, b in itertools.pairwise(observations)), default=1)
    return "D" if step < 7 else "W" if step < 28 else "M" if step < 89 else "Q" if step < 365 else "A"
