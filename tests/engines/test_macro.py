import pytest
from pytest import approx

from dartlab.library.market import macro
from tests.support.worked import assumption, check_lineage, gap, number, row, store_series


@pytest.fixture
def rates():
    store_series("FEDFUNDS", {"2024-03-01": 5.25, "2025-03-01": 4.25})
    store_series("DGS2", {"2024-03-28": 4.6, "2025-03-28": 3.9, "2025-03-31": 3.8})
    store_series("DGS10", {"2024-03-28": 4.2, "2025-03-28": 4.3})
    # A month is missing, so twelve rows back is not a year back.
    months = {f"2024-{month:02}-01": 300 + month for month in range(1, 13) if month != 10}
    store_series("CPIAUCSL", months | {"2025-01-01": 312, "2025-02-01": 312, "2025-03-01": 312.09})
    store_series("DEXKOUS", {"2024-03-29": 1350, "2025-03-31": 1470})


def test_indicators_are_matched_by_date(rates):
    result = macro("us")
    assert number(result, "inflation") == approx(3)
    assert number(result, "real_rate") == approx(1.25)
    assert number(result, "yield_curve", period="2025-03-28") == approx(0.4)
    assert number(result, "policy_rate:change") == -1
    assert gap(result, "GDP growth", "cycle phase")
    check_lineage(result)


@pytest.mark.parametrize(
    ("before", "now", "phase"),
    [(2.5, 3, "expansion"), (4, 3, "slowdown"), (1.5, 1, "contraction"), (0, 1, "recovery")],
)
def test_the_phase_follows_the_stated_rule(before, now, phase):
    steady = {f"{year}-{month:02}-01": 2 for year in range(2014, 2025) for month in (1, 4, 7, 10)}
    store_series("kr_gdp_growth", steady | {"2024-07-01": before, "2024-10-01": now})
    levels = {day: 100 * 1.02 ** (int(day[:4]) - 2014) for day in steady}
    grown = {
        "2024-07-01": levels["2023-07-01"] * (1 + before / 100),
        "2024-10-01": levels["2023-10-01"] * (1 + now / 100),
    }
    store_series("GDPC1", levels | grown)
    for market in ("KR", "US"):
        result = macro(market)
        assert row(result, "Phase by the rule")[0] == phase
        assert float(row(result, "Ten-year mean")[0].value) == approx(2 + (now - 2) / 10, abs=0.001)
    assert (
        phase
        in assumption(
            macro("US", {"cyclePhase": "침체" if phase != "contraction" else "회복"}), "cyclePhase"
        ).extreme
    )


def test_scenarios_add_up_and_are_estimates(rates):
    result = macro("US", {"rateScenario": "hike", "liquidityScenario": 2.5, "fxScenario": -10})
    moved = {fact.account: float(fact.value) for fact in result.facts if fact.nature == "estimate"}
    assert moved == approx(
        {
            "policy_rate": 4.75,
            "short_rate": 4.3,
            "long_rate": 6.8,
            "yield_curve": 2.4,
            "real_rate": 1.75,
            "usd_krw": 1323,
        }
    )
    assert assumption(result, "liquidityScenario").extreme
    assert "convention" in assumption(result, "rateScenario").origin


def test_a_missing_key_is_named_and_is_not_called_no_data():
    result = macro("KR")
    assert (result.tables, result.assessmentStatus) == ((), "partial")
    assert gap(result, "Policy rate", "ECOS key")
