"""The companies, accounts and periods that one figure is said of: one, each of several, or their total."""

from itertools import islice, pairwise, product

from msgspec.structs import replace

from dartlab.checker.reading.claims import Subject
from dartlab.checker.reading.lexicon import is_a_balance
from dartlab.checker.reading.lists import each_period
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import DIRECTIONS, NOTHING, has_any
from dartlab.checker.reading.runs import run_at
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_MOST_SUBJECTS = 24
_MOVES = DIRECTIONS | {"from", "to", "cagr", "change"}


def each_subject(tokens: list[Token], draft: Draft) -> tuple[Subject, ...]:
    scene = draft.scene
    if draft.token.value.bound and len(scene.whens) == 1 and (years := _streak_beside(tokens, draft)):
        scene = replace(scene, whens=tuple(scene.whens[0].earlier(years=back) for back in range(years)))
    if len(scene.companies) == len(scene.metrics) == len(scene.whens) == 1 and not scene.whens[0].since:
        return (scene.subject(),)
    whens: list[When] = []
    carried = len(scene.whens) > 1 and not draft.dated_here and not draft.token.value.bound
    for when in [max(scene.whens, key=lambda when: when.order)] if carried else scene.whens:
        if when.since and _is_summed(tokens, draft):
            # Growth over "the five years to 2025" is on 2020, but their total starts with 2021.
            when = replace(when, part="ytd", since=when.since.earlier(years=-bool(when.length)), length=0)
        throughout = when.since and (
            draft.token.value.bound or (_names_a_range(tokens) and not has_any(tokens, _MOVES))
        )
        whens += (
            [when] if when.is_a_total else each_period(when) if throughout else [replace(when, since=None)]
        )
    combinations = product(scene.companies or [None], scene.metrics or [None], tuple(whens) or [None])
    return tuple(Subject(*parts, scene.scope) for parts in islice(combinations, _MOST_SUBJECTS))


def _streak_beside(tokens: list[Token], draft: Draft) -> int:
    """3년 연속 300조 원을 넘었다, "above $3B for a second straight year"."""
    for index in range(draft.index - 2, draft.index + 6):
        if (run := run_at(tokens, index)) and (index <= draft.index or not tokens[index].korean):
            return run.years
    return 0


def _is_summed(tokens: list[Token], draft: Draft) -> bool:
    """One exact amount for several years is their total: "the $29B lost over 2022-23"."""
    quantity, when = draft.token.value, draft.scene.whens[-1]
    around = tokens[max(draft.index - 6, 0) : draft.tail + 2]
    moves = any(
        token.kind in _MOVES and not before.text.endswith(" up")
        for before, token in pairwise([NOTHING, *around])
    )
    moves = moves or is_a_balance(draft.scene.metric)
    is_dated = "period" in draft.named or (draft.dated_here and "metric" in draft.named)
    return is_dated and quantity.is_amount and not (quantity.bound or when.quarter or moves)


def _names_a_range(tokens: list[Token]) -> bool:
    return sum(token.kind == "number" for token in tokens) == 1 and any(
        token.kind == "period" and token.value.since and any(map(str.isdigit, token.text)) for token in tokens
    )
