import datetime as dt
import math
import random
import statistics
from itertools import accumulate, pairwise

import pytest
from pytest import approx

from dartlab.base.errors import UsageError
from dartlab.engines.quant import dates_of
from tests.support.worked import (
    assumption,
    check_lineage,
    find,
    gap,
    number,
    row,
    store_closes,
    worked_company,
)


def returns(closes):
    return [after / before - 1 for before, after in pairwise(closes)]


@pytest.fixture
def walks():
    dice = random.Random(6)
    index = [round(x, 2) for x in accumulate(range(399), lambda x, _: x * dice.gauss(1, 0.01), initial=2500)]
    share = [
        round(x)
        for x in accumulate(returns(index), lambda x, r: x * dice.gauss(1 + 1.3 * r, 0.02), initial=50000)
    ]
    store_closes("KOSPI", index)
    store_closes("900010", share)
    return share, index


def test_against_the_standard_library(walks):
    share, index = (closes[-366:] for closes in walks)
    result = worked_company().quant()
    assert float(row(result, "One year")[0].value) == approx((share[-1] / share[0] - 1) * 100)
    assert number(result, "volatility") == approx(statistics.stdev(returns(share)) * math.sqrt(252) * 100)
    assert number(result, "beta") == approx(
        statistics.linear_regression(returns(index), returns(share)).slope
    )
    assert number(result, "correlation") == approx(statistics.correlation(returns(index), returns(share)))
    assert number(result, "excess_return") == approx((share[-1] / share[0] - index[-1] / index[0]) * 100)
    falls = (close / peak - 1 for close, peak in zip(share, accumulate(share, max), strict=True))
    assert number(result, "max_drawdown") == approx(min(falls) * 100)
    assert number(result, "moving_average", variant="200 trading days") == approx(
        statistics.mean(share[-200:])
    )
    assert number(result, "large_moves") == sum(abs(move) >= 0.05 for move in returns(share))
    assert gap(result, "three years", "do not cover")
    check_lineage(result)


def test_rsi_and_drawdown_by_hand():
    store_closes("900010", [100, 110, 104, 120, 90])
    result = worked_company().quant({"window": 2, "period": "max"})
    # Mean gains run 5, 10.5, 5.25 and mean losses 3, 1.5, 15.75.
    assert number(result, "rsi") == 25
    assert number(result, "max_drawdown") == -25
    assert number(result, "from_average") == approx((90 / 105 - 1) * 100)
    assert gap(result, "Volatility", "too few")


def test_every_override_changes_the_result(walks):
    company = worked_company()
    plain = company.quant()
    for overrides, account in (
        ({"window": 50}, "rsi"),
        ({"threshold": 2}, "large_moves"),
        ({"period": "6m"}, "volatility"),
        ({"benchmark": "900010"}, "beta"),
    ):
        result = company.quant(overrides)
        assert find(result, account).value != find(plain, account).value
        assert assumption(result, *overrides).origin == "override"
    assert number(result, "beta") == approx(1)


def test_a_period_before_the_prices_is_a_gap(walks):
    assert gap(worked_company().quant({"period": 2015}), "stored prices", "2024-02-26")


@pytest.mark.parametrize(
    ("written", "first", "last"),
    [
        ("1M", "2025-02-28", "2025-03-31"),
        ("3년", "2022-03-31", "2025-03-31"),
        ("2023", "2022-12-31", "2023-12-31"),
        ("2023-06-30..2023-01-02", "2023-01-02", "2023-06-30"),
    ],
)
def test_periods(written, first, last):
    assert tuple(map(str, dates_of(written, dt.date(2025, 3, 31)))) == (first, last)


def test_a_period_that_cannot_be_read():
    with pytest.raises(UsageError, match="ytd"):
        dates_of("lately", dt.date(2025, 3, 31))
