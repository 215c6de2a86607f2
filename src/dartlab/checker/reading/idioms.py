"""Turns of phrase that name an account without its name."""

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import metric_of
from dartlab.checker.reading.mentions import MARGINS
from dartlab.checker.reading.neighbours import at, step
from dartlab.checker.reading.tokens import Token


def name_kept_margin(tokens: list[Token], context: Context) -> None:
    """What a company "kept" of its revenue is its net margin, or the margin of the profit after "as"."""
    index = next((index for index, token in enumerate(tokens) if token.text in ("kept", "keeping")), None)
    if index is None:
        return
    number = step(tokens, index, 1)
    figure, whole = at(tokens, number), step(tokens, number + 1, 1, ("glue",))
    if figure.kind != "number" or figure.value.kind != "percent" or at(tokens, number + 1).kind != "of":
        return
    if at(tokens, whole).text in ("that", "it"):
        named = [token.value for token in tokens[:index] if token.kind == "metric"][-1:] or list(
            context.metrics
        )
    else:
        named = [tokens[whole].value] if at(tokens, whole).kind == "metric" else []
    end, account = whole + 1, "net_income"
    profit = at(tokens, end + 1)
    if at(tokens, end).text == "as" and profit.kind in ("metric", "profit"):
        end += 2
        if profit.kind == "metric":
            account = "" if profit.value.loss else profit.value.accounts[0]
    closes = at(tokens, end).kind in ("", "comma", "stop", "cite")
    if closes and account in MARGINS and [metric.accounts[0] for metric in named] == ["revenue"]:
        tokens[index].kind, tokens[index].value = "metric", metric_of(MARGINS[account])
        for token in tokens[number + 1 : end]:
            token.kind, token.baseline = "glue", False
