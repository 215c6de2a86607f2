"""Turns a model's formula over refs into a fact.

A constant is allowed only where arithmetic needs one (100 for a percentage, the n of a mean or a root), and
the unit follows from the inputs. Otherwise `v1 * 1.104` would pass a typed number off as evidence.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, DecimalException

from dartlab.base.errors import UsageError
from dartlab.data.accounts import ACCOUNTS, Account
from dartlab.data.model import Fact, Unit
from dartlab.engines.catalogue import MEASURES, Measure
from dartlab.tools.disguised_numbers import COMPUTED, refuse_disguised_numbers

_MAX_FORMULA = 500
_RULES = (
    "Use value refs with + - * /, abs(), `* 100` for a percentage, `- 1` or `1 -` on a ratio, `* 365` for "
    "days, `/ n` for the mean of n terms and `** (1 / n)` on a ratio. No other number may be typed."
)
_FIGURE = re.compile(r"[$₩]\s*\d|\d\s*(?:[조억만원배%]|(?:[xbm]|[bm]illion|trillion)\b)", re.IGNORECASE)
_QUOTIENTS: dict[tuple[Unit, Unit], Unit] = {
    ("amount", "shares"): "per_share",
    ("amount", "per_share"): "shares",
}


@dataclass(frozen=True)
class _Quantity:
    value: Decimal
    unit: Unit
    terms: int = 1  # how many values were added to make it


def derive(label: str, formula: str, fact_of: Callable[[str], Fact]) -> Fact:
    if len(formula) > _MAX_FORMULA or not 0 < len(label.strip()) <= 80:
        raise UsageError(
            f"derive takes a label of up to 80 characters and a formula of up to {_MAX_FORMULA}."
        )
    if _FIGURE.search(label):
        raise UsageError("A label names what was computed, and cannot hold a figure.")
    try:
        tree = ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise UsageError(f"{formula!r} is not a formula. {_RULES}") from None
    if isinstance(tree, ast.Name):
        raise UsageError(f"{tree.id} computes nothing. Cite the ref itself.")
    written = ast.unparse(tree)
    facts = {ref_id: fact_of(ref_id) for ref_id in dict.fromkeys(re.findall(r"\bv\d+\b", written))}
    try:
        result = _evaluate(tree, facts)
    except DecimalException:
        raise UsageError(f"{written} has no value: it divides by zero or takes the root of a loss.") from None
    inputs = tuple(facts.values())
    _refuse_mixed_bases(inputs)
    companies = {fact.company for fact in inputs}
    if len(companies) == 1:
        _refuse_borrowed_name(label, result.unit)
    positions = {ref_id: f"{{{position}}}" for position, ref_id in enumerate(facts)}
    in_money = result.unit in ("amount", "per_share")
    fact = Fact(
        company=inputs[0].company if len(companies) == 1 else None,
        account=COMPUTED + label.strip(),
        label=label.strip(),
        value=result.value,
        period=max((fact.period for fact in inputs), key=lambda period: period.end),
        unit=result.unit,
        currency=next((fact.currency for fact in inputs if fact.currency), None) if in_money else None,
        scope=next((fact.scope for fact in inputs if fact.scope), None),
        nature="estimate" if any(fact.nature in ("assumed", "estimate") for fact in inputs) else "derived",
        formula=re.sub(r"\bv\d+\b", lambda found: positions[found[0]], written),
        inputs=inputs,
        warnings=tuple(dict.fromkeys(warning for fact in inputs for warning in fact.warnings)),
    )
    refuse_disguised_numbers(fact)
    return fact


def _evaluate(node: ast.expr, facts: dict[str, Fact]) -> _Quantity:
    match node:
        case ast.Name(id=ref_id) if ref_id in facts:
            return _Quantity(facts[ref_id].value, facts[ref_id].unit)
        case ast.Call(func=ast.Name(id="abs"), args=[inner], keywords=[]):
            quantity = _evaluate(inner, facts)
            return _Quantity(abs(quantity.value), quantity.unit)
        case ast.BinOp(base, ast.Pow(), ast.BinOp(ast.Constant(1), ast.Div(), ast.Constant(int(years)))):
            ratio = _evaluate(base, facts)
            if ratio.unit == "times" and years == _years_spanned(facts):
                return _Quantity(ratio.value ** (1 / Decimal(years)), "times")
            raise UsageError(f"In ** (1 / n), n must be the {_years_spanned(facts)} years between the refs.")
        case ast.BinOp(left, operator, ast.Constant(int() | float() as number)):
            if scaled := _with_constant(_evaluate(left, facts), operator, number):
                return scaled
        case ast.BinOp(ast.Constant(int() | float() as number), ast.Mult() | ast.Sub() as operator, right):
            if scaled := _with_constant(_evaluate(right, facts), operator, number):
                return _Quantity(-scaled.value, scaled.unit) if isinstance(operator, ast.Sub) else scaled
        case ast.BinOp(left, operator, right):
            first, second = _evaluate(left, facts), _evaluate(right, facts)
            if combined := _combined(first, operator, second):
                return combined
            raise UsageError(
                f"{ast.unparse(node)} joins {first.unit} with {second.unit}, which has no meaning."
            )
    raise UsageError(f"{ast.unparse(node)} is not allowed. {_RULES}")


def _years_spanned(facts: dict[str, Fact]) -> int:
    years = [fact.period.year for fact in facts.values()]
    return max(years) - min(years)


def _with_constant(quantity: _Quantity, operator: ast.operator, number: float) -> _Quantity | None:
    match quantity.unit, operator, number:
        case "times", ast.Mult(), 100:
            return _Quantity(quantity.value * 100, "percent")
        case "times", ast.Mult(), 365:
            return _Quantity(quantity.value * 365, "days")
        case "percent", ast.Div(), 100:
            return _Quantity(quantity.value / 100, "times")
        case "times", ast.Sub(), 1:
            return _Quantity(quantity.value - 1, "times")
        case _, ast.Div(), _ if number == quantity.terms:
            return _Quantity(quantity.value / quantity.terms, quantity.unit)
    return None


def _combined(first: _Quantity, operator: ast.operator, second: _Quantity) -> _Quantity | None:
    units = first.unit, second.unit
    match operator:
        case ast.Add() if first.unit == second.unit:
            return _Quantity(first.value + second.value, first.unit, first.terms + second.terms)
        case ast.Sub() if first.unit == second.unit:
            return _Quantity(first.value - second.value, "points" if first.unit == "percent" else first.unit)
        case ast.Div() if first.unit == second.unit:
            return _Quantity(first.value / second.value, "times")
        case ast.Div() if units in _QUOTIENTS:
            return _Quantity(first.value / second.value, _QUOTIENTS[units])
        case ast.Mult() if set(units) == {"per_share", "shares"}:
            return _Quantity(first.value * second.value, "amount")
        case ast.Mult() if "times" in units:
            return _Quantity(
                first.value * second.value, first.unit if second.unit == "times" else second.unit
            )
    return None


def _refuse_mixed_bases(inputs: tuple[Fact, ...]) -> None:
    currencies = {fact.currency for fact in inputs if fact.currency and fact.unit in ("amount", "per_share")}
    for bases in (currencies, {str(fact.scope) for fact in inputs if fact.scope}):
        if len(bases) > 1:
            raise UsageError(f"One formula cannot mix {' and '.join(sorted(bases))} figures.")


def _refuse_borrowed_name(label: str, unit: Unit) -> None:
    """A sum labelled "매출액" would be read as the filed revenue."""
    wanted = label.casefold().replace(" ", "")
    named: list[Account | Measure] = [*ACCOUNTS.values(), *MEASURES.values()]
    for known in named:
        names = {name.casefold().replace(" ", "") for name in (known.id, known.ko, known.en, *known.synonyms)}
        if wanted in names or (known.unit == unit and wanted.endswith(tuple(names))):
            raise UsageError(
                f"The label {label!r} would be read as {known.ko} ({known.en}), which the engines give. Use "
                "theirs, or end the label with what you did to it, as in '매출액 합계' or 'revenue average'."
            )
