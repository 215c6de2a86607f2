"""Economic series from FRED and ECOS, and news feeds."""

import datetime as dt
import email.utils
import re
from collections import defaultdict
from decimal import Decimal
from pathlib import PurePath

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.data.formats import cells
from dartlab.data.formats.errors import NothingToTake, Unrecognised
from dartlab.data.formats.table import Table
from dartlab.data.news import Headline, save_headlines
from dartlab.data.results import Observation
from dartlab.data.series import FIRST_RELEASE, FRED_ID, catalogue, describe_series, save_observations

_number = cells.number_reader(["0.5"], commas_may_be_decimal=False)


def store_series_table(table: Table, file_name: str) -> list[str]:
    """A date column, and a column for each FRED id."""
    columns = [
        column
        for column in table.columns
        if FRED_ID.fullmatch(column) or column.upper() in (*catalogue(), PurePath(file_name).stem.upper())
    ]
    if not columns:
        raise Unrecognised("It has dates, but no close column and no column named by a FRED series id.")
    days = table.dates("date")
    for column, values in zip(columns, table.numbers(*columns), strict=True):
        observed: dict[dt.date, Decimal] = {}
        for day, value in zip(days, values, strict=True):
            if value is not None and observed.setdefault(day, value) != value:
                raise DartLabError(f"{column} has two different values on {day}.")
        save_observations(column.upper(), [Observation(*entry) for entry in observed.items()])
    return [column.upper() for column in columns]


class _FredValue(msgspec.Struct):
    date: dt.date
    value: str


class _FredObservations(msgspec.Struct):
    observations: list[_FredValue]
    units: str = "lin"
    output_type: int = 1


def store_fred_observations(content: bytes, file_name: str) -> str:
    reply = msgspec.json.decode(content, type=_FredObservations)
    if reply.units != "lin" or reply.output_type not in (1, 4):
        raise NothingToTake(
            "It holds a transformation or several vintages of a series, not its plain values."
        )
    named = [
        word
        for word in re.split(r"[\W_]", PurePath(file_name).stem)
        if FRED_ID.fullmatch(word) and word.isupper()
    ]
    if len(named) != 1:
        raise DartLabError(
            "FRED's reply does not say which series it is. Put the id in the file's name: GDP.json."
        )
    identifier = named[0] + (FIRST_RELEASE if reply.output_type == 4 else "")
    values = [(entry.date, _number(entry.value)) for entry in reply.observations]
    save_observations(identifier, [Observation(day, value) for day, value in values if value is not None])
    return identifier


class _FredSeries(msgspec.Struct):
    id: str
    title: str
    units: str


class _FredDescriptions(msgspec.Struct):
    seriess: list[_FredSeries]


def store_fred_descriptions(content: bytes) -> list[str]:
    described = msgspec.json.decode(content, type=_FredDescriptions).seriess
    for series in described:
        describe_series(series.id, series.title, series.units)
    return [series.id for series in described]


class _EcosRow(msgspec.Struct, rename="upper"):
    stat_code: str
    time: str
    data_value: str | None = None
    unit_name: str | None = None
    item_name1: str | None = None
    item_code1: str | None = None
    item_code2: str | None = None
    item_code3: str | None = None
    item_code4: str | None = None


class EcosPage(msgspec.Struct):
    list_total_count: int
    row: list[_EcosRow]


def ecos_page(content: bytes) -> EcosPage:
    return msgspec.json.decode(content, type=dict[str, EcosPage])["StatisticSearch"]


def store_ecos(*pages: EcosPage, identifier: str = "") -> list[str]:
    by_id = defaultdict(list)
    for row in (row for page in pages for row in page.row):
        cycle, day = _ecos_time(row.time)
        items = filter(None, [row.item_code1, row.item_code2, row.item_code3, row.item_code4])
        if (value := _number(row.data_value or "")) is not None:
            by_id["/".join([row.stat_code, cycle, *items])].append((Observation(day, value), row))
    if identifier and len(by_id) > 1:
        raise DartLabError(f"{identifier} is several series. Name one, such as {min(by_id)}.")
    for found, entries in by_id.items():
        first = entries[0][1]
        describe_series(identifier or found, first.item_name1 or found, (first.unit_name or "").strip())
        save_observations(identifier or found, [observation for observation, _ in entries])
    return list(by_id)


def _ecos_time(time: str) -> tuple[str, dt.date]:
    year = int(time[:4])
    if time[4:5] == "Q":
        return "Q", dt.date(year, 3 * int(time[5]) - 2, 1)
    cycle = {4: "A", 6: "M", 8: "D"}[len(time)]
    return cycle, dt.date(year, int(time[4:6] or 1), int(time[6:] or 1))


def store_feed(content: bytes, query: str) -> int:
    from lxml import etree

    feed = etree.fromstring(content.strip(), etree.XMLParser(resolve_entities=False))
    if feed.tag != "rss":
        raise DartLabError("It is not an RSS feed.")
    headlines = []
    for item in feed.iter("item"):
        title, url, publisher, written = (
            " ".join(item.findtext(tag, "").split()) for tag in ("title", "link", "source", "pubDate")
        )
        published = email.utils.parsedate_to_datetime(written).isoformat() if written else ""
        if title and url.startswith(("https://", "http://")):
            headlines.append(Headline(url, title.removesuffix(f" - {publisher}"), publisher, published))
    save_headlines(query, headlines)
    return len(headlines)
