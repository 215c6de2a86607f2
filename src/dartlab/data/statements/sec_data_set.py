"""The SEC's Financial Statement Data Sets: a quarter's filings as tab-separated tables in a zip."""

import csv
import datetime as dt
import io
import zipfile
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from operator import itemgetter
from pathlib import Path, PurePosixPath

from dartlab.base.errors import DartLabError
from dartlab.data.statements.filing import Filed, Filer
from dartlab.data.statements.intake import MAX_BULK_BYTES, Intake, opened_zip
from dartlab.data.statements.periods import first_day, month_number
from dartlab.data.statements.sec_api import padded_cik
from dartlab.data.statements.sec_filing import Dates, SecFiling, is_statement_form

_TAXONOMIES = {"us-gaap": "us-gaap", "ifrs": "ifrs-full"}
_UNITS = {"perShare": "{}/shares", "shares": "shares"}


def read_data_set(path: Path, intake: Intake) -> Iterator[Filed]:
    with opened_zip(path, MAX_BULK_BYTES) as zipped:
        try:
            filings = _read_filings(zipped, intake)
            _read_numbers(zipped, filings)
        except (ValueError, InvalidOperation, csv.Error) as error:
            raise DartLabError(f"The data set has a malformed row ({error}).") from error
    while filings:
        if filed := filings.popitem()[1].finish():
            yield filed


def _table(zipped: zipfile.ZipFile, name: str, fields: Sequence[str]) -> Iterator[Sequence[str]]:
    """The named fields of each row; one that this edition lacks is empty."""
    member = next((each for each in zipped.namelist() if PurePosixPath(each).name == name), None)
    if member is None:
        raise DartLabError(f"It is not a Financial Statement Data Set: {name} is missing.")
    with io.TextIOWrapper(zipped.open(member), encoding="utf-8", errors="replace", newline="") as text:
        rows = csv.reader(text, delimiter="\t", quoting=csv.QUOTE_NONE)
        header = next(rows, [])
        if fields[0] not in header:
            raise DartLabError(f"{name} lacks the column {fields[0]}.")
        wanted = itemgetter(*(header.index(field) if field in header else -1 for field in fields))
        for row in rows:
            if len(row) == len(header):
                yield wanted([*row, ""])


def _read_filings(zipped: zipfile.ZipFile, intake: Intake) -> dict[str, SecFiling]:
    filings = {}
    for accession, cik, name, form, year, filed, closing in _table(
        zipped, "sub.txt", ("adsh", "cik", "name", "form", "fy", "filed", "fye")
    ):
        if not is_statement_form(form):
            intake.skipped["filings that are not reports, such as prospectuses"] += 1
            continue
        day, title = dt.date.fromisoformat(filed), f"{form} (data set; periods rounded to month ends)"
        filings[accession] = SecFiling(
            padded_cik(cik), "data_set", accession, title, day, int(year) if year else None
        )
        month = int(closing.zfill(4)[:2]) if closing else None
        intake.saw(Filer("US", padded_cik(cik), name, year_end_month=month, seen_on=day))
    return filings


@lru_cache(maxsize=4096)
def _dates(ended: str, quarters: str) -> Dates | None:
    end, length = dt.date.fromisoformat(ended), int(quarters)
    if end.year < 1990 or length > 4:
        return None
    return first_day(month_number(end) - 3 * length + 1) if length else None, end


def _read_numbers(zipped: zipfile.ZipFile, filings: dict[str, SecFiling]) -> None:
    elements = {
        (tag, version): (label, _UNITS.get(datatype, "{}"))
        for tag, version, label, datatype in _table(
            zipped, "tag.txt", ("tag", "version", "tlabel", "datatype")
        )
    }
    fields = ("adsh", "tag", "version", "ddate", "qtrs", "uom", "segments", "coreg", "value")
    for accession, tag, version, ended, quarters, unit, segments, other_filer, value in _table(
        zipped, "num.txt", fields
    ):
        if segments or other_filer or not value or accession not in filings:
            continue
        if (dates := _dates(ended, quarters)) is None:
            continue
        label, unit_form = elements.get((tag, version), ("", "{}"))
        taxonomy = _TAXONOMIES.get(version.partition("/")[0], "custom")
        amount = Decimal(value.rstrip("0").rstrip(".") or "0") if "." in value else Decimal(value)
        if amount.is_finite():
            filings[accession].add(f"{taxonomy}:{tag}", label or tag, unit_form.format(unit), dates, amount)
