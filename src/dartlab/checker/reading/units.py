"""The unit that a caption, a header or a note in brackets gives a bare number."""

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import REACH, at, beside
from dartlab.checker.reading.quantities import Quantity, Units
from dartlab.checker.reading.tokens import Token


def apply_units(tokens: list[Token], draft: Draft, context: Context, *, is_in_the_sentence: bool) -> None:
    quantity: Quantity = draft.token.value
    is_complete = quantity.currency and quantity.scale > 1
    if is_complete or quantity.kind not in {"bare", "money"}:
        return
    written = beside(tokens, draft.index, 1, ("open",))
    units: Units | None = written.value if written.kind == "units" else context.units
    for index, token in enumerate(tokens[: draft.index] if is_in_the_sentence else ()):
        if token.kind == "units" and (
            index >= draft.index - 6
            or (token.value.scale > 1 and (token.depth or at(tokens, index + 1).kind == "colon"))
        ):
            units = token.value
    if units is None:  # "195,201 / 416,161 = 46.9% (in $M)"
        units = next(
            (
                each.value
                for each in tokens[draft.index :][:REACH]
                if each.kind == "units" and each.depth and each.value.scale > 1
            ),
            None,
        )
    if units is None:
        return
    unit = draft.scene.metrics[-1].unit if draft.scene.metrics else "amount"
    if units.kind != "money":
        is_a_gap = unit == units.kind == "percent" and context.operation == "change"
        if quantity.kind == "bare" and quantity.scale == 1 and not is_a_gap:
            quantity.kind = units.kind
    elif unit in {"amount", "per_share"}:
        in_reach = quantity.kind == "bare" or (context.in_table and draft.token.text[-1] in "0123456789)")
        # A caption's multiplier is not for amounts per share, but that of their own label is.
        fits = unit == "amount" or (draft.metric_at >= 0 and at(tokens, draft.metric_at + 2).value is units)
        if fits and quantity.scale == 1 and in_reach:
            quantity.scaled(units.scale)
        quantity.currency = quantity.currency or units.currency
