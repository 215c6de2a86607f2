import csv
import re

import openpyxl
import pytest
from typer.testing import CliRunner

from dartlab.base.errors import DartLabError, UsageError
from dartlab.cli.main import app
from dartlab.library.text import report_text
from tests.support.command import dartlab, dartlab_json
from tests.support.invented import store_company
from tests.support.worked import store_peers, worked_company

FORMULA = '=HYPERLINK("http://localhost","click")'


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


@pytest.fixture
def company():
    store_company({"2024": {"revenue": 12_345_678_900_000, "operating_income": -5_000_000_000, FORMULA: 7}})


def test_a_statement_with_its_dates_scope_and_source(company):
    done = dartlab("show", "한빛전자")
    assert done.returncode == 0, done.stderr
    for text in ("12조 3,457억 원", "-50억 원", "2024-01-01 to 2024-12-31", "consolidated", "20250315000001"):
        assert text in done.stdout


def test_json_is_exact(company):
    cell = dartlab_json("show", "900001", "is", "--period", "2024")["tables"][0]["rows"][0]["cells"][0]
    assert (cell["account"], cell["value"], cell["currency"]) == ("revenue", "12345678900000", "KRW")


def test_in_a_spreadsheet_numbers_are_numbers_and_text_stays_text(company, tmp_path):
    for name in ("out.csv", "out.XLSX"):
        run("show", "900001", "--filed", "--export", tmp_path / name)
    written = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert written == run("show", "900001", "--filed", "--csv").stdout
    lines = dict(csv.reader(written.splitlines()))
    assert (lines["영업이익"], lines[f"'{FORMULA}"]) == ("-5000000000", "7")
    book = openpyxl.load_workbook(tmp_path / "out.XLSX")
    assert {row[0]: row[1] for row in book["Tables"].values}["매출액"] == 12_345_678_900_000
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value == FORMULA} == {
        "s"
    }


def test_a_file_that_cannot_be_written_is_one_message(company, tmp_path):
    with pytest.raises(UsageError, match="must end in"):
        run("show", "900001", "--export", tmp_path / "out.pdf")
    (tmp_path / "taken.csv").mkdir()
    with pytest.raises(DartLabError, match="Cannot write"):
        run("show", "900001", "--export", tmp_path / "taken.csv")


def test_a_narrow_terminal_loses_no_figure():
    result = worked_company().context("IS")
    wide, narrow = report_text(result), report_text(result, 72)
    assert sorted(re.findall(r"[\d,]+억 원", narrow)) == sorted(re.findall(r"[\d,]+억 원", wide))
    assert max(len(line) for line in narrow.splitlines() if line.startswith("---")) <= 72


def test_the_engines_on_the_command_line():
    store_peers([5, 20])
    worked_company()
    assert (
        run("scan", "profitability", "-f", "operating_margin > 16", "--csv")
        .stdout.splitlines()[1]
        .startswith("동료910010,910010,20,")
    )
    assert "11.00%  override" in run("analyse", "900010", "가치평가", "--set", "wacc=11").stdout
    assert "Piotroski" in run("analyse", "900010", "credit").stdout
    assert "Side by side, 2024" in run("compare", "900010", "910000").stdout
    assert "부품 제조업" in run("industry", "900010").stdout
    assert "18,000원" in run("gather", "900010", "price").stdout
    nothing = run("macro")
    assert (nothing.exit_code, "Missing" in nothing.stdout) == (1, True)
    with pytest.raises(UsageError, match="KEY=VALUE"):
        run("analyse", "900010", "valuation", "--set", "wacc")
