"""Results that rest on stored statements and the register alone, kept until either changes.

Whatever needs a price, a dividend or a named peer's fetch has its own freshness, and is never kept.
"""

from collections.abc import Callable, Hashable

from dartlab.base.home import data_dir
from dartlab.data import companies
from dartlab.data.statements import archive
from dartlab.data.statements.book import FactBook
from dartlab.library.results import Result

_MOST_KEPT = 64
_kept: dict[Hashable, Result] = {}


def store_state() -> Hashable:
    """Take it before the statements are read, so that a write in between cannot hide behind it."""
    return data_dir(), archive.last_revision(), companies.revision()


def remembered(state: Hashable, book: FactBook, request: Hashable, compute: Callable[[], Result]) -> Result:
    key = state, book.company, book.data_as_of, request
    if (result := _kept.get(key)) is None:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        result = _kept[key] = compute()
    return result
