"""A period as far as the words give it, and how its context fills in the rest."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# "some_quarter" is "for the quarter" before we know which; "same" is 같은 기간.
Part = Literal["", "year", "quarter", "some_quarter", "ytd", "ttm", "second_half", "same"]


class When(Struct, frozen=True, cache_hash=True, gc=False):
    year: int | None = None  # fiscal
    part: Part = ""
    quarter: int | None = None
    end_year: int | None = None  # a calendar date: when the period ends, or the day of a price
    month: int | None = None
    day: int | None = None
    closing: bool = False  # 말, "year-end", "as of"
    years_back: int = 0  # from the period under discussion, or from the latest if there is none
    quarters_back: int = 0
    periods_back: int = 0  # 전기: whichever of the two is under discussion
    from_today: int | None = None  # 올해 is 0 and 작년 is 1
    latest: bool = False
    length: int = 0  # in years: 3년간, "over three years"
    since: "When | None" = None  # where a range starts

    @property
    def relative(self) -> bool:
        return bool(self.years_back or self.quarters_back or self.periods_back)

    @property
    def is_a_total(self) -> bool:
        """Of several years: 2022~2024년 누적."""
        return self.since is not None and self.part == "ytd" and not self.quarter

    @property
    def order(self) -> tuple[int, int]:
        return self.year or self.end_year or 0, self.quarter or ((self.month or 12) + 2) // 3

    @property
    def label(self) -> str:
        """As `Period.label` has it, where there is one."""
        if self.since:
            return f"{self.since.label}-{replace(self, since=None).label}"
        if self.year is None and self.month:
            return "-".join(f"{part:02}" for part in (self.end_year, self.month, self.day) if part)
        suffix = {"ytd": "YTD", "ttm": "TTM", "second_half": "H2"}.get(self.part, "")
        return f"{self.year or ''}{f'Q{self.quarter}' if self.quarter and suffix != 'H2' else ''}{suffix}"

    def earlier(self, years: int = 0, quarters: int = 0) -> "When":
        if self.year is None and self.end_year is None:
            return replace(
                self,
                years_back=self.years_back + years,
                quarters_back=self.quarters_back + quarters,
                since=None,
            )
        if quarters and self.year is not None and self.month and not self.quarter:
            year, index = divmod((self.year - years) * 12 + self.month - 1 - 3 * quarters, 12)
            return When(year, self.part, month=index + 1, closing=self.closing)
        if quarters and self.year is not None:
            year, index = divmod((self.year - years) * 4 + (self.quarter or 4) - 1 - quarters, 4)
            return When(year, "quarter", index + 1)
        if self.year is not None:
            month = None if self.quarter or self.day or self.closing else self.month
            return When(self.year - years, self.part, self.quarter, month=month)
        year, index = divmod(((self.end_year or 0) - years) * 12 + (self.month or 12) - 1 - 3 * quarters, 12)
        return When(None, self.part, end_year=year, month=index + 1, closing=self.closing or bool(self.day))

    def joined(self, other: "When") -> "When | None":
        """Two neighbouring expressions as one, unless they say the same thing differently."""
        parts = {self.part, other.part} - {""}
        if len(parts) > 1:
            if not parts & {"quarter", "some_quarter", "same"} or "year" in parts:
                return None
            parts = {min(parts, key=["ytd", "ttm", "second_half", "quarter", "some_quarter", "same"].index)}
        merged = {}
        for name in _MERGED:
            mine, theirs, blank = getattr(self, name), getattr(other, name), getattr(_BLANK, name)
            if mine != blank and theirs != blank and mine != theirs:
                return None
            merged[name] = mine if mine != blank else theirs
        joined = When(part=parts.pop() if parts else "", **merged)
        if joined.year is not None:  # 전년(2023년): the name that is spelt out wins
            return replace(
                joined, years_back=0, quarters_back=0, periods_back=0, from_today=None, latest=False
            )
        return joined


_BLANK = When()
_MERGED = [name for name in When.__struct_fields__ if name != "part"]


def place(when: When, anchor: When | None, this_year: int, *, baseline: bool) -> When:
    """Fill in what an expression leaves to its context."""
    if when.since:
        first = place(
            when.since, replace(when, since=None) if when.year else anchor, this_year, baseline=False
        )
        return replace(place(replace(when, since=None), first, this_year, baseline=False), since=first)
    if when.from_today is not None:
        years_ago = when.from_today
        is_the_same = (
            anchor and when.quarter and (anchor.year, anchor.quarter) == (this_year - 1, when.quarter)
        )
        if (baseline or is_the_same) and anchor and years_ago == 1:
            when = replace(when, from_today=None, years_back=1)
        else:
            when = replace(when, from_today=None, year=this_year - years_ago)
    if when.latest or anchor is None:
        return replace(when, latest=True) if when.relative else when
    if when.year is not None:
        if when.part in {"same", "some_quarter"} and not when.month and anchor.quarter:
            return replace(when, part=anchor.part, quarter=anchor.quarter)
        return when
    if when.relative:
        if when.quarters_back or (when.periods_back and anchor.part == "quarter" and not when.closing):
            return anchor.earlier(quarters=when.quarters_back or 1)
        earlier = anchor.earlier(years=when.years_back or 1)
        if when.quarter:
            return When(earlier.year, when.part, when.quarter)
        return When(earlier.year or earlier.end_year) if when.closing or when.part == "year" else earlier
    year = anchor.year or anchor.end_year
    if when.month:
        return when if when.end_year else replace(when, year=year)
    if when.quarter:
        wraps = baseline and year and anchor.quarter and when.quarter > anchor.quarter
        return replace(when, year=year - 1 if year and wraps else year, latest=anchor.latest)
    if when.part == "year":
        return anchor if anchor.part in {"", "year"} else When(year, latest=anchor.latest)
    if when.part == "some_quarter" and anchor.quarter:
        return replace(anchor, part="quarter")
    if when.part in {"ytd", "ttm", "some_quarter"}:
        return replace(anchor, part=when.part)
    return anchor
