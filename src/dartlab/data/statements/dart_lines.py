"""What DART's API replies and bulk files have in common: how columns, ids and amounts are written."""

import re
from collections.abc import Iterable
from decimal import Decimal

from dartlab.base.errors import DartLabError
from dartlab.data.accounts import Statement
from dartlab.data.model import Unit
from dartlab.data.statements.filing import DartColumn, Line

REPORT_TITLES = {1: "1분기보고서", 2: "반기보고서", 3: "3분기보고서", 4: "사업보고서"}
_WON_UNITS = {"원": 1, "천원": 10**3, "백만원": 10**6, "억원": 10**8}
_STANDARD_ID = re.compile(r"(?:ifrs|dart)[\w-]*_\w+", re.IGNORECASE)
_AS_DART_WRITES = re.compile(r"-?(?:\d{1,3}(?:,\d{3}){1,7}|\d{1,24})", re.ASCII)
_AMOUNT = re.compile(r"([-−△▲(])?\s*((?:\d{1,3}(?:,\d{3}){1,7}|\d{1,24})(?:\.\d{1,8})?)(\))?", re.ASCII)


def columns_of(statement: Statement, quarter: int) -> tuple[DartColumn, ...]:
    """In the order in which the bulk files print them."""
    if statement == "BS":
        earlier = (1, 2) if quarter == 4 else (1,)
        return (DartColumn("balance", 0), *(DartColumn("year_end", back) for back in earlier))
    if quarter == 4:
        return tuple(DartColumn("to_date", back) for back in range(3))
    if statement == "CF" or quarter == 1:
        return DartColumn("to_date", 0), DartColumn("to_date", 1)
    return tuple(DartColumn(shape, back) for back in (0, 1) for shape in ("quarter", "to_date"))


def currency_and_scale(written: str) -> tuple[str, int]:
    """DART sends whole units. A table retyped from a report may name its unit instead: 백만원."""
    written = written.replace(" ", "").upper() or "KRW"
    if written in _WON_UNITS:
        return "KRW", _WON_UNITS[written]
    if not re.fullmatch("[A-Z]{3}", written):
        raise DartLabError(f"{written[:20]!r} is not a currency.")
    return written, 1


def parse_amount(text: str) -> Decimal | None:
    """None for a blank, which is not zero."""
    if _AS_DART_WRITES.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if (text := text.strip()) in ("", "-"):
        return None
    match = _AMOUNT.fullmatch(text)
    if match and (match[1] == "(") == bool(match[3]):
        amount = Decimal(match[2].replace(",", ""))
        amount = amount.to_integral_value() if amount == amount.to_integral_value() else amount
        return -amount if match[1] else amount
    if scientific := re.fullmatch(r"-?\d\.?(\d{0,23})E\+(\d\d?)", text, re.IGNORECASE):
        if len(scientific[1]) >= int(scientific[2]):
            return parse_amount(f"{Decimal(text).normalize():f}")
        raise DartLabError(
            f"{text} has lost digits in a spreadsheet. Format the column as text and save again."
        )
    raise DartLabError(f"{text[:30]!r} is not an amount.")


def make_line(tag: str, label: str, cells: Iterable[str], scale: int = 1) -> Line | None:
    """None for a heading, which has no amounts."""
    values = {}
    for column, cell in enumerate(cells):
        if cell and (amount := parse_amount(cell)) is not None:
            values[column] = amount
    if not values:
        return None
    unit: Unit = (
        "per_share" if "주당" in label or "PerShare" in tag else "shares" if "주식수" in label else "amount"
    )
    if scale > 1 and unit == "amount":
        values = {column: amount * scale for column, amount in values.items()}
    return Line(tag if _STANDARD_ID.fullmatch(tag) else "", label.strip(), values, unit)
