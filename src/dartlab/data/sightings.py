"""Entering companies in the directory, as files and replies name them."""

import datetime as dt
from collections.abc import Iterable, Sequence

import msgspec

from dartlab.data.aliases import name_key
from dartlab.data.model import Market
from dartlab.data.records import records


class Sighting(msgspec.Struct):
    """What one file says about a company. Leave out what it does not say."""

    id: str  # the stock code, or the ten-digit CIK
    name: str = ""
    aliases: Sequence[str] = ()
    tickers: Sequence[str] = ()  # the main one first
    seen_on: dt.date | None = None  # of two names that are equally official, the later is shown
    official: bool = False  # from a register of companies, and so ahead of any filing
    listed: bool = False
    corp_code: str = ""
    exchange: str = ""
    industry: str = ""
    industry_code: str = ""
    products: str = ""
    year_end_month: int = 0
    listed_on: str = ""
    website: str = ""
    english_name: str = ""


DETAILS = Sighting.__struct_fields__[Sighting.__struct_fields__.index("corp_code") :]
_COLUMNS = ("id", "name", "code", "market", "listed", "authority", *DETAILS)
_SAVE = f"REPLACE INTO companies ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"


def market_of(identifier: str) -> Market:
    return "KR" if len(identifier) == 6 else "US"


def remember(sightings: Iterable[Sighting]) -> None:
    """Record companies. Every name stays an alias; the most official and recent one is shown."""
    with records().transaction() as connection:
        before = connection.total_changes
        for sighting in sightings:
            row = connection.execute("SELECT * FROM companies WHERE id = ?", [sighting.id]).fetchone()
            stored = dict(row) if row else None
            if (merged := _merged(stored, sighting)) != stored:
                connection.execute(_SAVE, merged)
            written = [
                (name.strip(), 0) for name in (sighting.name, sighting.english_name, *sighting.aliases)
            ]
            written += [(ticker, 1) for ticker in sighting.tickers]
            connection.executemany(
                "INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)",
                [
                    (key, sighting.id, name, flag)
                    for name, flag in written
                    if name and (key := name_key(name))
                ],
            )
        if connection.total_changes != before:
            connection.execute("UPDATE directory SET revision = revision + 1")


def _merged(stored: dict[str, object] | None, sighting: Sighting) -> dict[str, object]:
    offered: dict[str, object] = {field: getattr(sighting, field) for field in DETAILS}
    offered |= {"name": sighting.name.strip(), "code": next(iter(sighting.tickers), "")}
    authority = f"{sighting.listed + sighting.official}{sighting.seen_on or ''}" if sighting.name else ""
    if stored is None:
        market = market_of(sighting.id)
        return {
            "id": sighting.id,
            "market": market,
            "listed": sighting.listed,
            "authority": authority,
        } | offered
    wins = authority >= str(stored["authority"])
    changes = {field: value for field, value in offered.items() if value and (wins or not stored[field])}
    changes["listed"] = stored["listed"] or sighting.listed
    return stored | changes | ({"authority": authority} if wins else {})


def keep_listed(market: Market, identifiers: Iterable[str]) -> None:
    """After a market's complete list arrives: whoever is not on it is no longer listed."""
    with records().transaction() as connection:
        connection.execute(
            "UPDATE companies SET listed = 0 WHERE market = ? AND id NOT IN (SELECT value FROM json_each(?))",
            [market, msgspec.json.encode(list(identifiers)).decode()],
        )
        connection.execute("UPDATE directory SET revision = revision + 1")
