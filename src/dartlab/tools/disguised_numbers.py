"""Finds a number spelt with refs: `v1 / v1` is one, and `v1 + v1 + v1` is three times v1."""

import ast
import cmath
import random
import re

from dartlab.base.errors import UsageError
from dartlab.data.model import Fact
from dartlab.engines.formula import compile_formula

COMPUTED = "computed:"
_MOST_CHARACTERS = 2_000


def refuse_disguised_numbers(fact: Fact) -> None:
    """Earlier derived values are written out, so a number cannot be built up over several steps."""
    names: dict[Fact, str] = {}
    text = _written_out(fact, names)
    if len(text) > _MOST_CHARACTERS:
        raise UsageError("With the derived values that it uses, this formula is too long.")
    chance = random.Random(0)
    trials = [[chance.uniform(1, 2) for _ in names] for _ in range(2)]
    # Innermost first: a part that cancels out is found before anything divides by it.
    for node in reversed(list(ast.walk(ast.parse(text)))):
        if isinstance(node, ast.BinOp) and "_" in (part := ast.unparse(node)):
            addends = _addends(node)
            if len(set(addends)) < len(addends):
                raise UsageError("A value is added to itself, which multiplies it by a typed number.")
            if cmath.isclose(*map(compile_formula(part, float), trials), abs_tol=1e-12):
                raise UsageError("Part of the formula cancels out, which makes it a typed number.")


def _written_out(fact: Fact, names: dict[Fact, str]) -> str:
    if not fact.account.startswith(COMPUTED):
        return names.setdefault(fact, f"_{len(names)}")
    parts = [_written_out(each, names) for each in fact.inputs]
    return "(" + re.sub(r"\{(\d+)\}", lambda found: parts[int(found[1])], fact.formula) + ")"


def _addends(node: ast.expr) -> list[str]:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return [*_addends(left), *_addends(right)]
    return [ast.unparse(node)]
