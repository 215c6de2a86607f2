"""What is said of a stated figure's past: a record, a first time, a streak, a turn, or no change."""

from collections.abc import Iterator
from itertools import takewhile

from dartlab.checker.reading.claims import Claim, History
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.movements import PROFITS
from dartlab.checker.reading.neighbours import (
    METRICS,
    at,
    beside,
    ends_clause,
    has,
    has_any,
    is_hedged,
    words,
)
from dartlab.checker.reading.runs import run_at
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way

_STEADY = words("flat unchanged steady stable stagnated stagnant stayed remained changed")
_AS_LAST_YEAR = words("비슷 보합 같 마찬가지 동일")
_STUCK = words("제자리 정체 횡보")
_MILESTONES = words("record 사상 역대 first straight consecutive 연속 swung flipped") | {"사상 처음"}
TELLING = _MILESTONES | _STEADY | _AS_LAST_YEAR | _STUCK | {"same"}
_HIGHEST = words("최대 최고 최대치 최고치") | {"최대 실적"}
_SHORT_OF_IT = words("near than against over under passing period number")
_MOST_BETWEEN = 10  # tokens


def histories(tokens: list[Token], drafts: list[Draft], claims: list[Claim]) -> Iterator[Claim]:
    if is_hedged(tokens):
        return
    stated = [
        (draft, claim)
        for draft, claim in zip(drafts, claims, strict=True)
        if claim.operation == "level" and len(claim.subjects) == 1 and not draft.token.baseline
        if draft.token.value.is_amount
    ]
    for index, token in enumerate(tokens):
        if token.text not in TELLING or token.baseline:
            continue
        said = _in_korean(tokens, index) if token.korean else _in_english(tokens, index)
        if said is None:
            continue
        history, streak, direction = said
        near = [claim for draft, claim in stated if _go_together(tokens, index, draft, history)]
        ends_later = history == "streak" and token.korean and stated[-1:] and stated[-1][0].index > index
        if len({claim.subjects for claim in near}) == 1 and not ends_later:
            figure = near[-1]
            yield Claim(
                token.start,
                token.end,
                subjects=figure.subjects,
                between=(figure, figure),
                history=history,
                streak=streak,
                direction=direction,
            )


def _in_korean(tokens: list[Token], index: int) -> tuple[History, int, int] | None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.text == "사상 처음":
        return ("first", 0, 0) if before.text != "분기" else None
    if token.text in {"사상", "역대"} and after.text in _HIGHEST:
        rest = takewhile(lambda each: each.kind not in {"comma", "stop"}, tokens[index + 2 : index + 5])
        is_of_another = after.particle.endswith(("던", "에", "보다")) or any(
            each.kind in _SHORT_OF_IT or each.kind in METRICS for each in rest
        )
        return None if is_of_another else ("record", 0, 0)
    if (run := run_at(tokens, index)) and run.years and after.kind in {"up", "down"}:
        return "streak", run.years, way(after)
    is_on_last_year = before.kind == "period" and before.baseline and before.value.years_back == 1
    is_stuck = token.text in _STUCK and before.kind == "number" and before.particle.endswith(("로", "에서"))
    return ("steady", 0, 0) if is_stuck or (token.text in _AS_LAST_YEAR and is_on_last_year) else None


def _in_english(tokens: list[Token], index: int) -> tuple[History, int, int] | None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.text == "record":
        is_an_adjective = before.text not in {"to", "will", "previous", "prior", "near"}
        return ("record", 0, 0) if is_an_adjective and after.kind in {"metric", "number"} else None
    if token.text == "first":
        rest = tokens[index + 2 : index + 5]
        is_limited = any(
            each.text == "since" or (each.kind == "period" and each.value.length) for each in rest
        )
        passes = after.text.endswith("ed") and at(tokens, index + 2).kind == "number"  # "first topped"
        return ("first", 0, 0) if passes or (after.text == "time" and not is_limited) else None
    if run := run_at(tokens, index):
        moves = [each for each in tokens if each.kind in {"up", "down"}]
        return ("streak", run.years, way(moves[0])) if len(moves) == 1 and run.years else None
    if token.text in {"swung", "flipped"}:
        return ("turn", 0, 0) if after.kind == "to" else None
    if token.text == "same":
        base = beside(tokens, index + 1, 1, ("glue", "at"))
        is_of_last_year = after.text == "as" and base.kind == "period" and base.looks_back
        return ("steady", 0, 0) if is_of_last_year else None
    return ("steady", 0, 0) if token.text in _STEADY and after.text == "at" else None


def _go_together(tokens: list[Token], index: int, draft: Draft, history: History) -> bool:
    """Whether the word and the figure are in one clause, with no other subject between them."""
    first, last = sorted((index, draft.index))
    between = tokens[first + 1 : last]
    if len(between) > _MOST_BETWEEN or any(map(ends_clause, tokens[first:last])):
        return False
    if history == "first":
        return draft.token.value.bound in {"over", "just_over"} and not has(between, "number")
    if tokens[index].korean:
        others = any(
            each.kind in (*METRICS, "company") and not each.baseline for each in tokens[draft.tail : index]
        )
        return draft.index < index and not others and not draft.token.value.bound
    if history == "turn" and (
        has(between, "comma") or not draft.scene.metric or draft.scene.metric.accounts[0] not in PROFITS
    ):
        return False
    if tokens[index].text == "same":
        return draft.index < index and not has_any(between, ("number", *METRICS))
    is_next = index < draft.index and not has(between, "number") and not draft.token.value.bound
    return is_next and (history == "streak" or beside(tokens, draft.index, -1).kind != "comma")
