"""Losses that are counted: 5개 분기 연속 영업적자, "its third annual net loss in a row"."""

from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.bearings import LOSS, is_of_the_filings, loose_bearing
from dartlab.checker.reading.claims import Bearing, Context
from dartlab.checker.reading.neighbours import DIRECTIONS, SCOPES, at, beside, has, has_any, is_hedged
from dartlab.checker.reading.runs import RUNNING, Run, run_at
from dartlab.checker.reading.spelled import ORDINALS
from dartlab.checker.reading.tokens import Token

_BEFORE_A_LOSS = SCOPES | {"glue", "of", "period", "plain"}
_MOST = 4  # in one sentence


def losing_streaks(tokens: list[Token], context: Context) -> Iterator[Bearing]:
    if not is_of_the_filings(context) or is_hedged(tokens) or has(tokens, "part"):
        return
    counts = [index for index, token in enumerate(tokens) if token.text in RUNNING or token.kind == "code"]
    for index in counts[:_MOST]:
        if not (run := _run(tokens, index)):
            continue
        follows = tokens[index].text == "row"
        loss = beside(tokens, index - 2, -1) if follows else beside(tokens, index, 1, _BEFORE_A_LOSS)
        is_named = loss.kind == "metric" and loss.value.loss
        moves = has_any(tokens[max(index - 4, 0) : index + 6], DIRECTIONS)
        if (is_named or loss.kind == "loss") and not (moves or _is_elsewhere(tokens, loss)):
            bearing = loose_bearing(tokens, loss, -1, context)
            yield replace(bearing, metrics=(loss.value if is_named else LOSS,), run=run, course="losses")


def _is_elsewhere(tokens: list[Token], loss: Token) -> bool:
    """적자 끝에 and 적자를 냈던 are of some time past, "losses at Waymo" of a part, and 적자폭 is a size."""
    rest = tokens[tokens.index(loss) :][:3]
    is_past = any(each.text.startswith("끝") or each.particle.endswith("던") for each in rest)
    is_placed = at(rest, 1).text in {"at", "in", "before"} and at(rest, 2).kind not in {"period", "glue"}
    return is_past or is_placed or loss.text.endswith("폭")


def _run(tokens: list[Token], index: int) -> Run | None:
    if tokens[index].text == "row" and at(tokens, index - 4).text == "annual":
        return Run(years) if (years := ORDINALS.get(at(tokens, index - 5).text)) else None
    return run_at(tokens, index)
