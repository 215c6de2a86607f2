"""An owner, a basis or a length of time that is named beside a figure, and that its reading left out."""

from itertools import takewhile

from dartlab.checker.reading.claims import Subject
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at, ends_clause, has, words
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.accounts import ACCOUNTS

_BEFORE_AN_OWNER = words("comma plain glue of owners open")
_IN_A_PREDICATE = words("plain glue cite comma period separate part")
_OF_ITS_OWN = words("number comma stop")
_EACH_QUARTER = ("매 분기", "매분기", "분기마다")
_KINDS_OF_PERIOD = {"ttm": ("ttm",), "ytd": ("ytd", "year", ""), "some_quarter": ("quarter", "some_quarter")}


def may_go_unheeded(tokens: list[Token]) -> bool:
    for token in tokens:
        if token.kind == "period":
            if token.value.length or token.value.part in _KINDS_OF_PERIOD or token.text in _EACH_QUARTER:
                return True
        elif token.kind in {"owners", "separate"} or token.text == "분기마다":
            return True
    return False


def unheeded(tokens: list[Token], draft: Draft, subject: Subject, *, has_moved: bool) -> Token | None:
    if not (subject.metric and subject.when) or draft.token.depth or draft.token.baseline:
        return None
    account, rest = ACCOUNTS.get(subject.metric.accounts[0]), _rest_of_the_clause(tokens, draft)
    if account and account.id in {"net_income", "total_equity"} and (owner := _owner(tokens, draft)):
        return owner
    if subject.scope != "separate" and has(rest, "separate"):
        return next(token for token in rest if token.kind == "separate")
    is_a_flow = account and account.statement != "BS" and draft.token.value.is_amount
    if not is_a_flow or has_moved or "placed" in draft.named:
        return None
    return _other_length(tokens, draft, subject.when, rest)


def _owner(tokens: list[Token], draft: Draft) -> Token | None:
    """ "$13B, excluding minority interests"."""
    following = takewhile(lambda token: token.kind in _BEFORE_AN_OWNER, tokens[draft.tail : draft.tail + 8])
    is_the_last = not has(tokens[draft.index + 1 : draft.index + 17], "number")
    return next((token for token in following if token.kind == "owners" and is_the_last), None)


def _rest_of_the_clause(tokens: list[Token], draft: Draft) -> list[Token]:
    """What a Korean sentence says after its last figure, if it names nothing new."""
    rest = tokens[draft.tail : draft.tail + 6]
    is_plain = all(token.kind in _IN_A_PREDICATE and not token.baseline for token in rest)
    is_closed = any(map(ends_clause, tokens[draft.index : draft.tail + len(rest) - 1]))
    return rest if draft.token.korean and is_plain and not is_closed and len(rest) < 6 else []


def _other_length(tokens: list[Token], draft: Draft, when: When, rest: list[Token]) -> Token | None:
    """누적으로, "quarterly" and 3년간, of a figure that is read as one quarter's or one year's."""
    lead = range(draft.index - 1, max(draft.index - 10, -1), -1)
    clause = takewhile(lambda index: tokens[index].kind not in _OF_ITS_OWN, lead)
    for index in (*clause, *range(draft.tail, draft.tail + len(rest))):
        token = tokens[index]
        if token.text in _EACH_QUARTER and not when.quarter:
            return token
        if token.kind != "period" or token.baseline or token.passing or token.particle.startswith("까지만"):
            continue
        named: When = token.value
        is_beside = index == draft.metric_at - 1 or when.quarter == named.quarter
        if is_beside and when.part not in _KINDS_OF_PERIOD.get(named.part, (when.part,)):
            return token
        lasts = index < draft.index and not named.year and at(tokens, index + 1).text in {"간", "동안"}
        if lasts and named.length > (not when.quarter) and not when.is_a_total:
            return token
    return None
