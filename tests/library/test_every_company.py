"""Every engine on real filings: a result or a stated gap, and a formula behind every figure."""

import random

import pytest

from dartlab.base.errors import NotFoundError
from dartlab.base.home import isolated_data
from dartlab.library import market
from dartlab.library.analyses import AXES
from dartlab.library.company import Company
from dartlab.library.gathering import KINDS
from dartlab.library.peer_groups import screen_of
from dartlab.library.screening import AXES as SCANS
from tests.support.needs import shared
from tests.support.real_store import built_store
from tests.support.worked import check_lineage, find, gap

# Other currencies and year ends, a REIT and banks, all known only from the bulk files.
ODD_FILERS = ["241560", "950170", "900290", "018500", "001720", "293940", "105560", "024110"]


@pytest.fixture(autouse=True)
def store(tmp_path_factory):
    with isolated_data(built_store(tmp_path_factory)):
        yield


def with_full_statements():
    korean = [path.stem for path in shared("data/dart/statements").iterdir()]
    return sorted(korean + [path.name[3:13] for path in shared("data/edgar/companyfacts").iterdir()])


def run_everything(code):
    company = Company(code)
    results = [*map(company.analysis, AXES), *map(company.gather, KINDS)]
    results += [company.credit(), company.quant(), company.story(), company.brief(expert=True)]
    for topic, freq in (("IS", "Y"), ("IS", "Q"), ("BS", "Y"), ("CF", "Y")):
        try:
            results.append(company.context(topic, None, freq))
        except NotFoundError as reason:
            assert f"has no {topic}" in str(reason) or "No statements are stored" in str(reason)
    for result in results:
        assert result.tables or result.documents or result.gaps, (code, result.title)
        check_lineage(result)


@pytest.mark.parametrize("part", range(5))
def test_companies_with_full_statements(part):
    for code in with_full_statements()[part::5]:
        run_everything(code)


def test_companies_known_only_from_market_wide_files():
    dice = random.Random(6)
    korean, american = (sorted(set(screen_of(each).frame["company"])) for each in ("KR", "US"))
    for code in (*ODD_FILERS, *dice.sample(korean, 8), *dice.sample(american, 3), "TSLA"):
        run_everything(code)


def test_the_whole_market():
    for result in (
        *(market.scan(axis, limit=10) for axis in SCANS),
        market.industry(),
        market.industry("반도체"),
    ):
        assert len(result.tables[0].rows) >= 10, result.title
        check_lineage(result)
    check_lineage(market.macro())


def test_the_audit_scan_finds_a_disclaimer_and_no_clean_opinion():
    opinions = dict(market.scan("audit", period=2024, limit=500).frame.select("Code", "Opinion").iter_rows())
    assert opinions["001570"] == "disclaimer"
    assert "unqualified" not in opinions.values()


def test_samsungs_percentiles_exist_where_the_market_has_the_same_period():
    samsung = Company("삼성전자")
    assert 0 < find(samsung.context("BS", "2021Q1"), "debt_ratio:percentile").value < 50
    assert gap(samsung.context("BS", "2024"), "Liabilities to equity percentile", "too few peers")
    assert gap(samsung.analysis("profitability"), "EBITDA", "depreciation is not reported")


def test_filing_text_is_gathered_searched_and_compared():
    hmm = Company("HMM")
    assert "사업의 개요" in hmm.gather("sections", "사업의 개요", 2024).documents[0].title
    assert all("운임" in each.text for each in market.search("운임", "HMM").documents)
    older = " ".join(" ".join(each.text.split()) for each in hmm.gather("sections", ".", 2023, 500).documents)
    quoted = [each.text for each in hmm.story(2023, 2024).documents if each.text]
    assert quoted and not any(text in older for text in quoted)
    assert "판매장려활동" in Company("005930").gather("audit", period=2024).documents[0].text


def test_a_foreign_filers_value_per_share_is_not_mistaken_for_a_depositary_shares():
    assert any("ordinary share, in TWD" in note for note in Company("TSM").analysis("valuation").notes)
