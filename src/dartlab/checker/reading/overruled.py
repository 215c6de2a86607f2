"""A period or scope before an account that a later one overruled: "2023 revenue was $5B in 2024"."""

from itertools import takewhile

from dartlab.checker.reading.claims import Subject
from dartlab.checker.reading.lexicon import Metric, is_a_balance
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import SCOPES, ends_clause, has_any, words
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Scope

_LABELS = SCOPES | {"period"}
_BEFORE_AN_ACCOUNT = words("company plain glue")
_BEFORE_A_FIGURE = _LABELS | words("plain glue at of open close colon")


def overruled(tokens: list[Token], draft: Draft) -> Subject | None:
    """Its period and scope, where they differ from those that the figure was read with."""
    if draft.token.baseline or not 0 < draft.metric_at < draft.index or "metric" not in draft.named:
        return None
    if not (has_any(tokens[draft.metric_at : draft.tail], _LABELS) and _is_one_clause(tokens, draft)):
        return None
    read = draft.scene.subject()
    when: When | None = None
    scope: Scope | None = None
    for token in _labels(tokens[: draft.metric_at], read.when):
        if token.kind in SCOPES and token.kind != read.scope:
            scope = "separate" if token.kind == "separate" else "consolidated"
        elif token.kind == "period" and read.when and _may_be_another(token, read.when, read.metric):
            when = token.value
    return Subject(when=when, scope=scope) if when or scope else None


def _is_one_clause(tokens: list[Token], draft: Draft) -> bool:
    account, *between = tokens[draft.metric_at : draft.index]
    return account.particle in {"", "은", "는", "이", "가"} and all(
        token.kind in _BEFORE_A_FIGURE and not ends_clause(token) for token in between
    )


def _labels(lead: list[Token], read: When | None) -> list[Token]:
    """Those right before the account, or that open its sentence: "In 2023, Apple had"."""
    opens = (
        len(lead) > 2
        and lead[0].text in {"In", "For"}
        and (lead[1].kind, lead[2].kind) == ("period", "comma")
    )
    if opens and all(token.kind in _BEFORE_AN_ACCOUNT for token in lead[3:]):
        # A later one may be when the figure was reported.
        lead = lead[:2] if read and lead[1].value.order[0] < read.order[0] else []
    return list(takewhile(_is_a_label, reversed(lead[-4:])))


def _is_a_label(token: Token) -> bool:
    return (
        token.kind in _LABELS and token.particle in {"", "의", "'s"} and not (token.baseline or token.passing)
    )


def _may_be_another(period: Token, read: When, metric: Metric | None) -> bool:
    """One period may hold the other, and "quarterly" names none."""
    label: When = period.value
    if not (label.year and read.order[0]) or label.since or read.since or period.text.isalpha():
        return False
    if label.part == "quarter" and read.part not in {"ytd", "ttm"} and (read.month or read.quarter):
        return (label.year, label.quarter) != (read.year, read.quarter)  # a date's quarter is not known yet
    # A fiscal year may hold days and quarters of the calendar year before.
    may_be_inside = not read.year and (is_a_balance(metric) or read.part not in {"", "year"})
    return label.year - read.order[0] not in ((0, 1) if may_be_inside else (0,))
