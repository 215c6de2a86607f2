"""A change whose base is named twice: 2분기 대비 7%(YoY), "rose 7% sequentially from Q3 2023"."""

from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.neighbours import DIRECTIONS, SCOPES, at, ends_clause, words
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When, place

_IN_A_CHANGE = words("glue cite open close colon up down by than against from")
_BEFORE_A_CHANGE = _IN_A_CHANGE | SCOPES | words("company period metric change")
_LONGEST_PHRASE = 12


def other_bases(tokens: list[Token], claim: Claim) -> list[Token]:
    """The words that name another period than the one that the change was read against."""
    when = claim.subjects[0].when if claim.subjects else None
    if not (claim.operation == "change" and when and when.year and claim.against and claim.against.when):
        return []
    index = next((each for each, token in enumerate(tokens) if token.value is claim.quantity), 0)
    if tokens[index].baseline:
        return []  # its own period is marked as a base too
    named = _bases_beside(tokens, index, -1) + _bases_beside(tokens, index, 1)
    base = claim.against.when
    return [each for each in named if _differ(each.value, base, when)] if len(named) > 1 else []


def _bases_beside(tokens: list[Token], index: int, by: int) -> list[Token]:
    """Those in the figure's phrase, or leading up to it. Between two figures, they may be the other's."""
    found, passable = [], _IN_A_CHANGE if by > 0 else _BEFORE_A_CHANGE
    for position in range(index + by, index + by * _LONGEST_PHRASE, by):
        token = at(tokens, position)
        if token.kind == "number" and (by > 0 or not token.value.is_amount):
            return []
        if token.kind == "period" and token.baseline:
            found.append(token)
        elif by > 0 and token.korean and token.kind in DIRECTIONS and at(tokens, position + 1).kind != "open":
            break  # 5% 늘어 2021년보다 많다
        elif token.kind == "comma" and by < 0 and _ends_an_opening(tokens, position):
            continue
        elif not (token.kind in passable or token.baseline) or ends_clause(token):
            break
    return found


def _ends_an_opening(tokens: list[Token], comma: int) -> bool:
    """ "Compared with Q2,"."""
    return tokens[0].kind == "against" and all(
        each.baseline or each.kind == "glue" for each in tokens[1:comma]
    )


def _differ(one: When, other: When, since: When) -> bool:
    if any(
        each.length or each.since or not (each.year or each.years_back or each.quarters_back)
        for each in (one, other)
    ):
        return False
    first, second = (each if each.year else place(each, since, 0, baseline=True) for each in (one, other))
    return first.year != second.year or len({first.quarter, second.quarter} - {None}) > 1
