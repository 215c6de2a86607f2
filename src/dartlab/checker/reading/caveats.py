"""Familiar words that turn a figure into something else, or move it to a time that they do not name.

The phrases in caveats.txt find and mark them.
"""

from dartlab.checker.reading.claims import Operation
from dartlab.checker.reading.clauses import words_around
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at
from dartlab.checker.reading.tokens import Token


def other_senses(tokens: list[Token], draft: Draft, operation: Operation) -> tuple[str, ...]:
    """ "Needs $5B of cash", "the hit to profit was $5B", "grew 5% faster"."""
    if operation != "level" and draft.token.value.kind != "percent":
        return ()  # it was read as the change that the words make it
    if draft.token.caveat == "더" and draft.token.particle == "로":
        return ()  # 9%로 더 빨리 늘었다 gives the rate itself
    marked = (draft.token, at(tokens, draft.metric_at)) if operation == "level" else (draft.token,)
    return tuple(each.caveat for each in marked if each.caveat and not each.undated)


def other_time(tokens: list[Token], draft: Draft) -> str:
    """ "It was once $5B" is not of the period under discussion."""
    if draft.dated_here or draft.token.baseline or not draft.named.isdisjoint(("period", "placed")):
        return ""
    marked = (tokens[index] for index in words_around(tokens, draft) if tokens[index].undated)
    return next((f'it is dated by "{each.caveat}", which is no known period' for each in marked), "")
