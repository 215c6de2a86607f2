"""Each kind of input, and the store's promises: any order, twice, killed, at once."""

import datetime as dt
import itertools
import json
import sqlite3
import subprocess
import sys
import zipfile

import polars as pl
import pytest

from dartlab.base.errors import DartLabError
from dartlab.base.home import data_dir, isolated_data
from dartlab.data import companies
from dartlab.data.statements import archive, dart_bulk, ingest
from dartlab.data.statements.load import load_book
from tests.support.invented import (
    bulk_zip,
    companyfacts,
    korean_book,
    sec_fact,
    standard_row,
    store_company,
)

CODE = "900001"


def book(identifier=CODE):
    return load_book(companies.entity(identifier))


def reply(*rows):
    return json.dumps({"status": "000", "list": rows}).encode()


def revenue_file(folder, year, *amounts, codes=(CODE,), **options):
    return bulk_zip(
        folder, year, {code: [("ifrs-full_Revenue", "매출액", *amounts)] for code in codes}, **options
    )


def test_a_bulk_row_cites_its_file_and_yields_to_a_receipt(tmp_path):
    path = revenue_file(tmp_path, 2024, "1,200", "1,100")
    ingest.ingest_dart_bulk(path)
    source = book().value("revenue", "2024").source
    assert (source.id, source.date) == (path.name, dt.date(2025, 12, 12))
    assert book().get("revenue", "2024", as_of=dt.date(2025, 12, 11)) is None
    store_company({"2024": {"revenue": 1250}})
    fact = book().value("revenue", "2024")
    assert (fact.value, fact.source.id, fact.restated) == (1250, "20250315000001", False)
    assert book().value("revenue", "2023").value == 1100


def test_a_filer_that_closes_twice_a_year_has_a_year_of_two_terms(tmp_path):
    ingest.ingest_dart_bulk(revenue_file(tmp_path, 2024, "60", "50", "45", end="2024-09-30", closing="03"))
    assert book().value("revenue", "2025Q2YTD").value == 60
    year = book().value("revenue", "2024")
    assert (year.value, year.period.start, year.period.end) == (95, dt.date(2023, 4, 1), dt.date(2024, 3, 31))


def test_the_short_year_after_a_change_of_year_end_is_dated_and_marked(tmp_path):
    ingest.ingest_dart_bulk(revenue_file(tmp_path, 2023, "100", end="2023-09-30", closing="09"))
    ingest.ingest_dart_bulk(revenue_file(tmp_path, 2024, "80", "100", end="2024-06-30", closing="06"))
    short = book().value("revenue", "2024")
    assert (short.period.start, short.warnings) == (
        dt.date(2023, 10, 1),
        ("The fiscal year end changed: this period covers 9 months.",),
    )


def test_any_order_gives_the_same_facts_and_a_second_import_changes_nothing(tmp_path):
    own = standard_row("revenue", 2024, thstrm_amount="1250", frmtrm_amount="1000")
    inputs = [
        lambda: ingest.ingest_dart_bulk(tmp_path / "2024_4Q_PL.zip"),
        lambda: ingest.ingest_dart_reply(reply(own), stock_code=CODE, file_name="x_CFS.json"),
        lambda: ingest.ingest_dart_rows(
            [own, own | {"account_id": "", "account_nm": "기부금"}], stock_code=CODE, scope="consolidated"
        ),
    ]
    revenue_file(tmp_path, 2024, "1,200", "1,100", "900")
    results = set()
    for number, order in enumerate(itertools.permutations(inputs)):
        with isolated_data(tmp_path / str(number)):
            for step in order:
                step()
            before = archive.last_revision()
            assert [step().changed for step in order] == [0, 0, 0]
            assert archive.last_revision() == before
            results.add(book().rows("IS", ["2022", "2023", "2024"], filed=True))
    assert [len(rows) for rows in results] == [2]


def test_a_reply_without_a_stock_code_is_found_once_the_directory_knows_its_number():
    row = standard_row("revenue", 2024, thstrm_amount="7", corp_code="00900001")
    ingest.ingest_dart_reply(reply(row), file_name="reply_OFS.json")
    assert book().empty
    companies.remember([companies.Sighting(CODE, "한빛전자", corp_code="00900001")])
    assert book().value("revenue", "2024").scope == "separate"


def test_the_mirrors_extra_columns_and_placeholders_are_ignored(tmp_path):
    row = standard_row("revenue", 2024, thstrm_amount="7", fs_div="CFS", reprt_nm="4분기", corp_name=None)
    placeholder = dict.fromkeys(row) | {"bsns_year": "2025"}
    pl.DataFrame([placeholder, row]).with_row_index("__index_level_0__").write_parquet(
        tmp_path / f"{CODE}.parquet"
    )
    assert ingest.ingest_dart_table(tmp_path / f"{CODE}.parquet").statements == 1
    assert book().value("revenue", "2024").value == 7


def test_the_scan_file_is_read_in_batches_and_its_calendar_years_are_undone(tmp_path, monkeypatch):
    monkeypatch.setattr("dartlab.data.statements.dart_table._BATCH_ROWS", 2)
    common = {"thstrm_amount": "7", "fs_div": "CFS"}
    rows = [
        standard_row(account, 2024, stockCode=f"90001{number}", reprt_nm="4분기", **common)
        for account in ("revenue", "net_income")
        for number in range(3)
    ]
    # A March filer's first quarter of 2024, which the file has moved to the second quarter of 2023.
    rows.append(
        standard_row(
            "revenue", 2023, 1, stockCode=CODE, reprt_nm="2분기", rcept_no="20240814000001", **common
        )
    )
    pl.DataFrame(rows).write_parquet(tmp_path / "finance.parquet")
    companies.remember([companies.Sighting(CODE, year_end_month=3)])
    assert ingest.ingest_dart_table(tmp_path / "finance.parquet").statements == 4
    assert book("900012").value("net_income", "2024").value == 7
    assert book().value("revenue", "2025Q1").period.end == dt.date(2024, 6, 30)


def frame(tag, value, start="2023-01-01"):
    point = {
        "accn": "0009000001-24-000001",
        "cik": 9000001,
        "start": start,
        "end": "2023-12-31",
        "val": value,
    }
    data = [{field: each for field, each in point.items() if each}]
    return json.dumps({"taxonomy": "us-gaap", "tag": tag, "uom": "USD", "data": data}).encode()


def test_frames_join_into_a_filing_and_yield_to_company_facts():
    for each in (frame("Assets", 900, start=None), frame("Revenues", 100), frame("CostOfRevenue", 60)):
        ingest.ingest_frames([each])
    assert ingest.ingest_frames([frame("Revenues", 100)]).changed == 0
    assert [book("0009000001").value(name, "2023").value for name in ("total_assets", "gross_profit")] == [
        900,
        40,
    ]
    ingest.ingest_companyfacts(
        companyfacts([sec_fact("Revenues", "2023-01-01", "2023-12-31", 101, "10-K", "2024-02-01")])
    )
    source = book("0009000001").value("revenue", "2023").source
    assert (
        source.url
        == "https://www.sec.gov/Archives/edgar/data/9000001/000900000124020100/0009000001-24-020100-index.htm"
    )


def test_a_bad_member_of_the_companyfacts_zip_is_named_and_the_rest_is_taken(tmp_path):
    with zipfile.ZipFile(tmp_path / "companyfacts.zip", "w") as zipped:
        zipped.writestr("CIK0000000001.json", '{"cik": 1, "fac')
        zipped.writestr("CIK0000000002.json", "{}")
        facts = [sec_fact("Revenues", "2023-01-01", "2023-12-31", 5, "10-K", "2024-02-01")]
        zipped.writestr("CIK0009000001.json", companyfacts(facts))
    result = ingest.ingest_companyfacts_zip(tmp_path / "companyfacts.zip")
    assert "CIK0000000001.json" in result.notes[0]
    assert book("0009000001").value("revenue", "2023").value == 5


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"thstrm_amount": "2.58935E+14"}, "lost digits in a spreadsheet"),
        ({"thstrm_amount": "1.234,5"}, "is not an amount"),
        ({"rcept_no": "2.02403E+13"}, "format rcept_no as text"),
        ({"sj_div": "PL"}, "sj_div is BS"),
        ({"rcept_no": ""}, "holds no statements"),
        ({"fs_div": ""}, "consolidated or separate"),
        ({"reprt_code": "11015"}, "reprt_code"),
    ],
)
def test_bad_rows_are_refused_with_the_cause(fields, cause):
    row = standard_row("revenue", 2024, thstrm_amount="1", fs_div="CFS", stock_code=CODE) | fields
    with pytest.raises(DartLabError, match=cause):
        ingest.ingest_dart_rows([row])
    assert archive.summary() == []


@pytest.mark.parametrize("amount", ["1200", "1,200", "1200.0", "1.200E+03", " １２００ "])
def test_a_row_that_went_through_a_spreadsheet_reads_the_same(amount):
    row = standard_row("revenue", 2024, thstrm_amount=amount, stock_code=f"{CODE}.0") | {"bsns_year": 2024.0}
    ingest.ingest_dart_rows([row | {"fs div": "cfs"}])
    assert str(book().value("revenue", "2024", scope="consolidated").value) == "1200"


def test_a_refusal_from_dart_is_not_stored_as_data():
    with pytest.raises(DartLabError, match=r"refusal.*020"):
        ingest.ingest_dart_reply(b'{"status": "020", "message": "quota"}')


def test_a_cut_off_zip_and_one_that_unpacks_past_the_limit_are_refused(tmp_path, monkeypatch):
    path = revenue_file(tmp_path, 2024, "1")
    monkeypatch.setattr(dart_bulk, "MAX_BULK_BYTES", 100)
    with pytest.raises(DartLabError, match="Unpacked, it is larger than the limit"):
        ingest.ingest_dart_bulk(path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(DartLabError, match="damaged or cut short"):
        ingest.ingest_dart_bulk(path)


def test_a_changed_account_table_applies_without_importing_again(monkeypatch):
    korean_book(standard_row("revenue", 2024, thstrm_amount=7))
    with sqlite3.connect(data_dir() / "statements.sqlite") as connection:
        unresolved = archive.read(CODE)[0].resolved
        unresolved.figures.clear()
        connection.execute("UPDATE filings SET rules = 'older', resolved = ?", [archive._pack(unresolved)])
    assert archive.read(CODE)[0].resolved.figures["revenue"][0].value == 7


def test_a_store_from_a_newer_version_is_refused():
    company = store_company({"2024": {"revenue": 1}})
    (data_dir() / "FORMAT").write_text("99")
    with pytest.raises(DartLabError, match="format 99, written by a newer DartLab"):
        archive.read(company.id)


IMPORT = """
import os, sys
from pathlib import Path
from dartlab.data.statements import archive, ingest

archive._BATCH = 10
if len(sys.argv) > 2:  # die inside the third batch's transaction
    statements = iter(range(45))
    archive._database()._connection.set_trace_callback(
        lambda sql: "INSERT" in sql and next(statements, None) is None and os._exit(9)
    )
ingest.ingest_dart_bulk(Path(sys.argv[1]))
"""


def test_a_killed_import_keeps_what_was_stored_and_parallel_imports_finish_it(tmp_path):
    loaded = korean_book(standard_row("revenue", 2020, thstrm_amount=5))
    path = revenue_file(tmp_path, 2024, "1,200", codes=[f"9000{number:02}" for number in range(1, 61)])
    assert subprocess.run([sys.executable, "-c", IMPORT, path, "die"]).returncode == 9
    assert archive.summary()[0].companies == 20
    assert book().value("revenue", "2020").value == 5
    imports = [subprocess.Popen([sys.executable, "-c", IMPORT, path]) for _ in range(3)]
    assert [process.wait() for process in imports] == [0, 0, 0]
    assert (archive.summary()[0].companies, archive.summary()[0].statements) == (60, 61)
    assert loaded.get("revenue", "2024") is None
    assert book().value("revenue", "2024").value == 1200


def test_loading_a_company_does_not_import_polars():
    store_company({"2024": {"revenue": 7}})
    code = f"""
import sys
from dartlab.data.companies import resolve
from dartlab.data.statements.load import load_book
print(load_book(resolve("{CODE}")).value("revenue", "2024").value, "polars" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "7 False\n"
