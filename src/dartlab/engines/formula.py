"""Derived facts. A value is computed from its formula's text, so the two cannot drift apart."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Entity, Fact, Period, Source, Unit


class Gap(NotFoundError):
    """Something cannot be computed. The message says why, and holds no figures."""


def _present_value(flow: Decimal, growth: Decimal, rate: Decimal, terminal: Decimal, years: int) -> Decimal:
    step = (100 + growth) / (100 + rate)
    explicit = sum(step**year for year in range(1, years + 1))
    return flow * (explicit + step**years * (100 + terminal) / (rate - terminal))


def _implied_growth(
    value: Decimal, flow: Decimal, rate: Decimal, terminal: Decimal, years: Decimal
) -> Decimal:
    """The yearly growth of `flow` for `years`, then `terminal` for ever, that is worth `value` at `rate`."""
    low, high = Decimal(-95), Decimal(500)

    def worth(growth: Decimal) -> Decimal:
        return _present_value(flow, growth, rate, terminal, int(years))

    if not worth(low) < value < worth(high):
        raise Gap("no plausible growth rate gives the market's value")
    for _ in range(44):
        middle = (low + high) / 2
        low, high = (middle, high) if worth(middle) < value else (low, middle)
    return round(low, 8)


_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": Decimal.sqrt,
    "above": lambda first, second: Decimal(first > second),  # 1 or 0
    "implied_growth": _implied_growth,
}
_OPERATORS: Mapping[type[ast.operator], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_Compiled = Callable[[Sequence[Any]], Any]


@lru_cache(maxsize=1024)
def compile_formula(
    formula: str,
    number: Callable[[str], Any] = Decimal,
    instead: tuple[tuple[str, Callable[..., Any]], ...] = (),
) -> _Compiled:
    """A function of the inputs. With floats and some functions replaced, it works on Polars columns too."""
    functions = {**_FUNCTIONS, **dict(instead)}

    def build(node: ast.expr) -> _Compiled:
        match node:
            case ast.Name(id=name) if name.startswith("_"):
                return operator.itemgetter(int(name[1:]))
            case ast.Constant(value=int() | float() as literal):
                constant = number(repr(literal))
                return lambda _: constant
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                inner = build(operand)
                return lambda values: -inner(values)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                apply, first, second = _OPERATORS[type(op)], build(left), build(right)
                return lambda values: apply(first(values), second(values))
            case ast.Call(func=ast.Name(id=name), args=args) if name in functions:
                function, parts = functions[name], [build(argument) for argument in args]
                return lambda values: function(*(part(values) for part in parts))
        raise ValueError(f"Not arithmetic: {formula}")

    return build(ast.parse(re.sub(r"\{(\d+)\}", r"_\1", formula), mode="eval").body)


def evaluate(formula: str, values: Sequence[Decimal]) -> Decimal:
    try:
        result: Decimal = compile_formula(formula)(values)
    except ArithmeticError:
        raise Gap("it divides by zero or is otherwise undefined") from None
    return result


def derive(
    account: str,
    label: str,
    unit: Unit,
    formula: str,
    inputs: Sequence[Fact],
    *,
    period: Period | None = None,
    variant: str = "",
    warnings: Sequence[str] = (),
) -> Fact:
    """The fact that `formula` makes of `inputs`. It has the first input's period unless told."""
    currencies, companies, scopes, carried, guessed = set(), {}, set(), list(warnings), False
    for fact in inputs:
        if fact.currency:
            currencies.add(fact.currency)
        if fact.company:
            companies[fact.company.id] = fact.company
        if fact.scope:
            scopes.add(fact.scope)
        carried += fact.warnings
        guessed = guessed or fact.nature in ("assumed", "estimate")
    if len(currencies) > 1:
        raise Gap(f"its inputs are in different currencies ({', '.join(sorted(currencies))})")
    if len(scopes) > 1 and len(companies) == 1:
        raise Gap("it would mix consolidated and separate statements")
    return Fact(
        company=companies.popitem()[1] if len(companies) == 1 else None,
        account=account,
        label=label,
        value=evaluate(formula, [fact.value for fact in inputs]),
        period=period or inputs[0].period,
        unit=unit,
        currency=currencies.pop() if currencies and unit in ("amount", "per_share") else None,
        scope=scopes.pop() if len(scopes) == 1 else None,
        nature="estimate" if guessed else "derived",
        formula=formula,
        inputs=tuple(inputs),
        warnings=tuple(dict.fromkeys(carried)),
        variant=variant,
    )


def on_one_vintage(facts: Sequence[Fact]) -> list[Fact]:
    """Where a later filing restated some of a period's figures and omitted others, use one that has all."""
    aligned = list(facts)
    for end in {fact.period.end for fact in facts if fact.restated}:
        # A derived quarter's versions have inputs of their own, and the statements layer warns about those.
        group = {i: f for i, f in enumerate(facts) if f.period.end == end and f.vintages and not f.inputs}
        # A balance and a flow are re-presented by different filings, so only like is aligned with like.
        for is_balance in (True, False):
            like = {index: fact for index, fact in group.items() if (fact.period.start is None) == is_balance}
            if len({f.source for f in like.values()}) > 1 and any(f.restated for f in like.values()):
                for index, fact in zip(like, _from_one_filing(list(like.values())), strict=True):
                    aligned[index] = fact
    return aligned


def _from_one_filing(facts: list[Fact]) -> list[Fact]:
    # Filings after the one that a fact cites are out of reach: they would undo a first or as-of reading.
    newest = max((fact.source.date for fact in facts if fact.source and fact.source.date), default=None)
    by_filing = [{vintage.source.id: vintage for vintage in fact.vintages} for fact in facts]
    for filing, vintage in reversed(by_filing[0].items()):
        too_new = newest and vintage.source.date and vintage.source.date > newest
        if not too_new and all(filing in vintages for vintages in by_filing):
            return [
                fact
                if vintages[filing].value == fact.value
                else replace(fact, value=vintages[filing].value, source=vintages[filing].source)
                for fact, vintages in zip(facts, by_filing, strict=True)
            ]
    mixed = "The inputs come from different filings, and one of them was restated."
    return [replace(fact, warnings=(*fact.warnings, mixed)) if fact.restated else fact for fact in facts]


def tally(
    label: str,
    value: Decimal,
    period: Period,
    company: Entity | None = None,
    *,
    variant: str = "",
    source: Source | None = None,
    account: str = "tally",
) -> Fact:
    """A count or a sum over more rows than could be listed as inputs: a year of prices, a whole industry."""
    return Fact(
        company, account, label, value, period, "number", nature="observed", source=source, variant=variant
    )


def added(first: int, count: int) -> str:
    """`{2} + {3} + {4}`."""
    return " + ".join(f"{{{index}}}" for index in range(first, first + count))
