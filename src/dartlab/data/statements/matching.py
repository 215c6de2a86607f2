"""Which lines of a filing could be which standard account, judged by id and label alone."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache

import msgspec

from dartlab.data.accounts import ACCOUNTS, Statement
from dartlab.data.statements.filing import Filing, Line
from dartlab.data.statements.labels import normalise_label, plain_label

# These labels appear once under net income and again under comprehensive income.
_SHARES_OF_PROFIT = ("net_income_parent", "net_income_nci")
# DART sends 0 for some headings and blanks. No company's real figure for these is exactly zero.
_NEVER_ZERO = frozenset(
    [
        "net_interest_income",
        "insurance_revenue",
        "operating_income",
        "pretax_income",
        "net_income",
        "net_income_parent",
        "comprehensive_income",
        "total_assets",
        "total_liabilities",
        "total_equity",
        "equity_parent",
        "operating_cash_flow",
    ]
)


class Basis(IntEnum):
    ID_AND_LABEL = 0
    ID = 1
    LABEL = 2
    LABEL_AGAINST_ID = 3
    UNPROVEN = 4  # taken only if an accounting identity confirms it


class Candidate(msgspec.Struct, frozen=True, order=True, gc=False):
    basis: Basis
    preference: int  # its place in the account's list of ids or labels
    value: Decimal
    label: str
    element: str


Candidates = dict[str, list[Candidate]]  # by account, best first


def _index(field: str) -> dict[str, dict[str, int]]:
    index: dict[str, dict[str, int]] = defaultdict(dict)
    for account in ACCOUNTS.values():
        for place, name in enumerate(getattr(account, field)):
            index[normalise_label(name) if field == "labels" else name].setdefault(account.id, place)
    return dict(index)


_BY_IFRS, _BY_US_GAAP, _BY_LABEL = _index("ifrs"), _index("us_gaap"), _index("labels")


@lru_cache(maxsize=65536)
def element_of(tag: str) -> str:
    """`ifrs-full_Revenue`, `ifrs_Revenue` and `us-gaap:Revenues` without their prefixes."""
    return tag.replace(":", "_").partition("_")[2]


def accounts_with_tag(tag: str) -> dict[str, int]:
    if tag.startswith("custom:"):
        return {}
    return (_BY_US_GAAP if tag.startswith("us-gaap") else _BY_IFRS).get(element_of(tag), {})


@lru_cache(maxsize=65536)
def _claims(statement: Statement | None, tag: str, label: str) -> tuple[tuple[str, Basis, int], ...]:
    if statement is None:  # the SEC's labels belong to the element, so they say nothing more
        return tuple((account, Basis.ID, place) for account, place in accounts_with_tag(tag).items())
    by_id, by_label = (
        {account: place for account, place in found.items() if ACCOUNTS[account].statement == statement}
        for found in (accounts_with_tag(tag), _BY_LABEL.get(normalise_label(label), {}))
    )
    if disbelieved := [
        each for each in by_id if not re.search(ACCOUNTS[each].pattern, normalise_label(label))
    ]:
        by_id = {account: place for account, place in by_id.items() if account not in disbelieved}
        tag = tag if by_id else ""
    agreed = by_id.keys() & by_label.keys()
    contradicted = not agreed and any(ACCOUNTS[account].distinct for account in by_label)
    claims = []
    for account, place in by_id.items():
        doubted = contradicted or (ACCOUNTS[account].distinct and bool(by_label))
        basis = Basis.ID_AND_LABEL if account in agreed else Basis.UNPROVEN if doubted else Basis.ID
        claims.append((account, basis, place))
    for account, place in by_label.items():
        if account in by_id:
            continue
        if account in _SHARES_OF_PROFIT or (tag and not agreed and not ACCOUNTS[account].distinct):
            claims.append((account, Basis.UNPROVEN, place))
        else:
            claims.append((account, Basis.LABEL_AGAINST_ID if tag else Basis.LABEL, place))
    if statement == "IS" and not by_id and not by_label and "지배" in label:
        claims.append((_SHARES_OF_PROFIT["비지배" in label], Basis.UNPROVEN, len(_BY_LABEL)))
    return tuple(claims)


def find_candidates(filing: Filing, lines: Sequence[Line]) -> list[Candidates]:
    """The candidates of each column."""
    columns: list[Candidates] = [{} for _ in filing.columns]
    korean = filing.market == "KR"
    payments_negative = filing.statement == "CF" and any(
        max(line.values.values()) < 0 for line in lines if "InterestPaid" in line.tag
    )
    for line in lines:
        for account, basis, place in _claims(filing.statement, line.tag, line.label):
            if not korean and line.unit != ACCOUNTS[account].unit:
                continue
            label, element = plain_label(line.label), element_of(line.tag)
            # XBRL fixes the sign of each element for SEC filers; DART leaves it to the filer.
            values = _signed(account, line, payments_negative) if korean else line.values
            for column, value in values.items():
                if value or not (korean and account in _NEVER_ZERO):
                    found = columns[column].setdefault(account, [])
                    insort(found, Candidate(basis, place, value, label, element))
    for candidates in columns:
        if not any(each.value for found in candidates.values() for each in found):
            candidates.clear()  # a column of zeros stands for a period that the filer had nothing for
    return columns


def _signed(account: str, line: Line, payments_negative: bool) -> dict[int, Decimal]:
    sign = ACCOUNTS[account].sign
    if sign == "as_filed" or (sign == "net_payment" and not payments_negative):
        return line.values
    if sign == "outflow" or max(line.values.values()) <= 0:
        return {column: abs(value) for column, value in line.values.items()}
    return line.values
