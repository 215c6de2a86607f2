"""Telling what a file is from its content, and handing it to its reader."""

import codecs
import gzip
import io
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.data.companies import STOCK_CODE
from dartlab.data.formats import dart_text, economy, limits, listings, quotes, statements
from dartlab.data.formats.dart_audits import store_audits
from dartlab.data.formats.dart_reports import store_dividends, store_share_counts
from dartlab.data.formats.errors import NothingToTake, Unrecognised
from dartlab.data.formats.sec_text import store_sec_document
from dartlab.data.formats.statements import recorded, some
from dartlab.data.formats.table import (
    Table,
    parquet_columns,
    read_csv_table,
    read_html_table,
    read_parquet_table,
    table_of,
)
from dartlab.data.news import IMPORTED
from dartlab.data.statements import ingest

Progress = Callable[[str], None]
_NOT_DATA = frozenset(
    {".md", ".rst", ".py", ".pdf", ".png", ".jpg", ".jpeg", ".doc", ".docx", ".hwp", ".log"}
)
_BULK_COLUMN = "재무제표종류"
_BULK_HEADER = _BULK_COLUMN.encode("cp949")
_CIK_IN_NAME = re.compile(r"CIK(\d{10})")
_REPORT_CODE_IN_NAME = re.compile(r"(?<!\d)1101[1-4](?!\d)")
_REPORT_TABLES = {
    "auditOpinion": ("audit opinions", ("adt_opinion",), store_audits),
    "dividend": ("dividends", ("se", "thstrm"), store_dividends),
    "stockTotal": ("share counts", ("se", "istc_totqy"), store_share_counts),
}


class Taken(NamedTuple):
    kind: str
    detail: str


@contextmanager
def naming_faults() -> Iterator[None]:
    """Turns what parsers raise for bad content into a message."""
    try:
        yield
    except DartLabError:
        raise
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise DartLabError(f"The archive is damaged or cut short ({error}).") from None
    except sqlite3.Error as error:
        raise DartLabError(f"The store could not be written: {error}.") from None
    except OSError as error:
        raise DartLabError(f"{error.strerror or error}.") from None
    except LookupError as error:
        raise DartLabError(f"Something that this kind of file has is missing: {error}.") from None
    except (ValueError, ArithmeticError, SyntaxError, RuntimeError, msgspec.DecodeError) as error:
        raise DartLabError(f"It is damaged or cut short: {str(error)[:200]}.") from None


def take_file(path: Path, progress: Progress) -> Taken:
    if path.suffix.lower() in _NOT_DATA:
        raise Unrecognised("It is not a data file.")
    with path.open("rb") as file:
        head = file.read(16)
        file.seek(0)
        if head.startswith(b"PK"):
            return _take_zip(path, progress)
        if head.startswith(b"PAR1"):
            return _take_parquet(path)
        if head.startswith(_BULK_HEADER):
            return _take_bulk(path)
        if head.startswith(b"\x1f\x8b"):
            return _take_content(
                limits.read_whole(gzip.GzipFile(fileobj=file)), path.name.removesuffix(".gz")
            )
        limits.check_size(path.stat().st_size, limits.MAX_WHOLE_BYTES)
        return _take_content(limits.read_whole(file), path.name)


def _take_zip(path: Path, progress: Progress) -> Taken:
    with zipfile.ZipFile(path) as archive:
        limits.check_archive(archive)
        members = [member for member in archive.infolist() if not member.is_dir()]
        names = {member.filename.rpartition("/")[2].lower(): member for member in members}
        if "corpcode.xml" in names:
            limits.check_size(names["corpcode.xml"].file_size, limits.MAX_WHOLE_BYTES, "Unpacked, it")
            with archive.open(names["corpcode.xml"]) as stream:
                return Taken("DART company codes", some(listings.store_corp_codes(stream), "companies"))
        if "sub.txt" in names or "num.txt" in names:
            return Taken("SEC data set", recorded(ingest.ingest_data_set(path)))
        if "workbook.xml" in names:
            raise Unrecognised('It is an Excel workbook. Save the sheet as "CSV UTF-8".')
        if any(dart_text.DOCUMENT_MEMBER.fullmatch(name) for name in names):
            return Taken("DART filing text", dart_text.store_document(archive))
        for member in members[:100]:
            with archive.open(member) as stream:
                head = stream.read(2000)
            if head.startswith(_BULK_HEADER):
                return _take_bulk(path)
            if b'"facts"' in head:
                return Taken("SEC company facts", statements.store_companyfacts_zip(path, archive, progress))
    raise Unrecognised("It is not one of DART's or the SEC's archives. Unpack it and import the folder.")


def _take_bulk(path: Path) -> Taken:
    return Taken("DART bulk statements", recorded(ingest.ingest_dart_bulk(path)))


def _take_parquet(path: Path) -> Taken:
    if "sj_div" in parquet_columns(path):
        return Taken("DART statements", recorded(ingest.ingest_dart_table(path)))
    return take_table(read_parquet_table(path), path.name)


def _take_content(content: bytes, name: str) -> Taken:
    bare = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if not bare:
        raise DartLabError("It is empty.")
    if bare.startswith(b"{"):
        return _take_json(bare, name)
    if bare.startswith(b"<"):
        return _take_markup(bare)
    if not name.lower().endswith((".csv", ".tsv", ".txt")) and b"\0" in bare[:2000]:
        raise Unrecognised("It is not a data file.")
    return take_table(read_csv_table(content), name)


def _take_json(content: bytes, name: str) -> Taken:
    match msgspec.json.decode(content, type=dict[str, msgspec.Raw]):
        case {"facts": _}:
            return Taken("SEC company facts", statements.store_companyfacts(content))
        case {"ccp": _, "data": _}:
            return Taken("SEC frame", recorded(ingest.ingest_frames([content])))
        case {"filings": _}:
            return Taken("SEC filing list", f"CIK {listings.store_submissions(content)[0]}")
        case {"accessionNumber": _}:
            if not (cik := _CIK_IN_NAME.search(name)):
                raise DartLabError("This page of filings names no company. Keep the SEC's name for the file.")
            listings.store_submissions_page(cik[1], content)
            return Taken("SEC filing list", f"CIK {cik[1]}, older filings")
        case {"fields": _, "data": _} | {"0": _}:
            return Taken("SEC tickers", some(listings.store_sec_tickers(content), "companies"))
        case {"chart": _}:
            return Taken("Yahoo prices", quotes.store_yahoo_chart(content))
        case {"observations": _}:
            return Taken("FRED series", economy.store_fred_observations(content, name))
        case {"seriess": _}:
            return Taken("FRED series titles", some(economy.store_fred_descriptions(content), "series"))
        case {"StatisticSearch": _}:
            return Taken("ECOS series", some(economy.store_ecos(economy.ecos_page(content)), "series"))
        case {"status": status}:
            _check_dart_status(bytes(status).decode().strip('"'))
            return _take_dart_reply(content, name)
    raise Unrecognised("It is not a reply of DART, the SEC, FRED, ECOS or Yahoo.")


def _check_dart_status(status: str) -> None:
    if status in ("013", "014"):
        raise NothingToTake(f"It is DART's reply that there is no such data (status {status}).")
    if status != "000":
        raise DartLabError(f"It is a refusal, not data (status {status[:20]}).")


def _take_dart_reply(content: bytes, name: str) -> Taken:
    reply = msgspec.json.decode(content)
    if "corp_name" in reply:
        return Taken("DART company profile", listings.store_dart_company(content))
    rows = msgspec.convert(reply.get("list", []), list[dict[str, object]])
    # A table's reply does not say which report was asked for, but a saved one's name often does.
    asked = {"reprt_code": code[0]} if (code := _REPORT_CODE_IN_NAME.search(name)) else {}
    table = table_of({**asked, **row} for row in rows)
    if table.has("sj_div"):
        return Taken("DART statements", recorded(ingest.ingest_dart_reply(content, file_name=name)))
    if table.has("report_nm"):
        count = listings.store_dart_filings(msgspec.convert(reply, listings.DartFilingPage))
        return Taken("DART filing list", f"{count:,} filings")
    return take_table(table, name)


def _take_markup(content: bytes) -> Taken:
    head = content[:5000]
    if b"<rss" in head:
        return Taken("news", f"{economy.store_feed(content, IMPORTED):,} headlines")
    if b"<protocol" in head:
        return Taken("Naver prices", quotes.store_naver_chart(content))
    if b"<corp_code>" in head:
        return Taken("DART company codes", some(listings.store_corp_codes(io.BytesIO(content)), "companies"))
    if status := re.search(rb"<result>\s*<status>(\d+)", head):
        _check_dart_status(status[1].decode())
    if b"<Error><Code>" in head:
        raise NothingToTake("It is the SEC's reply that there is no such file.")
    if b"<ix:" in content:
        return Taken("SEC filing text", store_sec_document(content))
    return take_table(read_html_table(content), "")


def take_table(table: Table, name: str) -> Taken:
    if table.columns and not table.rows:
        raise NothingToTake("It has a header and no rows.")
    if table.has(_BULK_COLUMN):
        raise DartLabError("It is a DART bulk file that has been saved again. Import the zip as downloaded.")
    if table.has("rcept_no"):
        stem = name.partition(".")[0]
        return _take_dart_table(table, stem if STOCK_CODE.fullmatch(stem) else "")
    if table.has("close", "market_cap"):
        return Taken("market values", some(quotes.store_market_values(table, name), "shares"))
    if table.has("date", "close"):
        return Taken("daily prices", some(quotes.store_bar_table(table, name), "shares"))
    described = any(map(table.has, ("market", "industry", "year_end", "listed_on")))
    if table.has("name", "code") and described and not table.has("date"):
        return Taken("KIND listing", some(listings.store_kind_listing(table), "companies"))
    if table.has("date") and not table.has("code"):
        return Taken("FRED series", some(economy.store_series_table(table, name), "series"))
    raise Unrecognised("Its columns are not those of a listing, report table, price file or series.")


def _take_dart_table(table: Table, stock_code: str) -> Taken:
    if table.has("sj_div"):
        return Taken("DART statements", statements.store_statement_rows(table))
    if table.has("section_title", "section_content"):
        return Taken("DART filing text", f"{dart_text.store_section_table(table, stock_code):,} filings")
    if table.has("content_raw"):
        return Taken("DART filing text", f"{dart_text.store_mirror_text(table, stock_code):,} filings")
    taken = []
    for api_type, (kind, columns, store) in _REPORT_TABLES.items():
        if table.has("stlm_dt", *columns):
            rows = table.where(lambda row, wanted=api_type: row.get("api_type", wanted) == wanted)  # type: ignore[misc]
            taken.append(f"{kind} of {some(store(rows, stock_code), 'companies')}")
    if not taken:
        raise Unrecognised(
            "It is not DART's table of audit opinions, dividends or share counts, with stlm_dt."
        )
    return Taken("DART report tables", ", ".join(taken))
