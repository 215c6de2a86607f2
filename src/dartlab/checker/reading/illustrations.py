"""Amounts that are scaled down to be pictured: 100원을 팔아 12원, "$307M a day"."""

from decimal import Decimal

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.implied import KEEPING, REVENUE, accounts_before
from dartlab.checker.reading.lexicon import metric_of, ratio_of
from dartlab.checker.reading.mentions import MARGINS, Draft
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    NOTHING,
    beside,
    has,
    texts_of,
    words,
)
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.tokens import Token

DAILY = words("하루 일평균 매일") | {"a day", "per day"}
_DAYS = 365
_FILLERS = ("plain", "glue", "just")


def read_illustration(tokens: list[Token], context: Context) -> None:
    """After "for every $100 of sales", $12 is 12% of sales."""
    start = next(index for index, token in enumerate(tokens) if token.kind == "illustration")
    base: Quantity = tokens[start].value
    beside_it = (beside(tokens, start, -1), beside(tokens, start, 1, ("glue", "of", "at")))
    whole = next((token for token in beside_it if token.kind == "metric"), None)
    tokens[start].kind, tokens[start].value = "code", "the round sum of an illustration"
    of = whole.value if whole else REVENUE
    large = [
        index
        for index, token in enumerate(tokens)
        if token.kind == "number" and token.value.size >= 10 * base.size and token.value.is_amount
    ]
    first = max((index for index in large if index < start), default=-1)
    first = (
        next((index for index in range(first, start) if tokens[index].kind in {"comma", "stop"}), first)
        if first >= 0
        else 0
    )
    clause = tokens[first : min((index for index in large if index > start), default=len(tokens))]
    parts = [
        token
        for token in clause
        if token.kind == "number" and token.value.kind == "money" and token.value.size < 10 * base.size
    ]
    for token in parts:
        _as_percent_of(token.value, base.size)
    named = False
    anchor = beside(tokens, tokens.index(parts[0]), -1, BOUNDS) if parts else NOTHING
    is_one = len([each for each in parts if not each.baseline]) == 1
    for token in clause if parts else ():
        if token.kind == "metric" and token.value.accounts == of.accounts:
            token.kind, token.baseline = "plain", False
        elif token.kind in {"metric", "profit"}:
            part = token.value if token.kind == "metric" else context.profit or metric_of("net_income")
            token.kind, token.value, named = (
                "metric",
                ratio_of(part, of) if part.unit == "amount" else part,
                True,
            )
            if is_one and token.start > parts[0].start and not token.korean and anchor.kind in _FILLERS:
                anchor.kind, anchor.value, token.kind = "metric", token.value, "plain"
    if (
        parts
        and not named
        and of.accounts == REVENUE.accounts
        and any(token.text.startswith(KEEPING) for token in clause)
    ):
        earlier = [each for each in accounts_before(tokens, first) if each.accounts[0] in MARGINS]
        profit = earlier[-1] if earlier else context.profit
        if profit and anchor.kind in _FILLERS and not context.ratio:
            anchor.kind, anchor.value = "metric", ratio_of(profit, of)


def _as_percent_of(quantity: Quantity, base: Decimal) -> None:
    quantity.kind, quantity.currency = "percent", None
    quantity.size, quantity.step = quantity.size * 100 / base, quantity.step * 100 / base
    quantity.upper = quantity.upper and quantity.upper * 100 / base


def spread_over_days(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "That is $307M a day" gives the year's amount, in 365ths."""
    for draft in drafts:
        quantity, when = draft.token.value, draft.scene.subject().when
        near = (
            tokens[max(draft.index - 4, 0) : draft.index]
            if draft.token.korean
            else tokens[draft.index + 1 : draft.index + 2]
        )
        is_of_a_year = when and when.year and not (when.quarter or when.since or when.month)
        if (
            quantity.is_amount
            and is_of_a_year
            and not DAILY.isdisjoint(texts_of(near))
            and not has(near, "number")
        ):
            quantity.size, quantity.step = quantity.size * _DAYS, quantity.step * _DAYS
            quantity.upper = quantity.upper and quantity.upper * _DAYS
            for token in near:
                token.kind = "glue" if token.text in DAILY or token.text == "평균" else token.kind
