"""Stored headlines, by the search that found them."""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

from dartlab.data.freshness import mark_stored
from dartlab.data.model import Document, Entity, Source
from dartlab.data.records import records

IMPORTED = ""  # the "search" of a feed that came as a file


class Headline(NamedTuple):
    url: str
    title: str
    publisher: str
    published: str


def save_headlines(query: str, headlines: Iterable[Headline]) -> None:
    with records().transaction() as connection:
        if query != IMPORTED:
            connection.execute("DELETE FROM news WHERE query = ?", [query])
        connection.executemany(
            "REPLACE INTO news VALUES (?, ?, ?, ?, ?)", [(query, *item) for item in headlines]
        )
    mark_stored("news", [query])


def stored_headlines(query: str, company: Entity | None) -> list[Document]:
    """Newest first: what this search found, and imported headlines that hold all its words."""
    rows = records().query(
        "SELECT * FROM news WHERE query IN (?, ?) ORDER BY published DESC", [query, IMPORTED]
    )
    words = query.casefold().split()
    found = {
        url: Document(company, "news", title, "", Source("Google News", url, publisher, _day(published), url))
        for searched, url, title, publisher, published in rows
        if searched == query or all(word in title.casefold() for word in words)
    }
    return list(found.values())


def _day(moment: str) -> dt.date | None:
    return dt.datetime.fromisoformat(moment).date() if moment else None
