"""The company directory: who is meant by a code, a ticker or a name. Reads only what is stored."""

import itertools
import re
import sqlite3
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from dartlab.base.database import Database
from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data.aliases import name_key, user_aliases, well_known, well_known_by_key
from dartlab.data.model import Entity, Market, Record
from dartlab.data.records import records
from dartlab.data.sightings import DETAILS, market_of
from dartlab.data.sightings import Sighting as Sighting
from dartlab.data.sightings import remember as remember

MAX_QUERY_CHARACTERS = 200
STOCK_CODE = re.compile(r"\d[0-9A-Z]{5}", re.ASCII)
_DECORATED_CODE = re.compile(r"(?:A|KRX:)?(\d[0-9A-Z]{5})(?:\.K[SQ])?", re.ASCII)
_PREFERRED_NAME = re.compile(r"(.+?)\s*\d?우(?:B|선주)?", re.IGNORECASE)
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


def _entity(row: sqlite3.Row | tuple[str, ...]) -> Entity:
    identifier, name, code = row[:3]
    market = market_of(identifier)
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
    if (preferred := _PREFERRED_NAME.fullmatch(query)) and (issuers := _matches(preferred[1])):
        raise NotFoundError(
            f"No company is called '{query}'. Is it a preferred share of {_listing(issuers)}?"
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
    if numbered := [known for number in numbers_in(query) if (known := by_id(number))]:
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


def revision() -> int:
    """Changes whenever the directory does."""
    return _revision_of(records())


def _revision_of(database: Database) -> int:
    return int(database.query("SELECT revision FROM directory")[0][0])


class _Names(Mapping[str, tuple[Entity, ...]]):
    """Tens of thousands of names, of which a reader of prose needs few: companies are made when asked for."""

    def __init__(self, own: Mapping[str, str]) -> None:
        identifiers, *columns = _columns("companies", "id", "name", "code")
        self._rows = dict(zip(identifiers, zip(identifiers, *columns, strict=True), strict=True))
        self._owners = dict(zip(identifiers, identifiers, strict=True))
        # A name with one owner is settled here. The others, marked "", go through the rules of `resolve`.
        for name, owner in zip(*_columns("names", "name", "company"), strict=True):
            if self._owners.setdefault(name, owner) != owner:
                self._owners[name] = ""
        famous = well_known().names
        self._owners |= dict.fromkeys(itertools.chain(famous, *famous.values(), own), "")

    def __getitem__(self, name: str) -> tuple[Entity, ...]:
        owner = self._owners[name]
        return (_entity(self._rows[owner]),) if owner in self._rows else tuple(_matches(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._owners)

    def __len__(self) -> int:
        return len(self._owners)


def _columns(table: str, *columns: str) -> list[list[str]]:
    """Several times quicker than fetching rows."""
    joined = records().query(
        f"SELECT {', '.join(f'json_group_array({name})' for name in columns)} FROM {table}"
    )
    return [msgspec.json.decode(column) for column in joined[0]]


_names: list[tuple[object, _Names]] = []


def names() -> Mapping[str, tuple[Entity, ...]]:
    """Every name, alias, code and ticker as written. The same object until the directory changes."""
    own, database = user_aliases(), records()
    state = (database, _revision_of(database), own)
    current = next((held for held_state, held in _names if held_state == state), None) or _Names(own)
    _names[:] = [(state, current)]
    return current


def _profile(row: sqlite3.Row) -> Profile:
    return Profile(_entity(row), bool(row["listed"]), **{field: row[field] for field in DETAILS})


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
