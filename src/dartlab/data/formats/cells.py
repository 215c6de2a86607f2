"""Dates, numbers and codes as spreadsheets write them. What is ambiguous is refused, never guessed."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from decimal import Decimal

BLANKS = frozenset({"", "-", ".", "NA", "N/A", "#N/A", "NAN", "NULL", "NONE"})
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIME = re.compile(r"[T ]+(?:오[전후] )?\d{1,2}:\d\d.*")
_YEAR_LAST = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})[/.-] ?(\d{4})")
_EXCEL_DAY_ZERO = dt.date(1899, 12, 30)
_POINT = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|(?=\.))(?:\.\d+)?(?:E[+-]?\d{1,2})?", re.ASCII)
_SWAP = str.maketrans(",.", ".,")
_DECORATION = re.compile(r"[\s'’₩$원%]")


def date_reader(column: Iterable[str]) -> Callable[[str], dt.date]:
    """Whether 01/02/2024 is in January is settled by the rest of its column."""
    year_last = [found for text in set(column) if (found := _YEAR_LAST.fullmatch(_TIME.sub("", text)))]
    firsts, seconds = ({int(found[group]) for found in year_last} for group in (1, 3))
    # In a monthly or quarterly series over several years, the part that is always 1 is the day.
    several_years = len({found[4] for found in year_last}) > 1
    day_first: bool | None = None
    if max(firsts, default=0) > 12 or (firsts == {1} and several_years):
        day_first = True
    elif max(seconds, default=0) > 12 or (seconds == {1} and several_years):
        day_first = False
    elif all(found[2] == "." for found in year_last):
        day_first = True
    return lambda text: _date(text, day_first)


def _date(text: str, day_first: bool | None) -> dt.date:
    bare = _TIME.sub("", text)
    if found := _YEAR_LAST.fullmatch(bare):
        if day_first is None and int(found[1]) != int(found[3]):
            raise ValueError(f"'{text}' could be day first or month first. Write dates as YYYY-MM-DD")
        parts = [found[4], found[3], found[1]] if day_first else [found[4], found[1], found[3]]
    elif re.fullmatch(r"\d{5}(?:\.0+)?", bare):
        return _EXCEL_DAY_ZERO + dt.timedelta(days=int(bare[:5]))
    elif re.fullmatch(r"\d{8}", bare):
        parts = [bare[:4], bare[4:6], bare[6:]]
    else:
        parts = re.findall(r"\d+", bare)
        if named := [number for number, month in enumerate(_MONTHS, 1) if month in bare.lower()]:
            parts.sort(key=len, reverse=True)
            parts.insert(1, str(named[0]))
    try:
        year, month, day = parts
        if len(year) == 4:
            return dt.date(int(year), int(month), int(day))
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"'{text[:40]}' is not a date with a four-digit year. Write dates as YYYY-MM-DD")


def _unsigned(text: str) -> tuple[str, str]:
    bare = _DECORATION.sub("", text).upper().replace("−", "-").removeprefix("+")
    negative = re.fullmatch(r"[-△](.+)|\((.+)\)|(.+)-", bare)
    return ("-", negative[negative.lastindex or 0]) if negative else ("", bare)


def number_reader(cells: Iterable[str], *, commas_may_be_decimal: bool) -> Callable[[str], Decimal | None]:
    """Whether 1,234 is above a thousand is settled by the file's other numbers, or else by its separator."""
    marked = {_unsigned(text)[1] for text in cells if "," in text or "." in text}
    point = any(_POINT.fullmatch(text) and not _POINT.fullmatch(text.translate(_SWAP)) for text in marked)
    comma = any(_POINT.fullmatch(text.translate(_SWAP)) and not _POINT.fullmatch(text) for text in marked)

    def read(text: str) -> Decimal | None:
        if text.isdecimal():
            return Decimal(text)
        if text.upper() in BLANKS:
            return None
        sign, digits = _unsigned(text)
        if comma and not point:
            digits = digits.translate(_SWAP)
        if not digits or not _POINT.fullmatch(digits):
            raise ValueError(f"'{text[:40]}' is not a number" + (" like the file's others" if comma else ""))
        if point == comma and ("," in digits or "." in digits) and (comma or commas_may_be_decimal):
            raise ValueError(
                f"'{text}' could have a decimal mark or a thousands separator. Remove separators"
            )
        return Decimal(sign + digits.replace(",", ""))

    return read


def stock_code(text: str) -> str:
    """Puts back the leading zeros that a spreadsheet drops."""
    found = re.fullmatch(
        r"""(?:A|=?"|'|\[)?(\d[0-9A-Z]{5}|\d{1,5})(?:\.0|\.K[SQ]|"|])?""", text.upper(), re.ASCII
    )
    if not found:
        raise ValueError(f"'{text[:40]}' is not a stock code. Format the column as text before saving")
    return found[1].zfill(6)
