"""Answers about real filings, kept as templates so that no filed figure is in the repository.

    @ A=005930
    2024년 매출은 {growth(A.revenue(2024), A.revenue(2023)):.1}% ⟦늘었다¦줄었다⟧.

Each template gives a right answer and a wrong one. The arithmetic and the rounding here share no code with
the checker's. A header that ends in `gap` has a fault that the checker is known to miss.
"""

import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import NamedTuple

from dartlab.data import companies
from dartlab.data.statements.load import load_book

_FAULT = re.compile("⟦(.*?)¦(.*?)⟧", re.S)
_FIELD = re.compile(r"\{([^{}]+):([^{}:]+)\}")
_NUMBER_FORMAT = re.compile(r"([+-]?)(,?)\.(\d)(cut)?")
_FIRST, _LATEST = 0, -1
_GROUPS = {"조": 10**12, "억": 10**8, "만": 10**4}
_NAMES = {
    **_GROUPS,
    "T": 10**12,
    "B": 10**9,
    "M": 10**6,
    "abs": abs,
    "growth": lambda new, old: (new / old - 1) * 100,
    "pct": lambda part, whole: part / whole * 100,
    "cagr": lambda new, old, years: ((new / old) ** (Decimal(1) / years) - 1) * 100,
}


class Case(NamedTuple):
    right: str
    wrong: str
    is_a_gap: bool


class _Company:
    def __init__(self, code, vintage):
        self._book, self._vintage = load_book(companies.resolve(code)), vintage

    def __getattr__(self, account):
        def value(period, scope=None):
            fact = self._book.value(account, str(period), scope=scope)
            if fact.scope != (scope or "consolidated"):
                raise ValueError(f"there is no consolidated {account} for {period}")
            return fact.vintages[self._vintage].value if fact.vintages else fact.value

        return value


def _in_groups(value, upper, lower):
    lower_units = int((abs(value) / _GROUPS[lower]).quantize(1, ROUND_HALF_UP))
    groups = zip(divmod(lower_units, 10**4), (upper, lower), strict=True)
    return " ".join(f"{count:,}{name}" for count, name in groups if count)


def _written(value, form):
    """`.1` is the size to one decimal; `,` groups digits, `+` and `-` show signs, `cut` truncates."""
    if form in ("조억", "억만"):
        return _in_groups(value, *form)
    sign, comma, places, cut = _NUMBER_FORMAT.fullmatch(form).groups()
    rounded = Decimal(value).quantize(Decimal(10) ** -int(places), ROUND_DOWN if cut else ROUND_HALF_UP)
    return f"{rounded if sign else abs(rounded):{sign}{comma}f}"


def _filled(template, codes, vintage):
    names = _NAMES | {letter: _Company(code, vintage) for letter, code in codes.items()}
    return _FIELD.sub(lambda field: _written(eval(field[1], {"__builtins__": {}}, names), field[2]), template)


def case_of(template):
    header, body = template.strip().split("\n", 1)
    codes = dict(pair.split("=") for pair in header.split() if "=" in pair)
    right, wrong = (_filled(_FAULT.sub(side, body), codes, _LATEST) for side in (r"\1", r"\2"))
    if right != _filled(_FAULT.sub(r"\1", body), codes, _FIRST):
        raise ValueError("a figure was restated: use another period, or fewer digits")
    if right == wrong:
        raise ValueError("the wrong answer is the same as the right one")
    return Case(right, wrong, header.endswith(" gap"))


def templates_in(path):
    return path.read_text(encoding="utf-8").strip().split("\n====\n")
