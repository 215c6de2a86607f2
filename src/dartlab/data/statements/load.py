"""A company's FactBook, from what is stored."""

import datetime as dt
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path

from dartlab.base.home import data_dir
from dartlab.data.companies import Profile, entity, profile
from dartlab.data.model import Entity, Market
from dartlab.data.statements import archive
from dartlab.data.statements.book import FactBook
from dartlab.data.statements.dart_calendar import place_dart
from dartlab.data.statements.filing import unlisted_key
from dartlab.data.statements.sec_calendar import place_sec

_CACHED_BOOKS = 32
_RECENT_BOOKS = 3


def load_book(company: Entity) -> FactBook:
    """Empty if nothing is stored. The same object until the company's filings change."""
    about = profile(company)
    return _cached_book(data_dir(), company, about, archive.revision(_stored_under(about)))


def book_loader(directory: Hashable) -> Callable[[Entity], FactBook]:
    """`load_book` that asks the store only once if it has changed. `directory` changes with the register."""
    return _loader_at(directory, archive.last_revision())


@lru_cache(maxsize=1)
def _loader_at(directory: Hashable, revision: str) -> Callable[[Entity], FactBook]:
    return lru_cache(maxsize=_CACHED_BOOKS)(load_book)


def latest_period_end(market: Market) -> dt.date | None:
    """Of any stored statement of the market."""
    books = (load_book(entity(company)) for company in archive.most_recent(market, _RECENT_BOOKS))
    ends = (period.end for book in books for period in (*book.periods("Q"), *book.periods("Y")))
    return max(ends, default=None)


def _stored_under(about: Profile) -> list[str]:
    return [about.company.id, *([unlisted_key(about.corp_code)] if about.corp_code else [])]


@lru_cache(maxsize=_CACHED_BOOKS)
def _cached_book(store: Path, company: Entity, about: Profile, revision: archive.Revision | None) -> FactBook:
    return read_book(company, about, revision.stored_at if revision else None)


def read_book(company: Entity, about: Profile, stored_at: dt.datetime | None = None) -> FactBook:
    stored = {
        each.resolved.filing.key: each for key in reversed(_stored_under(about)) for each in archive.read(key)
    }
    resolved = [stored[key].resolved for key in sorted(stored)]
    month = about.year_end_month or None
    sheets = (
        place_dart(resolved, company.name, month) if company.market == "KR" else place_sec(resolved, month)
    )
    packed = {key: each.packed_lines for key, each in stored.items()}
    retrieved_at = stored_at or dt.datetime.now(dt.UTC)
    return FactBook(company, sheets, lambda filing: archive.unpack_lines(packed[filing.key]), retrieved_at)
