"""Audit opinions, dividends and share counts."""

from decimal import Decimal

import pytest

from dartlab.base.errors import NotFoundError
from dartlab.data import access, companies
from dartlab.data.formats.dart_audits import opinions
from dartlab.data.importing import import_paths
from tests.support.needs import shared
from tests.support.real_store import real_store  # noqa: F401
from tests.support.sample_files import LISTING, imported, report_table

HANBIT = companies.Entity("000110", "000110", "000110", "KR")


def audited(company):
    return [(d.period.label, d.scope, d.text) for d in access.audit(company) if d.kind == "audit_opinion"]


def figures(facts, account):
    return {(fact.period.label, fact.variant): fact.value for fact in facts if fact.account == account}


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("적 정", {"": "unqualified"}),
        ("부적정의견", {"": "adverse"}),
        ("의견거절(주1)", {"": "disclaimer"}),
        ("한정(감사범위 제한)", {"": "qualified"}),
        ("위 사항을 제외하고는 공정하게 표시하고 있습니다", {"": "qualified"}),
        ("연결 : 한정\n별도 : 적정", {"consolidated": "qualified", "separate": "unqualified"}),
        ("감사의견 : 적정\n반기검토의견 : 의견거절", {"": "unqualified"}),
        ("공정하게 표시하지 않은 사항이\n발견되지 아니함", {"": ""}),
        ("비적정", {"": ""}),
        ("적정(재감사 전 의견거절)", {"": ""}),
    ],
)
def test_an_opinion_is_normalised_only_when_it_is_certain(wording, expected):
    assert opinions(wording) == expected


@pytest.mark.parametrize(
    "labels",
    [
        ("제54기\n(전기)", "제55기\n(당기)", "제53기(전 전 기)"),
        ("제54기", "제55기", "제53기"),
        ("2023년", "2024년", "2022년"),
        ("제54기(당기)", "제55기(당기)", "제53기(당기)"),
    ],
)
def test_the_year_of_an_opinion_is_read_from_its_label(tmp_path, labels):
    rows = [
        {"bsns_year": label, "adt_opinion": said}
        for label, said in zip(labels, ("한정", "의견거절", "적정"), strict=True)
    ]
    imported(tmp_path, "audit.json", report_table(rows))
    assert audited(HANBIT) == [
        ("2022", None, "unqualified"),
        ("2023", None, "qualified"),
        ("2024", None, "disclaimer"),
    ]


def test_an_interim_report_gives_no_opinion_on_its_own_period(tmp_path):
    rows = [
        {"bsns_year": "제56기(당기)", "adt_opinion": "적정"},
        {"bsns_year": "제55기(전기)", "adt_opinion": "한정"},
    ]
    imported(tmp_path, "audit.json", report_table(rows, "20241114000001", "2024-09-30", reprt_code="11012"))
    assert [(d.period.end.isoformat(), d.text) for d in access.audit(HANBIT)] == [("2024-03-31", "qualified")]


def test_a_years_own_report_is_kept_and_a_later_reaudit_is_mentioned(tmp_path):
    later = [{"bsns_year": "(당기)", "adt_opinion": "적정"}, {"bsns_year": "(전기)", "adt_opinion": "적정"}]
    imported(tmp_path, "later.json", report_table(later, "20260314000001", "2025-12-31"))
    imported(tmp_path, "own.json", report_table([{"bsns_year": "(당기)", "adt_opinion": "의견거절"}]))
    first = access.audit(HANBIT)[0]
    assert (first.text, first.source.id) == ("disclaimer", "20250314000001")
    assert "later report gives this year as unqualified" in first.title


def test_dividends_keep_classes_apart_and_never_read_a_dash_as_zero(tmp_path):
    rows = [
        {"se": "주당 현금배당금(원)", "stock_knd": "보통주", "thstrm": "1,200", "frmtrm": "-", "lwfr": "900"},
        {"se": "주당 현금배당금(원)", "stock_knd": "우선주", "thstrm": "1,250", "frmtrm": "#######"},
        {"se": "현금배당금총액(백만원)", "thstrm": "12,000", "lwfr": "9,000,000,000"},
    ]
    imported(tmp_path, "dividends.json", report_table(rows))
    facts = access.dividends(HANBIT)
    assert figures(facts, "dividend_per_share") == {
        ("2022", ""): 900,
        ("2024", ""): 1200,
        ("2024", "우선주"): 1250,
    }
    assert figures(facts, "total_dividends")["2024", ""] == 12_000_000_000
    assert [fact.period.label for fact in facts if fact.warnings] == ["2022"]


def test_two_disagreeing_rows_for_one_class_give_no_figure(tmp_path):
    rows = [
        {"se": "주당 현금배당금(원)", "stock_knd": "보통주", "thstrm": amount} for amount in ("100", "150")
    ]
    imported(tmp_path, "dividends.json", report_table(rows))
    assert not access.dividends(HANBIT).items


def test_an_interim_dividend_is_year_to_date_in_the_companys_own_fiscal_year(tmp_path):
    rows = [{"se": "주당 현금배당금(원)", "stock_knd": "보통주", "thstrm": "300", "frmtrm": "800"}]
    imported(
        tmp_path, "dividends.json", report_table(rows, "20241114000001", "2024-09-30", reprt_code="11012")
    )
    (fact,) = access.dividends(HANBIT)
    assert (fact.period.label, str(fact.period.start)) == ("2025Q2YTD", "2024-04-01")


def test_a_six_month_terms_dividend_is_not_given_as_a_years(tmp_path):
    rows = [{"se": "주당 현금배당금(원)", "thstrm": "137", "frmtrm": "135"}]
    imported(tmp_path, "may.json", report_table(rows, "20240814000001", "2024-05-31"))
    imported(tmp_path, "november.json", report_table(rows, "20250214000001", "2024-11-30"))
    facts = access.dividends(HANBIT)
    assert [fact.period.label for fact in facts if fact.warnings] == ["2024-05", "2024-11"]
    assert (len(facts), str(facts[1].period.start)) == (2, "2024-06-01")


def test_a_reply_that_does_not_name_its_report_waits_for_the_year_end(tmp_path):
    rows = [{"bsns_year": "(당기)", "adt_opinion": "한정", "stock_code": "0123A0"}]
    reply = report_table(rows, "20240620000001", "2024-03-31", reprt_code="")
    assert imported(tmp_path, "audit.json", reply).outcome == "waiting"
    imported(tmp_path, "list.csv", LISTING)
    assert audited(companies.resolve("누리소재")) == [("2024", None, "qualified")]


def test_nothing_stored_is_not_an_empty_answer():
    with pytest.raises(NotFoundError, match="No dividends are stored"):
        access.dividends(HANBIT)


def test_us_figures_take_the_fiscal_years_of_the_statements():
    import_paths([shared("data/edgar/companyfacts/CIK0001045810.json.gz")])
    nvidia = companies.resolve("NVDA")
    each = {
        fact.period.label: fact for fact in access.dividends(nvidia) if fact.account == "dividend_per_share"
    }
    assert (each["2024"].value, str(each["2024"].period.end)) == (Decimal("0.016"), "2024-01-28")
    assert (each["2024"].restated, each["2024"].warnings) == (True, ())
    assert "split" in each["2022"].warnings[0]
    assert access.shares(nvidia)[-1].period.kind == "day"  # the cover page's count


@pytest.mark.usefixtures("real_store")
def test_the_published_tables():
    samsung = companies.resolve("삼성전자")
    assert figures(access.dividends(samsung), "dividend_per_share")["2024", ""] == 1446
    assert figures(access.shares(samsung), "shares_issued")["2024", ""] == 5_969_782_550
    assert {("2024", "consolidated", "unqualified"), ("2024", "separate", "unqualified")} < set(
        audited(companies.resolve("000660"))
    )
    market = {(d.company.id, d.period.label): d.text for d in access.market_audits()}
    assert [market["001570", "2024"], market["000800", "2024"], market["002670", "2025"]] == [
        "disclaimer",
        "qualified",
        "adverse",
    ]
    assert len({fact.company for fact in access.market_dividends()}) > 1400
    assert len(access.market_caps()) > 2500
    assert "Uncertain Tax Positions" in access.audit(companies.resolve("AAPL"))[-1].text
