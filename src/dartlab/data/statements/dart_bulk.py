"""DART's market-wide files (재무정보 일괄다운로드): cp949 text, one report and statement to a file."""

import datetime as dt
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from dartlab.base.errors import DartLabError
from dartlab.data.accounts import Statement
from dartlab.data.formats.limits import MAX_WHOLE_BYTES, check_size
from dartlab.data.model import Scope, Source
from dartlab.data.statements.dart_lines import REPORT_TITLES, columns_of, currency_and_scale, make_line
from dartlab.data.statements.filing import DartColumn, Filed, Filer, Filing
from dartlab.data.statements.intake import MAX_BULK_BYTES, Intake, opened_zip

DOWNLOAD_PAGE = "https://opendart.fss.or.kr/disclosureinfo/fnltt/dwld/main.do"
_MEMBER_NAME = re.compile(r"(\d{4})_([^_]+)_(0[1-5])_(.*)_(\d{8})\.txt")
_STATEMENTS: dict[str, Statement] = {"01": "BS", "02": "IS", "03": "IS", "04": "CF"}
_QUARTERS = {title: quarter for quarter, title in REPORT_TITLES.items()}
_SECTORS = re.compile("은행|보험|증권|금융기타")
_FIELDS = ("종목코드", "회사명", "결산기준일", "업종명", "결산월", "통화", "항목코드", "항목명")


class _Member(NamedTuple):
    year: int
    quarter: int
    statement: Statement
    scope: Scope
    name: str
    financial: bool
    made_on: dt.date
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True, eq=False)
class _Layout:
    member: _Member
    fields: tuple[int, ...]  # the place of each of _FIELDS in a row
    amounts: tuple[int | None, ...]  # and of each column's amount


def read_bulk(path: Path, intake: Intake) -> Iterator[Filed]:
    if path.suffix.lower() == ".txt":
        check_size(path.stat().st_size, MAX_WHOLE_BYTES, "The file")
        yield from _read_members([(path.name, lambda: path.open("rb"))], path.name, intake)
        return
    with opened_zip(path, MAX_BULK_BYTES) as zipped:
        files = [member for member in zipped.infolist() if not member.is_dir()]
        for member in files:
            check_size(member.file_size, MAX_WHOLE_BYTES, member.filename)
        yield from _read_members([(m.filename, partial(zipped.open, m)) for m in files], path.name, intake)


def _read_members(
    files: Iterable[tuple[str, Callable[[], IO[bytes]]]], cited: str, intake: Intake
) -> Iterator[Filed]:
    # The income statement and the comprehensive one are in two files, and are read as one statement.
    groups: dict[tuple[object, ...], list[_Member]] = defaultdict(list)
    for name, opener in files:
        if member := _member(name, opener):
            groups[member[:4]].append(member)
        else:
            intake.skipped["files that are not a balance sheet, income or cash flow statement"] += 1
    if not groups:
        raise DartLabError(
            "It holds no DART bulk files, which are named like 2024_사업보고서_02_손익계산서_20250605.txt."
        )
    for members in groups.values():
        # Rows wait as blocks of text, which cost little memory and nothing to the garbage collector.
        by_filer: dict[tuple[str, ...], dict[_Layout, str]] = defaultdict(lambda: defaultdict(str))
        for member in sorted(members, key=lambda member: member.name):
            for (filer, layout), rows in groupby(_rows(member), itemgetter(0, 1)):
                by_filer[filer][layout] += "".join(row for _, _, row in rows)
        for (code, *_), parts in by_filer.items():
            try:
                if filed := _read_statement(parts, cited, intake):
                    yield filed
            except DartLabError as error:
                intake.refuse(f"{code[:10]} in {next(iter(parts)).member.name}", error)


def _member(path: str, opener: Callable[[], IO[bytes]]) -> _Member | None:
    name = unicodedata.normalize("NFC", PurePosixPath(path).name)
    match = _MEMBER_NAME.fullmatch(name)
    if not match or match[2] not in _QUARTERS or match[3] not in _STATEMENTS:
        return None
    scope: Scope = "consolidated" if "연결" in match[4] else "separate"
    financial, made_on = bool(_SECTORS.search(match[4])), _date(match[5])
    return _Member(
        int(match[1]), _QUARTERS[match[2]], _STATEMENTS[match[3]], scope, name, financial, made_on, opener
    )


def _date(text: str) -> dt.date:
    try:
        return dt.date.fromisoformat(text.strip())
    except ValueError:
        raise DartLabError(f"{text[:20]!r} is not a date written as 2024-12-31.") from None


def _rows(member: _Member) -> Iterator[tuple[tuple[str, ...], _Layout, str]]:
    try:
        with io.TextIOWrapper(member.open(), encoding="cp949", newline="\n") as text:
            header = [heading.strip() for heading in text.readline().split("\t")]
            if missing := [field for field in _FIELDS if field not in header]:
                raise DartLabError(f"{member.name} lacks the column {missing[0]}.")
            fields = tuple(header.index(field) for field in _FIELDS)
            amounts = tuple(
                _place(column, header, member) for column in columns_of(member.statement, member.quarter)
            )
            layout, last, filer_of = _Layout(member, fields, amounts), max(fields), itemgetter(*fields[:3])
            for row in text:
                if len(cells := row.split("\t", last + 1)) > last:
                    yield filer_of(cells), layout, row
    except UnicodeDecodeError as error:
        raise DartLabError(f"{member.name} is not cp949 text, as DART publishes it.") from error


def _read_statement(parts: dict[_Layout, str], cited: str, intake: Intake) -> Filed | None:
    filing, lines = None, []
    for layout, rows in parts.items():
        tag_at, label_at = layout.fields[-2:]
        for row in rows.removesuffix("\n").split("\n"):
            cells = row.removesuffix("\r").split("\t")
            filing = filing or _describe(
                layout.member, [cells[place] for place in layout.fields], cited, intake
            )
            if filing is None:
                return None
            amounts = [cells[place] if place and place < len(cells) else "" for place in layout.amounts]
            if line := make_line(cells[tag_at], cells[label_at], amounts):
                lines.append(line)
    return Filed(filing, lines) if filing and lines else None


def _place(column: DartColumn, header: Sequence[str], member: _Member) -> int | None:
    """Where the column is among the headings, some of which are unnamed and empty."""
    term = ("당기", "전기", "전전기")[column.terms_back]
    headings = {heading.replace(" ", ""): place for place, heading in enumerate(header)}
    part = REPORT_TITLES[member.quarter].removesuffix("보고서")
    if member.quarter == 4 or column.shape == "year_end":
        names = [term, f"{term}말"]
    elif column.shape == "quarter":
        names = [f"{term}{part}3개월"]
    else:  # in the files of banks and insurers, "당기 3분기말" is the year to date
        names = [f"{term}{part}누적", f"{term}{part}", f"{term}{part}말"]
    return next((headings[name] for name in names if name in headings), None)


def _describe(member: _Member, fields: Sequence[str], cited: str, intake: Intake) -> Filing | None:
    code, name, end, industry, closing, currency = (field.strip() for field in fields[:6])
    code = code.strip("[]")
    if not re.fullmatch(r"\d[0-9A-Z]{5}", code):
        intake.skipped["statements of unlisted filers, which have no stock code"] += 1
        return None
    month = int(closing) if closing.isdecimal() and 1 <= int(closing) <= 12 else None
    intake.saw(Filer("KR", code, name, industry=industry, year_end_month=month, seen_on=_date(end)))
    title = f"{member.year} {REPORT_TITLES[member.quarter]} bulk file"
    return Filing(
        code,
        "dart_bulk",
        Source("DART", cited, title, member.made_on, DOWNLOAD_PAGE),
        currency_and_scale(currency)[0],
        columns_of(member.statement, member.quarter),
        member.scope,
        member.statement,
        member.year,
        member.quarter,
        _date(end),
        month,
        member.financial,
    )
