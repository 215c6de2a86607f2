"""The text of DART filings: OpenDART's document archives, and tables of sections."""

import re
import zipfile
from collections import defaultdict
from pathlib import PurePosixPath

from dartlab.data import companies
from dartlab.data.filings import DART_REPORTS, dart_filing
from dartlab.data.formats import markup
from dartlab.data.formats.dart_reports import filers, fiscal_quarter
from dartlab.data.formats.errors import NothingToTake, UnknownFiler
from dartlab.data.formats.limits import read_member
from dartlab.data.formats.table import Table
from dartlab.data.results import month_end
from dartlab.data.text.sections import save_sections

DOCUMENT_MEMBER = re.compile(r"/?\d{14}(?:_\d+)?\.xml")
_NAME = re.compile(r"<DOCUMENT-NAME[^>]*>([^<]*)")
_CORP_CODE = re.compile(r'AREGCIK="(\d{8})"')
_PERIOD_END = re.compile(r'AUNIT="PERIODTO"[^>]*AUNITVALUE="(\d{4})(\d\d)')
_TITLE = re.compile(r"<TITLE\b[^>]*>(.*?)</TITLE>", re.DOTALL)
_COVER_TITLE = re.compile(r"정정신고|대표이사등의확인|목차")  # all that some amendments hold
_HANGUL_IN_UTF8 = re.compile(rb"<DOCUMENT-NAME[^>]*>[^<]*?(?:[\xea-\xed][\x80-\xbf]{2}){3}")
_NOT_A_TAG = re.compile(r"<(?!/?[A-Z][A-Z0-9-]*(?:\s+[A-Za-z:]+=|\s*/?>)|[?!])")


def store_document(archive: zipfile.ZipFile, stock_code: str = "") -> str:
    """Stores the report itself, wherever the archive lists it, and never an audit report attached to it."""
    members = [member for member in archive.infolist() if DOCUMENT_MEMBER.fullmatch(member.filename)]
    for member in sorted(members, key=lambda member: "_" in member.filename):
        content = read_member(archive, member)
        # Older documents are cp949, though they declare UTF-8 like the rest.
        text = content.decode("utf-8" if _HANGUL_IN_UTF8.search(content) else "cp949", errors="replace")
        name = found[1].strip() if (found := _NAME.search(text)) else ""
        if name and "감사보고서" not in name and "검토보고서" not in name and (sections := _sections(text)):
            period = f" ({end[1]}.{end[2]})" if (end := _PERIOD_END.search(text)) else ""
            receipt = PurePosixPath(member.filename).name[:14]
            save_sections(dart_filing(stock_code or _filer(text), receipt, name + period), sections)
            return f"{name}{period}, {len(sections)} sections"
    raise NothingToTake("The archive holds only attachments or a notice of amendment, and no report.")


def _filer(text: str) -> str:
    corp_code = found[1] if (found := _CORP_CODE.search(text)) else "(blank)"
    if (company := companies.by_corp_code(corp_code)) is None:
        raise UnknownFiler(corp_code)
    return company.id


def _plain(fragment: str) -> str:
    return "\n".join(markup.lines(markup.parse(_NOT_A_TAG.sub("&lt;", fragment).replace("&cr;", "<BR/>"))))


def _sections(text: str) -> list[tuple[str, str]]:
    _, *parts = _TITLE.split(text)
    titled = zip(map(_plain, parts[::2]), map(_plain, parts[1::2]), strict=True)
    sections = [(title, body) for title, body in titled if body]
    has_body = any(not _COVER_TITLE.search("".join(title.split())) for title, _ in sections)
    return sections if has_body else []


def store_section_table(table: Table, stock_code: str = "") -> int:
    table = table.where(lambda row: row["rcept_no"] and row["section_content"])
    (orders,) = table.numbers("section_order")
    by_filing = defaultdict(list)
    for row, code, order in zip(table.rows, filers(table, stock_code), orders, strict=True):
        filing = dart_filing(code, row["rcept_no"], row.get("report_type", ""))
        by_filing[filing].append((order or 0, row["section_title"], row["section_content"]))
    for filing, sections in by_filing.items():
        save_sections(
            filing, [(title, text) for _, title, text in sorted(sections, key=lambda entry: entry[0])]
        )
    return len(by_filing)


def store_mirror_text(table: Table, stock_code: str) -> int:
    """The mirror keeps a filing as fragments of its XML, several to a section."""
    table = table.where(lambda row: row["rcept_no"] and row["content_raw"])
    by_filing: defaultdict[tuple[str, str, str], defaultdict[str, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row, code in zip(table.rows, filers(table, stock_code), strict=True):
        title = row.get("section_leaf") or row.get("chapter", "")
        by_filing[code, row["rcept_no"], row.get("period", "")][title].append(row["content_raw"])
    for (code, receipt, period), fragments in by_filing.items():
        sections = [
            (title, text) for title, parts in fragments.items() if (text := "\n".join(map(_plain, parts)))
        ]
        save_sections(dart_filing(code, receipt, _report_title(code, period)), sections)
    return len(by_filing)


def _report_title(code: str, period: str) -> str:
    """The mirror's periods are calendar quarters, such as 2024Q3."""
    if not (found := re.fullmatch(r"(\d{4})(?:Q([1-4]))?", period)):
        return period
    end = month_end(int(found[1]), 3 * int(found[2] or 4))
    return f"{DART_REPORTS[fiscal_quarter(code, end)]} ({end:%Y.%m})"
