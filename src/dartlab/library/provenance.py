"""The scopes, dates and filings that a table's figures rest on, for people and for the model alike."""

from collections.abc import Iterable, Iterator, Sequence

from dartlab.data.model import Fact

_MOST_DATED_PERIODS = 12
_MOST_SOURCES = 4


def scopes_of(facts: Iterable[Fact]) -> list[str]:
    return sorted({fact.scope for fact in facts if fact.scope})


def period_dates(facts: Iterable[Fact]) -> dict[str, tuple[str | None, str]]:
    """The first and last day of each fiscal period. A balance has no first day."""
    # A median has no company, and the dates of whichever peer was in the middle.
    fiscal = {f.period for f in facts if f.company and f.scope and f.period.kind not in ("span", "day")}
    return {
        period.label: (period.start.isoformat() if period.start else None, period.end.isoformat())
        for period in sorted(fiscal, key=lambda period: (period.end, period.start is not None))
    }


def dates_and_sources(facts: Sequence[Fact], dated: set[str], *, for_people: bool = False) -> Iterator[str]:
    """Companies' years end on different days, so only a table of one company gets dates.

    `dated` has the periods that earlier tables gave, and gains this one's.
    People look a filing up by its id; the model has refs for that, and is given its date.
    """
    dates = period_dates(facts) if len({fact.company for fact in facts if fact.company}) == 1 else {}
    until = " to " if for_people else ".."
    spans = [f"{label} = {f'{start}{until}' if start else ''}{end}" for label, (start, end) in dates.items()]
    if 0 < len(new := [span for span in spans if span not in dated]) <= _MOST_DATED_PERIODS:
        dated.update(new)
        yield f"Periods: {'; '.join(new)}"
    sources = sorted({f.source for f in facts if f.source}, key=lambda s: (str(s.date), s.id), reverse=True)
    parts = ((s.provider, s.title, s.id if for_people else str(s.date or "")) for s in sources)
    if named := list(dict.fromkeys(" ".join(filter(None, each)) for each in parts)):
        yield f"Sources: {some(named, _MOST_SOURCES, '; ')}"


def some(items: Sequence[str], most: int = 8, separator: str = ", ") -> str:
    return separator.join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
