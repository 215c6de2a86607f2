"""Any fact in any notation is supported; with any one part of it changed, it is not."""

import datetime as dt
import re
from decimal import ROUND_HALF_UP, Decimal

from hypothesis import assume, given
from hypothesis import strategies as st

from dartlab.checker.check import check
from dartlab.checker.evidence import Conversation
from dartlab.checker.reading.lexicon import Names
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Entity, Fact, Period
from dartlab.data.notation import write_value
from dartlab.evidence.refs import Ref

COMPANIES = [
    Entity("900001", "한빛전자", "900001", "KR"),
    Entity("0009000001", "Harbor Robotics", "HRBR", "US"),
]
NAMES = Names({company.name: (company,) for company in COMPANIES})
FLOWS = ["revenue", "gross_profit", "operating_income", "net_income", "operating_cash_flow"]
YEARS = ["{y}년", "'{yy}년", "FY{yy}", "FY{y}", "fiscal {y}", "{y} 회계연도", "{y}"]
QUARTERS = ["{y}년 {q}분기", "{q}Q{yy}", "Q{q} {y}", "{y}Q{q}", "Q{q} FY{yy}", "'{yy}년 {q}/4분기"]
UNITS = {
    "KRW": {
        "{}조 원": 12,
        "{}조원": 12,
        "{}억 원": 8,
        "{}백만원": 6,
        "{}원": 0,
        "KRW {} trillion": 12,
        "₩{}bn": 9,
    },
    "USD": {
        "${}B": 9,
        "${} billion": 9,
        "${} million": 6,
        "{}억 달러": 8,
        "USD {}m": 6,
        "{} billion dollars": 9,
    },
}
SENTENCES = [
    "{company}의 {period} {ko}은 {figure}입니다.",
    "{period} {company} {ko}: **{figure}** [v1]",
    "{company}는 {period}에 {figure}의 {ko}을 기록했다.",
    "{company}'s {period} {en} was {figure}.",
    "In {period}, {company} reported {en} of {figure} [v1].",
    "## {company}\n\n- {period}\n  - {en}: {figure}",
    "{company}\n\n| | {period} |\n|---|---|\n| {ko} | {figure} |",
    "| Period | Company | {en} |\n|---|---|---|\n| {period} | {company} | {figure} |",
]


@st.composite
def statements(draw):
    currency = draw(st.sampled_from(sorted(UNITS)))
    quarter = draw(st.sampled_from([None, 1, 2, 3, 4]))
    unit = draw(st.sampled_from(sorted(UNITS[currency])))
    power = UNITS[currency][unit]
    return {
        "value": Decimal(draw(st.integers(10 ** max(power, 6), 10**15))),
        "currency": currency,
        "company": draw(st.sampled_from(COMPANIES)),
        "account": draw(st.sampled_from(FLOWS)),
        "year": draw(st.integers(2016, 2025)),
        "quarter": quarter,
        "negative": draw(st.booleans()),
        "minus": draw(st.sampled_from("-−△")),
        "period": draw(st.sampled_from(QUARTERS if quarter else YEARS)),
        "sentence": draw(st.sampled_from(SENTENCES)),
        "unit": draw(st.sampled_from([unit, None])),  # None is our own notation, with its mixed forms
        "places": draw(st.integers(0, 3 if power else 0)),
    }


def number(said):
    if said["unit"] is None:
        return write_value(said["value"], "amount", said["currency"])
    scaled = said["value"].scaleb(-UNITS[said["currency"]][said["unit"]])
    return said["unit"].format(f"{scaled.quantize(Decimal(1).scaleb(-said['places']), ROUND_HALF_UP):,f}")


def verdicts(true, figure=None, **changes):
    said = true | changes
    account, year = ACCOUNTS[said["account"]], said["year"]
    text = said["sentence"].format(
        company=said["company"].name,
        period=said["period"].format(y=year, yy=year % 100, q=said["quarter"]),
        ko=account.ko,
        en=account.en.lower(),
        figure=said["minus"] * said["negative"] + (figure or number(said)),
    )
    last_month = 3 * (true["quarter"] or 4)
    period = Period(
        "quarter" if true["quarter"] else "year",
        true["year"],
        dt.date(true["year"], last_month, 30),
        dt.date(true["year"], last_month - 2 if true["quarter"] else 1, 1),
        true["quarter"],
    )
    value = -true["value"] if true["negative"] else true["value"]
    fact = Fact(
        true["company"], true["account"], "", value, period, currency=true["currency"], scope="consolidated"
    )
    found = check(text, Conversation([Ref("v1", "value", "", "EngineCall", "c1", fact=fact)]), NAMES)
    return [figure.verdict for figure in found.figures if figure.verdict != "exempt"], text


def assert_fails(true, figure=None, **changes):
    found, text = verdicts(true, figure, **changes)
    assert found in (["contradicted"], ["unsupported"]), text


@given(statements())
def test_any_fact_in_any_notation_is_supported(true):
    found, text = verdicts(true)
    assert found == ["supported"], text


@given(statements(), st.data())
def test_a_changed_digit_is_not(true, data):
    written = number(true)
    at = data.draw(st.sampled_from([found.start() for found in re.finditer("[0-9]", written)]))
    # Not to 0: in 6조 5,700억 closing zeros are padding, and make a coarser figure that may be true.
    digit = data.draw(st.sampled_from([digit for digit in "123456789" if digit != written[at]]))
    assert_fails(true, written[:at] + digit + written[at + 1 :])


@given(statements(), st.data())
def test_a_changed_unit_or_currency_is_not(true, data):
    assume(true["unit"])
    digits = re.search("[0-9][0-9,.]*", number(true))[0]
    own = (true["currency"], UNITS[true["currency"]][true["unit"]])
    others = [
        unit for currency in UNITS for unit, power in UNITS[currency].items() if (currency, power) != own
    ]
    assert_fails(true, data.draw(st.sampled_from(others)).format(digits))


@given(statements(), st.integers(1, 3))
def test_a_changed_sign_company_period_or_account_is_not(true, by):
    assert_fails(true, negative=not true["negative"])
    assert_fails(true, company=COMPANIES[true["company"] == COMPANIES[0]])
    assert_fails(true, year=true["year"] + by)
    assert_fails(true, quarter=((true["quarter"] or 1) + by - 1) % 4 + 1, period=QUARTERS[by])
    assert_fails(true, account=FLOWS[(FLOWS.index(true["account"]) + by) % len(FLOWS)])


PIECES = (
    [
        "한빛전자",
        "Harbor Robotics",
        "'s",
        "은",
        "의",
        "로",
        "에서",
        "매출",
        "영업이익률",
        "net loss",
        "margin",
        "2024년",
        "3Q23",
        "FY24",
        "전년",
        "대비",
        "보다",
        "각각",
        "from",
        "to",
        "of",
        "vs",
        "and",
        "12.3",
        "0",
        "조",
        "억 원",
        "%",
        "%p",
        "배",
        "$",
        "B",
        "-",
        "△",
        "(",
        ")",
        "[v1]",
        "[",
        "]",
        ",",
        ".",
        ":",
        "~",
        "→",
        "증가",
        "fell",
        "넘었다",
        "not",
        "if",
        "두",
        "half",
        "３",
        "½",
        "٣",
        "&#51;",
        "**",
        "`",
        "<b>",
        "\n",
        "\n\n",
        "- ",
        "1. ",
        "# ",
        "> ",
        "감사의견 적정",
        "핵심감사사항은",
        "99999999999999999999999999",
        "6월 31일",
        "\r",
        "\x00",
        "\u200b",
    ]
    + [" "] * 25
    + ["|", "\n|---|---|\n"]
)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), min_size=8, max_size=8))
def test_any_text_is_read_and_no_numeral_in_it_goes_without_a_verdict(texts):
    for text in texts:
        figures = check(text, Conversation([]), NAMES).figures
        assert all(text[figure.start : figure.end] == figure.text and figure.reason for figure in figures)
        assert not [figure for figure in figures if figure.verdict == "supported"]
        covered = {at for figure in figures for at in range(figure.start, figure.end)}
        assert all(at in covered for at, letter in enumerate(text) if letter.isnumeric()), text
