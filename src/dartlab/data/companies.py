"""The company directory: who is meant by a code, a ticker or a name. Reads only what is stored."""

import datetime as dt
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data.aliases import name_key, user_aliases, well_known, well_known_by_key
from dartlab.data.model import Entity, Market, Record
from dartlab.data.records import records

MAX_QUERY_CHARACTERS = 200
STOCK_CODE = re.compile(r"\d[0-9A-Z]{5}", re.ASCII)
_DECORATED_CODE = re.compile(r"(?:A|KRX:)?(\d[0-9A-Z]{5})(?:\.K[SQ])?", re.ASCII)
_CIK = re.compile(r"(?:CIK[ :]*)?(\d{1,10})", re.ASCII)


class AmbiguousCompany(NotFoundError):
    def __init__(self, query: str, candidates: Sequence[Entity]) -> None:
        super().__init__(f"'{query}' could be {_listing(candidates)}. Give the number.")
        self.candidates = tuple(candidates)


class Profile(Record, frozen=True):
    company: Entity
    listed: bool = False  # in an exchange's list; False also where no list is stored
    corp_code: str = ""  # DART's own number
    exchange: str = ""
    industry: str = ""
    industry_code: str = ""  # KSIC in Korea, SIC in the US
    products: str = ""
    year_end_month: int = 0  # 0 where unknown
    listed_on: str = ""
    website: str = ""
    english_name: str = ""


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


_DETAILS = Profile.__struct_fields__[2:]
_COLUMNS = ("id", "name", "code", "market", "listed", "authority", *_DETAILS)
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
    offered: dict[str, object] = {field: getattr(sighting, field) for field in _DETAILS}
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


def _entity(row: sqlite3.Row) -> Entity:
    identifier, name, code, market = row[:4]
    if (not name or not code) and (famous := well_known().companies.get(identifier)):
        return Entity(identifier, name or famous.name, code or famous.code, market)
    return Entity(identifier, name or identifier, code or identifier, market)


def by_id(identifier: str) -> Entity | None:
    rows = records().query("SELECT * FROM companies WHERE id = ?", [identifier])
    return _entity(rows[0]) if rows else well_known().companies.get(identifier)


def entity(identifier: str) -> Entity:
    """The company with this stock code or ten-digit CIK, named by that number if nothing more is known."""
    return by_id(identifier) or Entity(identifier, identifier, identifier, market_of(identifier))


def by_corp_code(corp_code: str) -> Entity | None:
    rows = records().query("SELECT * FROM companies WHERE corp_code = ? ORDER BY listed DESC", [corp_code])
    return _entity(rows[0]) if rows and corp_code else None


def numbers_in(query: str) -> list[str]:
    """The ids that a query could be, likeliest first: six digits may be a stock code or a CIK."""
    typed = unicodedata.normalize("NFKC", query).strip().upper()
    code, cik = _DECORATED_CODE.fullmatch(typed), _CIK.fullmatch(typed)
    if code and (typed.startswith("0") or not cik):
        return [code[1]]
    # A spreadsheet drops a stock code's leading zeros.
    as_code = [typed.zfill(6)] if typed.isdigit() and 2 <= len(typed) <= 6 else []
    return [*as_code, cik[1].zfill(10)] if cik else []


def resolve(query: str) -> Entity:
    query = query.strip()
    if not query or len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(
            f"Name a company by code, ticker or name, in {MAX_QUERY_CHARACTERS} characters at most."
        )
    candidates = _matches(query)
    if len(candidates) > 1:
        raise AmbiguousCompany(query, candidates)
    if candidates:
        return candidates[0]
    if STOCK_CODE.fullmatch(query) and (common := by_id(query[:5] + "0")):
        raise NotFoundError(
            f"No company has the code {query}. Is it a preferred share of {_listing([common])}?"
        )
    similar = search(query, 5)
    advice = f"Did you mean {_listing(similar)}?" if similar else "Try its stock code, ticker or CIK."
    raise NotFoundError(f"No company called '{query}' is known. {advice}")


def _matches(query: str) -> list[Entity]:
    key = name_key(query)
    for alias, meant in user_aliases().items():
        if name_key(alias) == key:
            return _known_as(meant)
    return _known_as(query)


def _known_as(query: str) -> list[Entity]:
    if numbered := [found for number in numbers_in(query) if (found := by_id(number))]:
        return numbered[:1] if len(query) == 6 else numbered
    if query.upper().endswith(".US"):  # the ticker, where a Korean company goes by the same letters
        return _named(query[:-3], "US")
    found = _named(query, None)
    if not found and (both := re.fullmatch(r"(.+?)\s*\((.+)\)", query)):  # "삼성전자 (005930)"
        return [company for company in _known_as(both[2]) if company in _known_as(both[1])]
    return found


def _named(query: str, market: Market | None) -> list[Entity]:
    key = name_key(query)
    famous = [entity(id_) for id_ in well_known_by_key().get(key, ()) if market in (None, market_of(id_))]
    if any(company.market == "KR" for company in famous):
        return famous  # KT is the Seoul listing, not its depositary receipt
    rows = records().query(
        "SELECT companies.*, is_ticker FROM names JOIN companies ON id = company "
        "WHERE key = ? AND market = coalesce(?, market)",
        [key, market],
    )

    def standing(row: sqlite3.Row) -> tuple[bool, bool, bool]:
        exact = row["is_ticker"] or row["name"].casefold() == query.casefold()
        current = key in (name_key(row["name"]), name_key(row["english_name"]))
        return bool(row["listed"]), bool(exact or current), bool(exact)

    # Only a listed company with exactly this name or ticker rivals a well-known one.
    best = (True, True, True) if famous else max(map(standing, rows), default=None)
    return list(dict.fromkeys([*famous, *(_entity(row) for row in rows if standing(row) == best)]))


def search(query: str, limit: int = 10) -> list[Entity]:
    """Exact matches, then names that start with the query, then names that contain it."""
    query = query.strip()[:MAX_QUERY_CHARACTERS]
    if not (key := name_key(query)):
        return []
    famous = well_known().companies
    hits = [(name, id_, True) for name, ids in well_known_by_key().items() if key in name for id_ in ids]
    hits += records().query(
        "SELECT key, company, listed FROM names JOIN companies ON id = company WHERE instr(key, ?1) "
        "UNION ALL SELECT lower(id), id, listed FROM companies WHERE instr(lower(id), ?1) = 1",
        [key],
    )  # type: ignore[arg-type]
    fame = {identifier: place for place, identifier in enumerate(famous)}
    hits.sort(
        key=lambda hit: (not hit[0].startswith(key), fame.get(hit[1], len(fame)), not hit[2], len(hit[0]))
    )
    ranked = dict.fromkeys([*(company.id for company in _matches(query)), *(hit[1] for hit in hits)])
    return [entity(identifier) for identifier in list(ranked)[: max(limit, 0)]]


def directory(market: Market | None = None) -> dict[str, Entity]:
    """Every stored company, by id."""
    rows = records().query(
        "SELECT id, name, code, market FROM companies WHERE market = coalesce(?, market)", [market]
    )
    return {row[0]: _entity(row) for row in rows}


_names: dict[Path, tuple[object, dict[str, tuple[Entity, ...]]]] = {}


def names() -> Mapping[str, tuple[Entity, ...]]:
    """Every name, alias, code and ticker as written. The same object until the directory changes."""
    database, own = records(), user_aliases()
    revision = (database, database.query("SELECT revision FROM directory")[0][0], own)
    cached = _names.get(database.path)
    if cached is None or cached[0] != revision:
        _names.clear()
        cached = _names[database.path] = (revision, _all_names(own))
    return cached[1]


def _all_names(own: Mapping[str, str]) -> dict[str, tuple[Entity, ...]]:
    alone = {id_: (company,) for id_, company in (well_known().companies | directory()).items()}
    found = dict(alone)
    shared = set()
    for name, identifier in records().query("SELECT name, company FROM names"):
        if found.setdefault(name, alone[identifier]) is not alone[identifier]:
            shared.add(name)
    found |= {name: tuple(_known_as(name)) for name in shared}
    famous: dict[str, tuple[Entity, ...]] = {}
    for identifier, written in well_known().names.items():
        for name in set(written):
            famous[name] = famous.get(name, ()) + alone[identifier]
    return found | famous | {alias: meant for alias in own if (meant := tuple(_known_as(own[alias])))}


def _profile(row: sqlite3.Row) -> Profile:
    return Profile(_entity(row), bool(row["listed"]), *(row[field] for field in _DETAILS))


def profile(company: Entity) -> Profile:
    rows = records().query("SELECT * FROM companies WHERE id = ?", [company.id])
    return _profile(rows[0]) if rows else Profile(company)


def profiles(market: Market) -> dict[str, Profile]:
    return {
        row[0]: _profile(row) for row in records().query("SELECT * FROM companies WHERE market = ?", [market])
    }


def peers(company: Entity) -> list[Entity]:
    """The other companies that its market's register files under the same industry."""
    own = profile(company)
    column, value = (
        ("industry_code", own.industry_code) if company.market == "US" else ("industry", own.industry)
    )
    rows = records().query(
        f"SELECT * FROM companies WHERE market = ? AND {column} = ? AND id != ? AND listed >= ?",
        [company.market, value, company.id, own.listed],
    )
    return [_entity(row) for row in rows] if value else []


def _listing(candidates: Sequence[Entity]) -> str:
    return " or ".join(
        f"{company.name} ({company.id})"
        if company.code == company.id
        else f"{company.name} ({company.code}, CIK {company.id})"
        for company in candidates
    )
