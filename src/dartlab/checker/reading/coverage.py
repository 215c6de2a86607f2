"""How many times a dividend is covered: "that is coverage of 5.5x", 이를 여섯 배 넘게 덮는다."""

from dartlab.checker.reading.lexicon import Metric, metric_of, ratio_of
from dartlab.checker.reading.tokens import Token

_COVERING = ("cover", "Cover", "커버", "충당", "덮")
_MEANS = ("free_cash_flow", "operating_cash_flow", "net_income")  # and what is left of them
_DIVIDENDS = metric_of("dividends_paid")


def tells_of_cover(tokens: list[Token]) -> bool:
    return any(token.text.startswith(_COVERING) for token in tokens)


def dividend_cover(here: list[Metric], earlier: list[Metric]) -> Metric | None:
    """By the means that its sentence names, or else by the text's free cash flow or its one other means."""
    covered = {each.accounts[0] for each in here if each not in _means(here)}
    if (covered or {each.accounts[0] for each in earlier} & {"dividends_paid"}) != {"dividends_paid"}:
        return None
    means = _means(here) or _means(earlier)
    left = [each for each in means if each.accounts[0] == _MEANS[0] or " - " in each.accounts[0]]
    source = left[-1:] or means
    return ratio_of(source[0], _DIVIDENDS) if len(source) == 1 else None


def _means(accounts: list[Metric]) -> list[Metric]:
    return list(dict.fromkeys(each for each in accounts if each.accounts[0].startswith(_MEANS)))
