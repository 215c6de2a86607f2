"""CSV, Parquet and HTML tables, with their columns under one set of names."""

import csv
import datetime as dt
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dartlab.base.errors import DartLabError
from dartlab.data.formats import cells
from dartlab.data.formats.errors import Unrecognised
from dartlab.data.formats.limits import MAX_TABLE_ROWS, MAX_WHOLE_BYTES, check_size

if TYPE_CHECKING:
    import polars as pl

Value = TypeVar("Value")
Row = dict[str, str]

_SPELLINGS = {
    "date": "data observation_date bas_dd 날짜 일자 기준일",
    "code": "stock_code isu_cd ticker symbol 종목코드",
    "name": "corp_name isu_nm 회사명 종목명",
    "market": "mkt_nm 시장구분",
    "open": "otwarcie tdd_opnprc 시가",
    "high": "najwyzszy tdd_hgprc 고가",
    "low": "najnizszy tdd_lwprc 저가",
    "close": "zamkniecie close_last tdd_clsprc 종가",
    "volume": "wolumen acc_trdvol 거래량",
    "market_cap": "marcap mktcap 시가총액",
    "listed_shares": "stocks list_shrs 상장주식수",
    "industry": "업종",
    "products": "주요제품",
    "listed_on": "상장일",
    "year_end": "결산월",
    "website": "홈페이지",
    # OpenDART's and the mirror's own names
    **dict.fromkeys(
        "rcept_no corp_code stlm_dt reprt_code quarter bsns_year year adtor adt_opinion emphs_matter "  # noqa: SIM905
        "core_adt_matter se stock_knd thstrm frmtrm lwfr istc_totqy tesstk_co distb_stock_co report_type "
        "section_order section_title section_content period chapter section_leaf content_raw api_type "
        "account_nm sj_div".split(),
        "",
    ),
}
_TITLE_LINES = 30
_THINNED_FROM_ROWS = 100_000


def _folded(header: str) -> str:
    return re.sub(r"[\W_]", "", header).lower()


_COLUMNS = {
    _folded(name): column for column, names in _SPELLINGS.items() for name in [column, *names.split()]
}


def column_name(header: str) -> str:
    return _COLUMNS.get(_folded(header), header.strip())


@dataclass
class Table:
    columns: Sequence[str]
    rows: Sequence[Row]
    lines: Sequence[int] = ()  # where each row is in its file
    semicolons: bool = False

    def has(self, *columns: str) -> bool:
        return all(column in self.columns for column in columns)

    def read(self, column: str, convert: Callable[[str], Value]) -> list[Value]:
        """A whole column. A cell that `convert` refuses is named with its line."""
        converted: dict[str, Value] = {}
        texts = [row.get(column, "") for row in self.rows]
        for index, text in enumerate(texts):
            if text not in converted:
                try:
                    converted[text] = convert(unicodedata.normalize("NFKC", text))
                except ValueError as error:
                    place = f"Line {self.lines[index]}" if self.lines else f"Row {index + 1}"
                    raise DartLabError(f"{place}, {column}: {error}.") from None
        return [converted[text] for text in texts]

    def dates(self, column: str) -> list[dt.date]:
        return self.read(column, cells.date_reader(row.get(column, "") for row in self.rows))

    def numbers(self, *columns: str) -> list[list[Decimal | None]]:
        written = (row.get(column, "") for row in self.rows for column in columns)
        reader = cells.number_reader(written, commas_may_be_decimal=self.semicolons)
        return [self.read(column, reader) for column in columns]

    def where(self, keep: Callable[[Row], object]) -> "Table":
        kept = [bool(keep(row)) for row in self.rows]
        rows, lines = itertools.compress(self.rows, kept), itertools.compress(self.lines, kept)
        return Table(self.columns, list(rows), list(lines), self.semicolons)


def table_of(records: Iterable[Mapping[str, object]]) -> Table:
    """From the objects of a JSON reply."""
    rows = [{column_name(key): str(value or "").strip() for key, value in item.items()} for item in records]
    return Table(list(dict.fromkeys(itertools.chain.from_iterable(rows))), rows)


def _check_rows(count: int) -> None:
    if count > MAX_TABLE_ROWS:
        raise DartLabError(f"It has more rows than the limit of {MAX_TABLE_ROWS:,}.")


@contextmanager
def _naming_parquet_faults() -> Iterator[None]:
    import polars as pl

    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise DartLabError(f"The Parquet file cannot be read: {str(error).splitlines()[0]}") from None


def parquet_columns(path: Path) -> dict[str, str]:
    """The columns that mean something here, with the file's names for them."""
    import polars as pl

    with _naming_parquet_faults(), path.open("rb") as file:
        return {
            _COLUMNS[key]: name for name in pl.read_parquet_schema(file) if (key := _folded(name)) in _COLUMNS
        }


def read_parquet_table(path: Path, *, keep: "pl.Expr | None" = None) -> Table:
    """Other columns are never read: the mirror's report files have personal data in them.

    `keep` picks rows, by the columns' names here.
    """
    import polars as pl

    columns = parquet_columns(path)
    with _naming_parquet_faults():
        frame = pl.scan_parquet(path, glob=False)
        frame = frame.select(
            pl.col(name).cast(pl.String).str.strip_chars().fill_null("").alias(column)
            for column, name in columns.items()
        )
        if not columns:
            return Table([], [])
        frame = frame if keep is None else frame.filter(keep)
        _check_rows(frame.select(pl.len()).collect().item())
        if "market_cap" in columns and "date" in columns:
            # A year of the whole market's days is thinned to month ends, which include its last day.
            day = pl.col("date").str.replace_all("-", "")
            frame = frame.filter((pl.len() < _THINNED_FROM_ROWS) | (day == day.max().over(day.str.head(6))))
        rows = frame.collect()
        size = rows.select(pl.sum_horizontal(pl.all().str.len_bytes().cast(pl.Int64).sum())).item()
        check_size(size, MAX_WHOLE_BYTES, "Unpacked, it")
        return Table(list(columns), rows.to_dicts())


def _is_header(cells_: Sequence[str]) -> bool:
    names = [column_name(cell) for cell in cells_ if cell.strip()]
    known = [name for name in names if name in _SPELLINGS]
    # A series has one known column; a title such as "Date: 2024-01-02" does too, beside no series id.
    return len(known) > 1 or (known == ["date"] and len(names) > 1 and all(n[0].isalpha() for n in names))


def read_csv_table(content: bytes) -> Table:
    try:
        text = unicodedata.normalize("NFC", content.decode("utf-8-sig")).replace("\xa0", " ")
    except UnicodeDecodeError:
        raise DartLabError('It is not UTF-8 text. In Excel, save it as "CSV UTF-8".') from None
    _check_rows(text.count("\n") - _TITLE_LINES)
    lines = io.StringIO(text, newline="")
    for skipped, line in enumerate(itertools.islice(lines, _TITLE_LINES), 1):
        for separator in ",;\t|":
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            if _is_header(header):
                reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
                try:
                    return _table(
                        header, ((skipped + reader.line_num, row) for row in reader), separator == ";"
                    )
                except csv.Error as error:
                    raise DartLabError(
                        f"Line {skipped + reader.line_num} is not valid CSV: {error}."
                    ) from None
    raise Unrecognised("No header row of a listing, report table, price file or series was found.")


def read_html_table(content: bytes) -> Table:
    """KIND's "Excel" download is a web page in cp949."""
    from dartlab.data.formats import markup

    page = markup.parse(content.decode("cp949", errors="replace"))
    rows = ([" ".join(markup.lines(cell)) for cell in row] for row in page.iter("tr"))
    if (header := next(filter(_is_header, rows), None)) is None:
        raise Unrecognised("This web page is neither an inline XBRL filing nor KIND's list of companies.")
    return _table(header, enumerate(rows, 2), semicolons=False)


def _is_total(values: Sequence[str]) -> bool:
    return values[0].lower() in ("total", "sum", "합계", "총계")


def _table(header: Sequence[str], numbered: Iterator[tuple[int, list[str]]], semicolons: bool) -> Table:
    columns = [column_name(cell) for cell in header]
    if twice := [column for column in columns if column in _SPELLINGS and columns.count(column) > 1]:
        raise DartLabError(f"Two columns could be '{twice[0]}'. Remove one.")
    needed = max(index for index, column in enumerate(columns) if column) + 1
    rows, lines = [], []
    for line, written in numbered:
        values = [cell.strip() for cell in written]
        filled = [value for value in values if value]
        is_note = len(filled) == 1 and not filled[0][0].isdigit()
        if not filled or is_note or _is_total(values) or written == header:
            continue
        if len(values) < needed or any(values[len(columns) :]):
            raise DartLabError(f"Line {line} has {len(values)} cells where the header has {needed}.")
        rows.append(dict(zip(columns, values, strict=False)))
        lines.append(line)
    return Table([column for column in columns if column], rows, lines, semicolons)
