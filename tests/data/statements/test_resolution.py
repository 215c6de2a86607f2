"""Finding the standard accounts among filed lines."""

from collections import Counter

import pytest

from dartlab.data.accounts import ACCOUNTS, find_account, name_key
from dartlab.data.statements.labels import normalise_label
from tests.support.invented import NO_ID, dart_row, korean_book, statement, us_filing


def values(book, *accounts):
    return [fact.value if (fact := book.get(account, "2024")) else None for account in accounts]


def test_no_name_belongs_to_two_accounts():
    names = Counter(
        key for a in ACCOUNTS.values() for key in set(map(name_key, (a.id, a.ko, a.en, *a.synonyms)))
    )
    assert [name for name, count in names.items() if count > 1] == []
    assert find_account("Operating  Profit").id == "operating_income"
    assert find_account("영업이익률") is None


@pytest.mark.parametrize(
    ("filed", "usual"),
    [
        ("Ⅴ. 연결분기순손실 (주25)", "당기순이익"),
        ("XI.당(반)기순이익(손실)", "당기순이익"),
        ("자 산 총 계", "자산총계"),
        ("(1) 영업손익", "영업이익"),
        ("보통주 기본/희석주당순이익 (단위: 원)", "기본및희석주당이익"),
        ("계속사업연결당기순이익", "계속영업당기순이익"),
    ],
)
def test_spellings_of_a_label(filed, usual):
    assert normalise_label(filed) == usual


def test_revenue_under_the_id_of_gross_profit_is_revenue_and_not_gross_profit():
    book = statement(
        "CIS",
        ("GrossProfit", "영업수익", 900),
        ("SellingGeneralAndAdministrativeExpense", "영업비용", 800),
        ("OperatingIncomeLoss", "영업이익", 100),
    )
    assert values(book, "revenue", "operating_expenses", "gross_profit", "sga") == [900, 800, None, None]


def test_an_identity_overrules_an_id_on_the_wrong_line():
    book = statement(
        "CIS",
        ("Revenue", "제품매출", 600),
        ("", "매출액", 900),
        ("CostOfSales", "매출원가", 700),
        ("GrossProfit", "매출총이익", 200),
    )
    assert values(book, "revenue") == [900]


def test_the_owners_share_of_profit_is_told_from_their_share_of_comprehensive_income():
    book = statement(
        "CIS",
        ("", "지배기업소유주지분", 1070),
        ("", "비지배지분", 130),
        ("", "계속영업연결당기순이익", 1100),
        ("", "연결당기순이익", 1000),
        ("", "지배기업소유주지분", 910),
        ("", "비지배지분", 90),
    )
    assert values(book, "net_income", "net_income_parent", "net_income_nci") == [1000, 910, 90]


def test_costs_printed_as_negatives_are_positive_but_a_tax_benefit_is_not():
    book = statement(
        "IS",
        ("CostOfSales", "매출원가", -700),
        ("ProfitLossBeforeTax", "법인세비용차감전순이익", 110),
        ("IncomeTaxExpenseContinuingOperations", "법인세수익", 45),
        ("ProfitLoss", "당기순이익", 155),
    )
    assert values(book, "cost_of_sales", "income_tax") == [700, -45]


def test_a_loss_filed_without_its_sign_is_a_loss_with_a_warning():
    book = statement(
        "IS", ("Revenue", "매출액", 100), ("OperatingExpense", "영업비용", 130), ("", "영업손실", 30)
    )
    fact = book.value("operating_income", "2024")
    assert (fact.value, "minus sign" in fact.warnings[0]) == (-30, True)


def test_a_quarter_of_capex_survives_a_change_of_sign_between_reports():
    book = korean_book(
        dart_row("CF", NO_ID, "유형자산의 취득", 2024, 3, thstrm_amount=100),
        dart_row("CF", NO_ID, "유형자산의 취득", 2024, 4, thstrm_amount=-140),
    )
    assert book.value("capex", "2024Q4").value == 40
    assert "opposite signs" in book.value("line:유형자산의 취득", "2024Q4").warnings[0]


def test_two_lines_that_could_both_be_the_account_are_refused():
    book = statement("BS", ("", "매입채무", 10), ("", "매입채무", 4), ("Assets", "자산총계", 99))
    with pytest.raises(LookupError, match="2 different lines"):
        book.value("payables", "2024")


def test_a_synonym_that_is_also_a_line_of_its_own_gives_that_line():
    book = statement("BS", ("CurrentTradeReceivables", "매출채권", 10), ("", "매출채권및기타채권", 14))
    assert values(book, "receivables", "매출채권", "매출채권및기타채권") == [10, 10, 14]


@pytest.mark.parametrize(("equity", "warns"), [(400_000, False), (399_000, False), (380_000, True)])
def test_a_balance_sheet_warns_when_it_is_out_by_more_than_rounding(equity, warns):
    book = statement(
        "BS",
        ("Assets", "자산총계", 1_001_000),
        ("Liabilities", "부채총계", 601_000),
        ("Equity", "자본총계", equity),
    )
    assert any("does not balance" in text for text in book.value("total_assets", "2024").warnings) is warns


def test_three_months_of_profit_in_a_nine_month_cash_flow_statement_is_dropped():
    book = korean_book(
        dart_row("IS", "ifrs-full_ProfitLoss", "분기순이익", 2024, 3, thstrm_amount=58, thstrm_add_amount=91),
        dart_row("CF", "ifrs-full_ProfitLoss", "분기순이익", 2024, 3, thstrm_amount=58),
        dart_row("SCE", "ifrs-full_ProfitLoss", "분기순이익", 2024, 3, thstrm_amount=3),
    )
    assert book.value("net_income", "2024Q3YTD").value == 91
    assert book.rows("CF", ["2024Q3YTD"], filed=True) == ()


def test_filed_rows_follow_the_statement_and_a_blank_is_not_a_row():
    book = statement("IS", ("Revenue", "매출액", 9), ("", "로열티수익", 2), ("", "기부금", ""))
    assert [(row.label, row.facts[0].value) for row in book.rows("IS", ["2024"], filed=True)] == [
        ("매출액", 9),
        ("로열티수익", 2),
    ]
    assert [row.account for row in book.rows("IS", ["2024"])] == ["revenue"]


def test_us_liabilities_are_derived_net_of_redeemable_and_minority_interests():
    book = us_filing(
        LiabilitiesAndStockholdersEquity=1000,
        StockholdersEquity=400,
        MinorityInterest=50,
        RedeemableNoncontrollingInterestEquityCarryingAmount=30,
    )
    liabilities = book.value("total_liabilities", "2024")
    assert (liabilities.value, [each.value for each in liabilities.inputs]) == (520, [1000, 450, 30])
    assert values(book, "total_equity", "equity_parent") == [450, 400]


def test_us_net_income_includes_non_controlling_interests():
    book = us_filing(NetIncomeLoss=90, NetIncomeLossAttributableToNoncontrollingInterest=10)
    assert values(book, "net_income", "net_income_parent") == [100, 90]


def test_a_us_banks_fees_are_not_its_revenue():
    fees = {"RevenueFromContractWithCustomerExcludingAssessedTax": 20, "InterestIncomeExpenseNet": 100}
    assert values(us_filing(**fees), "revenue") == [None]
    assert values(us_filing(**fees, NoninterestIncome=35), "revenue") == [135]
