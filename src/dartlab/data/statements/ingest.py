"""Putting statements into the store: one function for each kind of input.

Any order of calls gives the same store, and a repeated call changes nothing. Bad input raises DartLabError.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

import msgspec

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.formats.limits import MAX_ARCHIVE_BYTES, MAX_WHOLE_BYTES, check_size, read_member
from dartlab.data.model import Scope
from dartlab.data.statements import dart_api
from dartlab.data.statements.dart_bulk import read_bulk
from dartlab.data.statements.filing import Filed
from dartlab.data.statements.intake import Ingested, Intake, opened_zip
from dartlab.data.statements.sec_api import read_companyfacts, read_frames
from dartlab.data.statements.sec_data_set import read_data_set
from dartlab.data.store import writing

# What a market-wide scan needs, and how many of each account's elements are common enough to fetch.
_FRAME_ELEMENTS = {
    "revenue": 5, "cost_of_sales": 2, "gross_profit": 1, "operating_income": 1, "interest_expense": 2,
    "net_interest_income": 1, "pretax_income": 2, "income_tax": 1, "net_income": 1, "net_income_parent": 1,
    "total_assets": 1, "current_assets": 1, "cash": 1, "receivables": 1, "inventories": 1,
    "total_liabilities": 1, "current_liabilities": 1, "short_term_debt": 1, "current_long_term_debt": 1,
    "long_term_debt": 1, "total_equity": 1, "equity_parent": 1, "operating_cash_flow": 1, "capex": 1,
    "dividends_paid": 2,
}  # fmt: skip


class _DartReply(msgspec.Struct):
    status: str = "000"
    message: str = ""
    rows: list[dict[str, str | int | None]] = msgspec.field(default=[], name="list")


def ingest_dart_rows(
    rows: Iterable[Mapping[str, object]], *, stock_code: str | None = None, scope: Scope | None = None
) -> Ingested:
    """Rows with the fields of `fnlttSinglAcntAll`. A row's own `stock_code` and `fs_div` come first."""
    intake = Intake()
    texts = map(dart_api.as_dart_writes, rows)
    return intake.store(dart_api.read_rows(texts, intake, stock_code, scope))


def ingest_dart_reply(
    content: bytes, *, stock_code: str | None = None, scope: Scope | None = None, file_name: str = ""
) -> Ingested:
    """The reply names neither its scope nor its stock code, so the caller or the file's name must."""
    check_size(len(content), MAX_WHOLE_BYTES, "The reply")
    try:
        reply = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_DartReply)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DartLabError(f"It is not an OpenDART statement reply: {error}.") from error
    if reply.status == "013":
        raise NotFoundError("It is DART's reply that there is no such report (status 013).")
    if reply.status != "000":
        raise DartLabError(
            f"It is a refusal from DART, not data (status {reply.status}: {reply.message[:200]})."
        )
    return ingest_dart_rows(reply.rows, stock_code=stock_code, scope=scope or _scope_in(file_name))


def ingest_dart_table(path: Path, *, stock_code: str | None = None) -> Ingested:
    """A Parquet file of such rows: one company's, or the mirror's scan file with the whole market."""
    from dartlab.data.statements.dart_table import read_parquet_rows

    intake = Intake()
    named = re.fullmatch(r"\d[0-9A-Z]{5}", path.stem)
    code, scope = stock_code or (named[0] if named else None), _scope_in(path.name)
    return intake.store(
        filed for rows in read_parquet_rows(path) for filed in dart_api.read_rows(rows, intake, code, scope)
    )


def ingest_dart_bulk(path: Path) -> Ingested:
    """A market-wide zip, or one text file out of it."""
    intake = Intake()
    return intake.store(read_bulk(path, intake))


def ingest_companyfacts(content: bytes) -> Ingested:
    intake = Intake()
    return intake.store(read_companyfacts(content, intake))


def ingest_companyfacts_zip(path: Path, progress: Callable[[int, int], None] | None = None) -> Ingested:
    """`progress` is told how many companies are done, and of how many."""
    intake = Intake()

    def each_company() -> Iterator[Filed]:
        with opened_zip(path, MAX_ARCHIVE_BYTES) as zipped:
            members = [member for member in zipped.infolist() if member.filename.endswith(".json")]
            for done, member in enumerate(members, 1):
                try:
                    if (content := read_member(zipped, member)).strip() == b"{}":
                        intake.skipped["companies without facts"] += 1
                    else:
                        yield from read_companyfacts(content, intake)
                except DartLabError as error:
                    intake.refuse(member.filename, error)
                if progress:
                    progress(done, len(members))

    return intake.store(each_company())


def ingest_frames(replies: Iterable[bytes]) -> Ingested:
    """Pass many at once: each call rewrites the filings that it touches."""
    intake, received = Intake(), list(replies)
    with writing():
        return intake.store(read_frames(received, intake))


def ingest_data_set(path: Path) -> Ingested:
    intake = Intake()
    return intake.store(read_data_set(path, intake))


def frame_paths(years: Iterable[int]) -> list[str]:
    """The frames that give a market's annual figures. A fiscal year can end in any calendar quarter."""
    return [
        f"us-gaap/{element}/USD/CY{year}{part}"
        for year in years
        for account, count in _FRAME_ELEMENTS.items()
        for element in ACCOUNTS[account].us_gaap[:count]
        for part in (("Q1I", "Q2I", "Q3I", "Q4I") if ACCOUNTS[account].statement == "BS" else ("",))
    ]


def _scope_in(file_name: str) -> Scope | None:
    found = re.search(r"(?<![A-Z])[CO]FS(?![A-Z])", file_name.upper())
    return dart_api.SCOPES[found[0]] if found else None
