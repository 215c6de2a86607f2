"""Rows in the shape of OpenDART's statement replies, whether they come as JSON, Parquet or CSV."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat

from dartlab.base.errors import DartLabError
from dartlab.data.accounts import Statement
from dartlab.data.model import Scope, Source
from dartlab.data.statements.dart_lines import REPORT_TITLES, columns_of, currency_and_scale, make_line
from dartlab.data.statements.filing import Filed, Filer, Filing, unlisted_key
from dartlab.data.statements.intake import Intake

Row = Mapping[str, str]
REQUIRED_FIELDS = ("rcept_no", "reprt_code", "bsns_year", "sj_div", "account_nm", "thstrm_amount")
OPTIONAL_FIELDS = (
    *(
        "corp_code",
        "corp_name",
        "stock_code",
        "stockCode",
        "fs_div",
        "reprt_nm",
        "account_id",
        "ord",
        "currency",
    ),
    *("thstrm_add_amount", "frmtrm_amount", "frmtrm_q_amount", "frmtrm_add_amount", "bfefrmtrm_amount"),
)
SCOPES: dict[str, Scope] = {"CFS": "consolidated", "OFS": "separate"}
QUARTERS = {"11013": 1, "11012": 2, "11014": 3, "11011": 4}
# The statement of changes in equity is a matrix whose cells repeat the other statements' ids.
_STATEMENTS: dict[str, Statement] = {"BS": "BS", "IS": "IS", "CIS": "IS", "CF": "CF"}
_AMOUNTS = [
    f"{term}_amount" for term in ("thstrm", "thstrm_add", "frmtrm", "frmtrm_q", "frmtrm_add", "bfefrmtrm")
]
_REPORT_FIELDS = ("rcept_no", "reprt_code", "bsns_year", "fs_div", "stock_code", "stockCode", "corp_code")


def as_dart_writes(row: Mapping[str, object]) -> Row:
    """Undo what a spreadsheet or a typist does to a row: spaced headings, wide characters, 2023.0."""
    cells = {"_".join(field.split()): str(value) for field, value in row.items() if value is not None}
    return {
        field: cell
        if field == "account_nm"
        else re.sub(r"^(\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", cell))
        for field, cell in cells.items()
    }


def read_rows(
    rows: Iterable[Row], intake: Intake, stock_code: str | None = None, scope: Scope | None = None
) -> Iterator[Filed]:
    reports: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        if row.get("rcept_no"):  # the mirror marks periods without a report by rows that have none
            reports[_report_key(*map(row.get, _REPORT_FIELDS))].append(row)
    for key, report in reports.items():
        fields = dict(zip(_REPORT_FIELDS, key, strict=True))
        try:
            yield from list(_read_report(fields, report, intake, stock_code, scope))
        except DartLabError as error:
            intake.refuse(f"report {fields['rcept_no'][:20]}", error)


@lru_cache(maxsize=256)
def _report_key(*cells: str | None) -> tuple[str, ...]:
    return tuple((cell or "").strip().upper() for cell in cells)


def _read_report(
    fields: Row, rows: Sequence[Row], intake: Intake, stock_code: str | None, scope: Scope | None
) -> Iterator[Filed]:
    quarter = QUARTERS.get(fields["reprt_code"])
    if quarter is None or not re.fullmatch(r"20\d\d", fields["bsns_year"]):
        raise DartLabError("its bsns_year or reprt_code is not one that DART uses.")
    year = _business_year(int(fields["bsns_year"]), quarter, rows[0])
    source = _source(fields["rcept_no"], quarter)
    corp_code = fields["corp_code"].zfill(8) if fields["corp_code"] else ""
    code = fields["stock_code"] or fields["stockCode"] or stock_code
    if code and re.fullmatch(r"[0-9A-Z]{1,6}", code):
        company = code.zfill(6)
        intake.saw(Filer("KR", company, rows[0].get("corp_name", ""), corp_code, seen_on=source.date))
    elif corp_code:
        company = unlisted_key(corp_code)
    else:
        raise DartLabError("it has neither a stock_code nor a corp_code.")
    scope = SCOPES.get(fields["fs_div"]) or scope or _scope_from_lines(rows)
    statements: dict[Statement, list[Row]] = defaultdict(list)
    for row in rows:
        if statement := _STATEMENTS.get(kind := row.get("sj_div", "").strip().upper()):
            statements[statement].append(row)
        elif kind != "SCE":
            raise DartLabError(f"sj_div is BS, IS, CIS, CF or SCE, not {kind[:20]!r}.")
    for statement, found in statements.items():
        currency, scale = currency_and_scale(next((r["currency"] for r in found if r.get("currency")), ""))
        lines = [
            line
            for row in sorted(found, key=_display_order)
            if (
                line := make_line(
                    row.get("account_id", "").strip(),
                    row.get("account_nm", ""),
                    _cells(row, statement, quarter),
                    scale,
                )
            )
        ]
        if lines:
            columns = columns_of(statement, quarter)
            yield Filed(
                Filing(company, "dart_api", source, currency, columns, scope, statement, year, quarter), lines
            )


def _source(receipt: str, quarter: int) -> Source:
    try:
        if not re.fullmatch(r"\d{14}", receipt, re.ASCII):
            raise ValueError
        filed = dt.date.fromisoformat(receipt[:8])
    except ValueError:
        raise DartLabError(
            "a receipt number is 14 digits. In a spreadsheet, format rcept_no as text."
        ) from None
    url = f"https://dart.fss.or.kr/dsaf001/main.do?rcpNo={receipt}"
    return Source("DART", receipt, REPORT_TITLES[quarter], filed, url)


def _business_year(year: int, quarter: int, row: Row) -> int:
    """The mirror's scan file moves other year ends onto calendar quarters, some back a year: undo it."""
    named = row.get("reprt_nm", "")[:1]
    if not row.get("stockCode") or named not in ("1", "2", "3", "4"):
        return year
    closing_quarter = (int(named) - quarter) % 4 or 4
    return year + (int(named) > closing_quarter)


def _scope_from_lines(rows: Sequence[Row]) -> Scope:
    if any("비지배" in row.get("account_nm", "") for row in rows):
        return "consolidated"
    raise DartLabError(
        "it does not say whether it is consolidated or separate. Add an fs_div field, "
        "or put _CFS or _OFS in the file's name."
    )


def _display_order(row: Row) -> tuple[bool, int, str, str]:
    place = row.get("ord", "").strip()
    comprehensive = row["sj_div"].strip().upper() == "CIS"
    return (
        comprehensive,
        int(place) if place.isdecimal() else 0,
        row.get("account_id", ""),
        row.get("account_nm", ""),
    )


def _cells(row: Row, statement: Statement, quarter: int) -> list[str]:
    """The amounts in the order of `columns_of`."""
    now, now_to_date, before, before_quarter, before_to_date, earliest = map(row.get, _AMOUNTS, repeat(""))
    if quarter == 4:
        return [now, before, earliest]
    if statement == "BS":
        return [now, before]
    if statement == "CF":
        return [now, before_quarter]
    if quarter == 1:
        return [now or now_to_date, before_quarter or before_to_date]
    return [now, now_to_date, before_quarter, before_to_date]
