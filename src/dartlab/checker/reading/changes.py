"""Whether a figure is a level, a change, a rate or a share."""

import re

from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.claims import Context, Operation
from dartlab.checker.reading.cues import cue
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    METRICS,
    SCOPES,
    SKIPPABLE,
    at,
    beside,
    has,
    has_any,
    is_verb,
    particle_of,
    step,
)
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import awaits_its_verb, direction_of

_MOVES = DIRECTIONS | {"change", "against"}
_FRACTION = re.compile("절반|분의|half|third|quarter|fifth|tenth")
_BECOMING = ("됐", "되", "된")
_LINKING = SKIPPABLE | {"of", "plain", "colon", "at"}
_LINKING_OR_METRIC = _LINKING | METRICS
_AMOUNT_OF_CHANGE = (
    "",
    "게",
    "치게",
    "쯤",
    "밖에",
    "이",
    "가",
    "이나",
    "나",
    "만큼",
    "씩",
    "만",
    "을",
    "를",
    "의",
)
_MOVING_APART = DIRECTIONS | {"gap"}


def _reads_as_change(tokens: list[Token], draft: Draft) -> bool:
    """ "Fell by $5B", "a $5B increase", "1조 원 줄어", "+3.3% YoY": a level has "to" or 로 instead."""
    index, token = draft.index, draft.token
    position = step(tokens, index, -1)
    before, after = at(tokens, position), beside(tokens, index, 1)
    moved_by = before.kind == "by" and has_any(tokens[max(index - 14, 0) : index], _MOVES)
    if token.value.trend or before.kind in {"change", "gap"} or moved_by or before.value == "noun":
        return True
    if before.kind in DIRECTIONS and not before.korean:
        return at(tokens, index - 1).text not in {"above", "below", "past", "beyond"}
    if before.kind == "than" and after.kind == "comma" and not token.particle:
        return True  # 전년보다 2,552억 원, 비율로는 14% 늘었다
    if before.text == "or" and _restates_a_change(tokens, position):
        return True
    noun = beside(tokens, position + 1, -1, _LINKING if before.kind == "of" else _LINKING_OR_METRIC)
    if (
        noun.kind in {"change", "gap"}
        or noun.value == "noun"
        or (before.kind == "of" and noun.kind in DIRECTIONS)
    ):
        said_apart = noun.korean and is_verb(before) and before is not noun  # 물류비 상승분 반영되며 3조 원
        return noun.particle != "인" and not said_apart and (before.kind != "at" or noun.kind != "change")
    if token.value.sign:
        compared = any(other.kind == "than" or is_comparison(other.text) for other in (before, after))
        bracketed = before.kind == "open" and beside(tokens, position, -1).kind == "number"
        if compared or (bracketed and token.value.sign > 0):
            return True
    if after.korean or token.particle or (token.korean and after.kind == "open"):
        following = index + 1
        while (word := at(tokens, following)).kind in SKIPPABLE or word.depth > token.depth:
            following += 1
        particle = particle_of(tokens, index)
        moves = word.kind in {"up", "down"} if particle in {"을", "를"} else word.kind in _MOVING_APART
        if token.text.endswith("자릿수") and particle == "로":
            return word.kind in {"up", "down"}
        if word.text == "회복" and token.value.kind == "percent" and not particle:
            return bool(draft.scene.metric and draft.scene.metric.unit != "percent")  # a margin is regained
        is_labelled = before.kind == "metric" and not before.particle and particle in {"이", "가"}
        moves = moves and not (is_labelled and word.kind in {"higher", "lower"})  # 판관비 4조 원이 더 컸다
        return particle in _AMOUNT_OF_CHANGE and moves and not token.baseline
    if after.kind == "against" and after.value and after.text.lower().endswith(("than", "above", "below")):
        return before.kind not in {"of", "to"}
    after = beside(tokens, index + is_comparison(after.text), 1)
    return (
        after.kind in DIRECTIONS | {"change", "gap"}
        and before.kind not in {"to", "from"}
        and not (
            before.kind == "of"
            and noun.kind in METRICS
            and (_is_a_predicate(after) or beside(tokens, index + 1, 1).kind == "to")
        )
        and beside(tokens, step(tokens, index, 1), 1).kind
        not in ("number", "from") + (("against",) if after.kind in {"up", "down"} else ())
    )


def _is_a_predicate(word: Token) -> bool:
    """ "Sales of $5B rose" gives the level, where "a $5B rise" gives the change."""
    return word.kind in {"higher", "lower"} or word.text.endswith(("ed", "rose", "fell", "grew"))


def _is_a_titled_change(tokens: list[Token], draft: Draft, context: Context) -> bool:
    """ "- Revenue: 5%", under a title about growth."""
    metric, kind = draft.scene.metric, draft.token.value.kind
    if kind not in context.changes or metric is None or metric.unit not in {"amount", "per_share"}:
        return False
    shape = [token.kind for token in tokens if token.kind != "cite" and token.kind not in SCOPES]
    is_a_cell = context.in_table and kind == "percent" and not context.operation and shape == ["number"]
    return is_a_cell or (context.listing and shape == ["metric", "colon", "number"])


def operation_of(tokens: list[Token], draft: Draft, context: Context, baseline: Baseline | None) -> Operation:
    quantity = draft.token.value
    metric = draft.scene.metric
    inherited = context.operation if "metric" not in draft.named and draft.metric_at < 0 else ""
    changes = _reads_as_change(tokens, draft) or _is_a_titled_change(tokens, draft, context)
    if quantity.kind == "percent" and metric and metric.unit not in {"percent", "times"}:
        rate = cue(tokens, draft, ("change",))
        if (
            cue(tokens, draft, ("cagr",)).kind
            or (inherited == "cagr" and not rate.kind)
            or _compounds_too(tokens, draft.index)
        ):
            return "cagr"
        if at(tokens, draft.index - 2).text in {"ratio", "proportion"} and tokens[draft.index - 1].text in {
            "was",
            "is",
        }:
            return "level"
        near = baseline is not None and abs(baseline.end - draft.index) < 10
        is_a_rate = baseline and not baseline.subject.metric and rate.korean
        if baseline and near and not is_a_rate and _is_share(tokens, draft, baseline, changes):
            return "share"
        if _is_a_fraction_reached(tokens, draft):
            return "share"
        implied = quantity.sign or inherited in {"change", "gap"} or rate.kind
        lead = tokens[max(draft.index - 6, 0) : draft.index]
        endings = {each.particle[:1] for each in lead if each.value == "noun"}
        implied = implied or endings & {"", "율", "률"}  # 감소 폭은 38%, 증가율은 5%
        implied = implied or _leads_to_a_level(tokens, draft.index)
        if inherited == "share":
            return "share"
        if changes or implied or near:
            return "change"
        is_reached = draft.token.particle.endswith("로")
        return "change" if not is_reached and direction_of(tokens, draft, "change").kind else "level"
    if quantity.kind == "percent" and not changes and _is_a_fraction_of_another(tokens, draft, baseline):
        return "share"  # a margin of "less than half the prior year's" is not one under 50%
    if quantity.kind == "points":
        return "level" if metric and metric.unit == "points" and not changes and not inherited else "change"
    if quantity.kind == "times" and metric and metric.unit not in {"percent", "times"}:
        return "change"
    if quantity.kind == "times" and draft.token.text[0].isalpha():
        return "change"
    if (
        context.in_table
        and at(tokens, draft.index + 1).kind == "open"
        and at(tokens, draft.index + 2).kind == "number"
    ):
        inherited = (
            inherited if quantity.sign or quantity.trend else ""
        )  # under "매출 (YoY)" only the figure in brackets is a change
    in_header = inherited in {"change", "gap"} and (context.in_table or quantity.kind == "percent")
    return "change" if changes or in_header else "level"


def _is_a_fraction_of_another(tokens: list[Token], draft: Draft, baseline: Baseline | None) -> bool:
    if not _FRACTION.search(draft.token.text):
        return False
    before = at(tokens, draft.index - 1)
    if baseline is None or baseline.subject.metric not in (None, draft.scene.metric):
        return before.text == "그"
    return baseline.start == draft.index + 1 or (baseline.end == draft.index and before.particle == "의")


def _is_a_fraction_reached(tokens: list[Token], draft: Draft) -> bool:
    """3분의 1로 줄었다, 절반 아래로 내려왔다."""
    is_reached = at(tokens, draft.index + 1).text == "토막" or at(tokens, draft.index + 2).text in _BECOMING
    is_a_fraction = "분의" in draft.token.text or draft.token.text == "절반"
    return (
        is_a_fraction
        and (particle_of(tokens, draft.index).endswith("로") or is_reached)
        and not draft.token.value.trend
    )


def _restates_a_change(tokens: list[Token], index: int) -> bool:
    """ "Rose 2%, or $8B"."""
    same = step(tokens, index, -1, ("comma", "cite"))
    link = beside(tokens, same, -1, _LINKING)
    return at(tokens, same).kind == "number" and link.kind in {"by", "up", "down", "change", "gap"}


def _compounds_too(tokens: list[Token], index: int) -> bool:
    """ "Compounded revenue at 17% and net income at 27%"."""
    lead = tokens[max(index - 9, 0) : index]
    return has(lead, "cagr") and [token.kind for token in lead[-4:]] == ["number", "and", "metric", "at"]


def _leads_to_a_level(tokens: list[Token], index: int) -> bool:
    """ "Sales rose 3% to $9B and profit 5% to $2B"."""
    if awaits_its_verb(tokens, index):
        return True
    level = beside(tokens, index, 1, ("to", "glue", "comma"))
    return (
        beside(tokens, index, 1, ("comma",)).kind == "to" and level.kind == "number" and level.value.is_amount
    )


def _is_share(tokens: list[Token], draft: Draft, baseline: Baseline, changes: bool) -> bool:
    if at(tokens, baseline.start - 1).text == "÷":
        return not changes
    if not draft.token.korean and beside(tokens, draft.index, 1, METRICS).kind == "change":
        return False  # "42% sales growth"
    if baseline.start > draft.index:
        is_of = beside(tokens, draft.index, 1).kind == "of" or (
            draft.token.text == "half" and baseline.start == draft.index + 1
        )
        return is_of and not changes
    owned = any(
        token.particle == "의" or token.text in {"중", "가운데"}
        for token in tokens[baseline.end - 1 : draft.index]
    )
    other = baseline.subject.metric is not None and baseline.subject.metric not in draft.scene.metrics
    return not changes and (owned or other or beside(tokens, draft.index, 1, ()).text == "수준")


def names_a_rate(tokens: list[Token]) -> bool:
    """After 매출 성장률은 둔화하고 있다, bare percentages are rates of growth."""
    named = [index for index, token in enumerate(tokens) if token.kind == "metric"]
    is_an_amount = len(named) == 1 and tokens[named[0]].value.unit == "amount"
    return is_an_amount and not tokens[named[0]].particle and at(tokens, named[0] + 1).kind == "change"
