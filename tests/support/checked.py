"""Three invented companies for the checker, and a way to mark in a text the figures that are wrong."""

import re

import pytest

from dartlab.base.home import isolated_data
from dartlab.data import companies
from dartlab.data.statements.load import load_book
from tests.support.invented import store_company, store_us_company

BILLION, MILLION = 10**9, 10**6


def _scaled(scale, periods):
    return {
        period: {
            account: value if "eps" in account else round(value * scale) for account, value in row.items()
        }
        for period, row in periods.items()
    }


def _row(revenue, operating_income, net_income=None, **more):
    named = {"revenue": revenue, "operating_income": operating_income, "net_income": net_income, **more}
    return {account: value for account, value in named.items() if value is not None}


HANBIT = _scaled(
    BILLION,
    {
        "2022": _row(9876.5, 790.12, 601.3),
        "2023": _row(
            10987.6, -329.6, -412.7, total_assets=20150.3, total_liabilities=8450.2, total_equity=11700.1
        ),
        "2024": _row(
            12345.6789,
            1753.0864,
            1296.4,
            total_assets=22480.6,
            total_liabilities=8930.4,
            total_equity=13550.2,
            current_assets=7900.7,
            current_liabilities=4100.3,
            operating_cash_flow=2184.2,
            capex=1421.3,
        ),
        "2023Q3": _row(2766.1, -88.2),
        "2024Q2": _row(2987.3, 401.2),
        "2024Q2YTD": _row(5801.1, 733.4),
        "2024Q3": _row(3214.2, 488.1),
        "2024Q3YTD": _row(9015.3, 1221.5),
    },
)
NURI = _scaled(BILLION, {"2023": _row(4650.2, 512.3, 377.1), "2024": _row(4321.4, 389.2, 268.3)})
HARBOR = _scaled(
    MILLION,
    {
        "2022": _row(1820.4, -251.6, -290.9),
        "2023": _row(2310.7, -98.3, -145.2, gross_profit=1266.3),
        "2024": _row(
            3105.9,
            412.3,
            356.8,
            gross_profit=1802.6,
            operating_cash_flow=521.4,
            capex=130.2,
            eps_diluted=2.41,
        ),
    },
)


def store_all():
    store_company(HANBIT, aliases=["Hanbit Electronics", "Hanbit"])
    store_company({"2024": {"revenue": 8_765_400_000_000}}, scope="separate")
    store_company(NURI, code="900002", name="누리화학", aliases=["Nuri Chemical"])
    store_us_company(HARBOR, aliases=["Harbor", "하버로보틱스"])


@pytest.fixture(scope="session")
def invented_folder(tmp_path_factory):
    with isolated_data(folder := tmp_path_factory.mktemp("checker") / "data"):
        store_all()
    return folder


@pytest.fixture
def invented(invented_folder):
    """The three companies, in a store that the test must not write to."""
    with isolated_data(invented_folder):
        yield


def fact(company, account, period, **options):
    return load_book(companies.resolve(company)).value(account, period, **options)


def unmarked(text):
    """The text without its ⟦marks⟧, and where they were."""
    spans = [
        (found.start() - 2 * number, found.end() - 2 * number - 2)
        for number, found in enumerate(re.finditer("⟦.*?⟧", text))
    ]
    return re.sub("[⟦⟧]", "", text), spans


def faults(checked):
    return [figure for figure in checked.figures if figure.verdict in ("contradicted", "unsupported")]


def digits_without_a_verdict(text, result):
    covered = {at for figure in result.figures for at in range(figure.start, figure.end)}
    return [at for at, letter in enumerate(text) if letter.isdigit() and at not in covered]


def assert_judged(marked, check):
    """The marked figures fail, and no others do."""
    text, spans = unmarked(marked)
    checked = check(text)
    failed = faults(checked)
    report = [
        (figure.text, figure.verdict, figure.reason)
        for figure in checked.figures
        if figure.verdict != "exempt"
    ]
    assert len(failed) == len(spans), report
    assert all(f.start < end and start < f.end for f, (start, end) in zip(failed, spans, strict=True)), report
    assert checked.status == ("unverified" if spans else "verified"), (
        getattr(checked, "reasons", ""),
        report,
    )
