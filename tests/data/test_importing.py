import gzip
import sqlite3
import subprocess
from contextlib import closing

import pytest

from dartlab.base.errors import DartLabError
from dartlab.base.home import data_dir, isolated_data
from dartlab.data import access, companies
from dartlab.data.formats import limits, table
from dartlab.data.importing import import_paths
from dartlab.data.status import status
from tests.support.command import DARTLAB
from tests.support.invented import standard_row, store_company, store_us_company
from tests.support.needs import shared
from tests.support.real_store import real_store  # noqa: F401
from tests.support.sample_files import LISTING, corp_codes, imported, parquet, report_table, zipped
from tests.support.services import recorded

SERIES = "DATE,DGS10\n2024-01-02,3.95\n"


def dump(leave_out=()):
    with closing(sqlite3.connect(data_dir() / "records.sqlite")) as connection:
        return sorted(line for line in connection.iterdump() if not any(word in line for word in leave_out))


@pytest.mark.usefixtures("real_store")
def test_every_kind_of_sample_is_taken_and_a_second_import_changes_nothing():
    before = status()
    report = import_paths([shared("data")])
    assert {file.outcome for file in report.files} == {"unchanged", "skipped"}
    assert sum(file.outcome == "skipped" for file in report.files) == 9
    assert status().holdings == before.holdings
    assert len(before.holdings) == 11


def test_a_bad_file_is_named_and_the_rest_goes_on(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    broken = {
        "a.zip": zipped({"CORPCODE.xml": "<result>" * 500})[:60],
        "b.parquet": parquet({"date": ["2024-01-02"]})[:-20],
        "c.json.gz": gzip.compress(b'{"facts": {}}' * 99)[:30],
        "d.json": b'{"status": "020", "message": "limit"}',
        "e.json": b'{"chart": {"result": [',
        "f.csv": b"",
        "g.xml": b"<rss><channel>",
    }
    for name, content in (
        broken | {"notes.txt": b"hello", "z.csv": SERIES.encode(), ".DS_Store": b"\0"}
    ).items():
        (folder / name).write_bytes(content)
    report = import_paths([folder, tmp_path / "missing.csv"])
    assert [file.outcome for file in report.files] == ["failed"] * 7 + ["skipped", "imported", "failed"]
    assert all(file.detail for file in report.files)
    assert not report.ok
    assert import_paths([folder / "notes.txt"]).files[0].outcome == "failed"  # named, so not passed over


def test_a_reply_without_a_stock_code_waits_for_the_file_that_gives_one(tmp_path):
    reply = report_table([{"se": "보통주", "istc_totqy": "1,000", "stock_code": ""}])
    assert imported(tmp_path, "shares.json", reply).outcome == "waiting"
    (tmp_path / "shares.json").unlink()
    imported(
        tmp_path, "corpCode.zip", corp_codes(("00000011", "한빛전자", "000110"), ("00000012", "비상장", " "))
    )
    assert access.shares(companies.resolve("한빛전자"))[0].value == 1000
    assert not list((data_dir() / "waiting").iterdir())


@pytest.mark.parametrize("name", ["any.parquet", "any.csv"])
def test_statements_without_a_listing_resolve_by_code(tmp_path, name):
    row = standard_row("revenue", 2024, thstrm_amount="700", stock_code="0123A0", fs_div="CFS")
    text = f"{';'.join(row).upper()}\n{';'.join(row.values())}\n"
    imported(tmp_path, name, text if name.endswith("csv") else parquet([row]))
    assert access.statements(companies.resolve("0123A0")).value("revenue", "2024").value == 700


def test_the_secs_zip_gives_statements_and_share_counts(tmp_path):
    facts = recorded("edgar/companyfacts/CIK0001997711.json.gz")
    imported(tmp_path, "companyfacts.zip", zipped({"CIK0000000001.json": "{}", "CIK0001997711.json": facts}))
    company = companies.resolve("1997711")
    assert access.statements(company).periods("Y")
    assert access.shares(company)[-1].value == 31_668_601


def test_size_limits_count_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", limits.MIB)
    monkeypatch.setattr(limits, "MAX_MEMBER_BYTES", 2 * limits.MIB)
    big = b" " * (limits.MIB + 1)
    files = {
        "a.csv": big,
        "b.gz": gzip.compress(big),
        "c.zip": zipped({"CORPCODE.xml": big}),
        "d.zip": zipped({"num.txt": big * 2}),
    }
    monkeypatch.setattr(table, "MAX_WHOLE_BYTES", limits.MIB)
    files["e.parquet"] = parquet({"name": ["x" * 1024] * 2000})
    for name, content in files.items():
        assert "larger than the limit" in imported(tmp_path, name, content).detail


def test_a_store_of_a_newer_format_is_left_alone(tmp_path):
    data_dir().mkdir(parents=True)
    (data_dir() / "FORMAT").write_text("99")
    with pytest.raises(DartLabError, match="newer DartLab"):
        imported(tmp_path, "list.csv", LISTING)


def test_a_killed_import_is_completed_by_the_next(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    (folder / "a.csv").write_text(LISTING, encoding="utf-8")
    for number in range(30):
        days = "".join(f"{year}-01-01,{number}\n" for year in range(1500, 2000))
        (folder / f"s{number:02}.csv").write_text(f"DATE,S{number}\n{days}")
    with subprocess.Popen([*DARTLAB, "data", "import", folder], stdout=subprocess.PIPE) as importing:
        assert importing.stdout.readline().startswith(b"imported")
        importing.kill()
    assert companies.resolve("한빛전자").id == "000110"
    assert import_paths([folder]).ok
    resumed = dump(leave_out=["retrievals"])
    with isolated_data(tmp_path / "undisturbed"):
        import_paths([folder])
        assert dump(leave_out=["retrievals"]) == resumed


def test_a_workbook_is_named_for_what_it_is(tmp_path):
    assert "CSV UTF-8" in imported(tmp_path, "list.xlsx", zipped({"xl/workbook.xml": ""})).detail


def test_status_gives_each_markets_latest_period():
    store_company({"2024": {"revenue": 1}, "2025Q2": {"revenue": 1}})
    store_company({"2023": {"revenue": 1}}, code="900002")
    store_us_company({"2022": {"revenue": 1}})
    assert [each.latest for each in status().holdings] == ["2025-06-30", "2022-12-31"]


def test_status_counts_what_is_still_in_the_write_ahead_log():
    before = status().size_bytes
    store_company({str(year): {"revenue": year} for year in range(2015, 2025)})
    assert status().size_bytes > before + 10_000
