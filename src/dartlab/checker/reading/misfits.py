"""Wording that gives a figure to something other than the company, period or account it is read with."""

from itertools import takewhile

from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    NOTHING,
    REACH,
    SKIPPABLE,
    at,
    beside,
    ends_clause,
    has,
    has_any,
    is_interval,
    is_verb,
    particle_of,
    says_any,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

_TAKEN_IN = words(
    "revenue gross_profit operating_income pretax_income net_income net_income_parent ebitda "
    "operating_cash_flow free_cash_flow retained_earnings total_assets total_equity"
)
_POINTING_BACK = words("이 그 이것 그것 그때 that this it")
_EXTREMES = words("peak trough best worst highest lowest")
_PEAKS = words("peak 정점 고점")
_FIRMS = words("회사 기업 종목 companies")
_SEVERAL = words("두 세 네 both two three four")
_LIKEWISE = ("마찬가지", "같았", "같다", "같습", "동일")
_BEFORE_A_BASE = SKIPPABLE | DIRECTIONS


def misfit(tokens: list[Token], draft: Draft, claim: Claim) -> str:
    """Why a level cannot be judged as it was read, if it cannot."""
    if not draft.token.baseline and (other := _named_afterwards(tokens, draft)):
        return f'it may be said of "{other}", which follows it'
    if draft.token.baseline or draft.metric_at < 0:
        return ""
    account = tokens[draft.metric_at]
    if (
        claim.sign > 0
        and account.kind == "metric"
        and account.value.loss
        and beside(tokens, draft.index, -1) is account
    ):
        return "it is called both a loss and a profit"
    if _is_a_portion(tokens, draft):
        return "it is a part of the account, or what was done with it"
    if not draft.dated_here and _is_of_no_one_period(tokens, draft.metric_at):
        return "the text does not say which period it is of"
    if not draft.dated_here and (period := _dated_afterwards(tokens, draft)):
        return f'it reads as another period than the "{period}" that follows it'
    if len(draft.scene.companies) == 1 and _is_of_several(tokens, draft):
        return "it is said of several companies, and the text does not say which"
    if not (claim.direction or claim.merit) and _is_repeated(tokens, draft):
        return "it is said of a second account as well"
    return ""


def _named_afterwards(tokens: list[Token], draft: Draft) -> str:
    """A company or year that the figure's clause ends with, where the figure only inherits its own."""
    following = tokens[draft.tail : draft.tail + 8]
    if "placed" in draft.named or draft.token.depth or not has_any(following, ("company", "period")):
        return ""
    rest = list(takewhile(lambda token: not _parts(token), following))
    if not rest or ends_clause(draft.token) or has(rest, "number"):
        return ""
    subject = draft.scene.subject()
    lead = {token.kind for token in tokens[max(draft.index - REACH, 0) : draft.tail] if not token.baseline}
    lead |= draft.trailing
    for position, token in enumerate(rest, draft.tail):
        has_its_own = at(tokens, position + 1).kind in {"open", "loss"} or token.particle.startswith(
            ("와", "과")
        )
        if token.kind in lead or token.baseline or token.passing or has_its_own:
            continue
        if token.kind == "company" and subject.company and subject.company not in token.value:
            return token.text
        if token.kind == "period" and subject.when and token.value.year not in (None, subject.when.year):
            return token.text
    return ""


def _parts(token: Token) -> bool:
    return token.kind in {"comma", "and", "aside", "open", "colon"} or ends_clause(token)


def _is_a_portion(tokens: list[Token], draft: Draft) -> bool:
    """순이익 중 3조 원, 순이익 3조 원을 배당했다."""
    if draft.token.value.kind != "money" or not draft.scene.metrics or "placed" in draft.named:
        return False
    before = step(tokens, draft.index, -1)
    if at(tokens, before).text in {"중", "가운데"} and before - 1 == draft.metric_at:
        return True
    if draft.token.particle not in {"을", "를"} or draft.scene.metrics[-1].accounts[0] not in _TAKEN_IN:
        return False
    verb = beside(tokens, draft.index, 1)
    return verb.kind == "vague" and (is_verb(verb) or verb.particle in {"에", "으로", "로"})


def _is_of_no_one_period(tokens: list[Token], metric_at: int) -> bool:
    """2022년 이후 매출, "peak revenue": neither is the figure of the period under discussion."""
    before = at(tokens, metric_at - 1)
    since = before.text in {"이후", "이래"} and at(tokens, metric_at - 2).kind == "period"
    return since or before.text.lower() in _EXTREMES


def _dated_afterwards(tokens: list[Token], draft: Draft) -> str:
    """ "$5B, for 2023". A report may give an earlier year's figure, but not a later one's."""
    position = step(tokens, draft.tail - 1, 1, ("comma", "glue", "cite", "at"))
    sourced = at(tokens, position).text == "according"
    position = step(tokens, position + 1, 1) if sourced else position
    period = at(tokens, position)
    when = draft.scene.subject().when if period.kind == "period" else None
    if period.baseline or not (when and when.year and period.value.year):
        return ""
    if sourced:
        return period.text if period.value.year < when.year else ""
    ends = position > draft.tail and not beside(tokens, position, 1).kind
    return period.text if ends and period.value.year != when.year else ""


def _is_of_several(tokens: list[Token], draft: Draft) -> bool:
    if "company" in draft.named or "placed" in draft.named:
        return False
    for position in range(draft.index - 1, max(draft.index - REACH, 0) - 1, -1):
        token = tokens[position]
        if token.kind == "company":
            return False
        if token.kind == "plain" and (
            token.text == "양사"
            or (token.text in _FIRMS and at(tokens, position - 1).text.lower() in _SEVERAL)
        ):
            return not has(tokens[:position], "company")
    return False


def _is_repeated(tokens: list[Token], draft: Draft) -> bool:
    """영업이익은 3조 원, 순이익도 마찬가지다."""
    return (
        at(tokens, len(tokens) - 2).kind == "metric"
        and draft.token.value.kind == "money"
        and tokens[-1].text.startswith(_LIKEWISE)
        and step(tokens, draft.tail - 1, 1, ("glue", "cite", "comma")) == len(tokens) - 2
    )


def spans_years(tokens: list[Token], draft: Draft) -> bool:
    """3년간 영업이익, "net income over three years": a sum or an average, and no one year's figure."""
    if draft.token.baseline or draft.metric_at < 0 or "period" in draft.named or "placed" in draft.named:
        return False
    sides = [beside(tokens, draft.metric_at, -1)]
    if not tokens[draft.metric_at].korean:
        sides += [beside(tokens, each, 1, ("at", "glue")) for each in (draft.metric_at, draft.index)]
    for side in sides:
        is_a_length = side.kind == "period" and side.value.length > 1 and not side.value.year
        if is_a_length and not (side.text.endswith("year") or is_interval(tokens, side)):
            return not says_any(tokens, ("became", "turned into"))  # or the years are those that it took
    return False


def _word_for_the_base(tokens: list[Token], draft: Draft) -> Token:
    position = step(tokens, draft.index, -1)
    if at(tokens, position).kind == "than":
        return at(tokens, position - 1)
    position = step(tokens, draft.index, 1, _BEFORE_A_BASE)
    return beside(tokens, position, 1) if at(tokens, position).kind in {"against", "from"} else NOTHING


def is_against_the_peak(tokens: list[Token], draft: Draft) -> bool:
    return _word_for_the_base(tokens, draft).text in _PEAKS


def unknown_base(tokens: list[Token], draft: Draft) -> str:
    """종전 최고치보다 16% 많다, "9% above its previous best": not on the year before."""
    base = _word_for_the_base(tokens, draft)
    is_unread = base.kind in {"word", "plain", "passing"} and base.text not in _POINTING_BACK | _PEAKS
    return f'it is measured against "{base.text}", which is no known period' if is_unread else ""


def unknown_move(tokens: list[Token], draft: Draft, operation: str) -> str:
    """A verb that we do not know, where only a rise or a fall can stand: 9% 깎였다, "tanked 9%"."""
    if at(tokens, draft.index + 1).korean:
        verb = beside(tokens, draft.index, 1)
        moves = not particle_of(tokens, draft.index) and is_verb(verb)
    else:
        link = step(tokens, draft.index, -1, ("glue", "by"))
        is_reached = operation == "level" and at(tokens, link).text == "to"
        verb = at(tokens, link - is_reached)
        moves = (operation == "change" or is_reached) and verb.text.endswith("ed")
    return f'"{verb.text}" may be a rise or a fall' if moves and verb.kind == "word" else ""
