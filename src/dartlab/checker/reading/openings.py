"""A text may open with its figure and say only then what it is: "About $3B. That is 2024 revenue"."""

from collections.abc import Iterable

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.neighbours import METRICS, beside, has, has_any
from dartlab.checker.reading.quantities import Units
from dartlab.checker.reading.tokens import Token


def look_ahead(context: Context, sentence: list[Token], following: list[Token]) -> None:
    """Give the context what the first figure lacks, where the words after it name just one."""
    first = next(index for index, token in enumerate(sentence) if token.kind == "number")
    lead = [token for token in sentence[:first] if not token.baseline]
    if not (context.companies or has(lead, "company")):
        companies = _named(sentence, "company") or _owners(sentence) or _named(following, "company")
        context.companies = companies[0].value if _are_one(companies) else ()
    if not (context.whens or any(token.kind == "period" and token.value.year for token in lead)):
        periods = _dated(sentence) or _dated(following)
        context.whens = (periods[-1].value,) if _are_one(periods) else ()
    if not (context.metrics or has_any(sentence, (*METRICS, "vague", "earned", "loss"))):
        accounts = _named(following, "metric")
        context.metrics = (accounts[0].value,) if accounts and len(sentence) < 8 else ()


def noted_units(sentences: Iterable[list[Token]]) -> Units | None:
    """A closing note such as "All in KRW bn", where the text names no other unit."""
    noted = [
        (token.value, tokens)
        for tokens in sentences
        if len(tokens) < 10
        for token in tokens
        if token.kind == "units" and token.value.scale > 1
    ]
    return noted[0][0] if len(noted) == 1 and not has(noted[0][1], "number") else None


def _named(tokens: list[Token], kind: str) -> list[Token]:
    return [token for token in tokens if token.kind == kind and not (token.passing or token.baseline)]


def _owners(tokens: list[Token]) -> list[Token]:
    """ "97% of S-Oil's revenue"."""
    return [
        token
        for index, token in enumerate(tokens)
        if token.kind == "company" and token.particle == "'s" and beside(tokens, index, -1).kind == "of"
    ]


def _dated(tokens: list[Token]) -> list[Token]:
    of_a_whole = [  # "44% of its 2024 revenue"
        token
        for index, token in enumerate(tokens)
        if token.kind == "period" and token.baseline and beside(tokens, index, 1).kind == "metric"
        if beside(tokens, index, -1, ("glue", "number")).kind == "of" or tokens[0].kind == "against"
    ]
    return [token for token in _named(tokens, "period") or of_a_whole if token.value.year]


def _are_one(tokens: list[Token]) -> bool:
    return len({token.value for token in tokens}) == 1
