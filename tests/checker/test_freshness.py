"""Statements are kept in memory between texts, and must never outlast what is stored."""

import shutil

from dartlab import verify
from dartlab.base.home import data_dir, isolated_data
from dartlab.data.statements.ingest import ingest_dart_rows
from tests.support.invented import standard_row, store_company

TEXT = "한빛전자의 2024년 매출은 12조 원입니다."


def verdict():
    return verify(TEXT).figures[-1].verdict


def test_a_filing_stored_between_two_texts_counts_for_the_second():
    store_company({"2023": {"revenue": 11 * 10**12}})
    assert verdict() == "unsupported"
    filed = standard_row("revenue", 2024, thstrm_amount=12 * 10**12)
    ingest_dart_rows([filed], stock_code="900001", scope="consolidated")
    assert verdict() == "supported"


def test_each_store_is_judged_by_its_own_filings(tmp_path):
    store_company({"2024": {"revenue": 12 * 10**12}})
    assert verdict() == "supported"
    with isolated_data(tmp_path / "other"):
        store_company({"2024": {"revenue": 15 * 10**12}})
        assert verdict() == "contradicted"
    assert verdict() == "supported"


def test_deleted_filings_support_nothing():
    store_company({"2024": {"revenue": 12 * 10**12}})
    assert verdict() == "supported"
    shutil.rmtree(data_dir())
    store_company({})
    assert verdict() == "unsupported"
