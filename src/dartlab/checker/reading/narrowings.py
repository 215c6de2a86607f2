"""Words that say which of an account's forms is meant: the owners' share, diluted, on average equity, 누적.

They may stand in a figure's sentence, in a title above it, or in a note below.
"""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.mentions import form_of
from dartlab.checker.reading.neighbours import DIRECTIONS, has, has_any, words
from dartlab.checker.reading.tokens import Token

_FORMS: dict[str, dict[str, tuple[str, ...]]] = {
    "owners": {"net_income": ("net_income_parent",), "total_equity": ("equity_parent",)},
    "current": {"total_liabilities": ("current_liabilities",), "total_assets": ("current_assets",)},
    "basic": {"eps_basic": ("eps_basic",)},
    "diluted": {"eps_basic": ("eps_diluted",)},
    "closing": {
        "roe": ("roe", "net_income_parent / equity_parent"),
        "roa": ("roa",),
        "roe_parent": ("net_income_parent / equity_parent",),
    },
    "average": {"roe": ("roe_average", "roe_parent"), "roa": ("roa_average",)},
}
_OF_A_WHOLE = ("owners", "current")
_CLOSING = ("기말", "연말", "year-end", "closing", "ending", "period-end", "ye ")
_AVERAGE = ("평균", "average")
_OF_BOTH_ENDS = ("average of opening", "average of beginning", "기말 평균")
_BALANCES = ("자본", "자산", "지분", "equity", "assets", "balance", "잔액")
_CUMULATIVE = words("누적 누계 cumulative ytd year-to-date")
_NO_NOTE = DIRECTIONS | words("negation assume forecast and than against")
_LONGEST_TITLE = 10  # tokens
RETURNS = ("roe", "roa", "roe_parent")


def balances_named(tokens: list[Token]) -> frozenset[str]:
    """Whether a return is said to be on closing or on average balances. Not if both are named."""
    text = " ".join(token.text for token in tokens).lower()
    named = {
        form
        for form, marks in (("closing", _CLOSING), ("average", _AVERAGE))
        for mark in marks
        for rest in text.split(mark)[1:4]
        if any(balance in rest[:24] for balance in _BALANCES)
    }
    if any(phrase in text for phrase in _OF_BOTH_ENDS):
        return frozenset({"average"})
    return frozenset(named) if len(named) == 1 else frozenset()


def forms_named(tokens: list[Token]) -> frozenset[str]:
    """By a title or a note, which has no figure and sets no form against another."""
    if any(token.kind in _NO_NOTE or token.particle.endswith("면") for token in tokens):
        return frozenset()
    named = {"owners"} if has(tokens, "owners") and len(tokens) <= _LONGEST_TITLE else set()
    return balances_named(tokens) | named | {form_of(token) for token in tokens if token.kind == "diluted"}


def is_cumulative(text: str, tokens: list[Token]) -> bool:
    """A title over quarters that each count from the start of the year."""
    periods = [token.value for token in tokens if token.kind == "period"]
    says_so = any(when.part == "ytd" for when in periods) and any(
        word in text.lower() for word in _CUMULATIVE
    )
    return says_so and not any(when.quarter for when in periods) and not has_any(tokens, _NO_NOTE)


def narrow(claim: Claim, forms: frozenset[str]) -> None:
    claim.subjects = tuple(_narrowed(subject, forms) for subject in claim.subjects)
    claim.against = claim.against and _narrowed(claim.against, forms)


def _narrowed(subject: Subject, forms: frozenset[str]) -> Subject:
    metric, when = subject.metric, subject.when
    for form in forms - {"cumulative"}:
        is_open = (
            metric
            and (form in _OF_A_WHOLE or len(metric.accounts) > 1 or metric.accounts == ("roe_parent",))
            and subject.scope != "separate"
        )
        if metric and is_open and (accounts := _FORMS[form].get(metric.accounts[0])):
            metric = replace(metric, accounts=accounts)
    if "cumulative" in forms and when and when.part == "quarter":
        when = replace(when, part="ytd")
    return replace(subject, metric=metric, when=when)
