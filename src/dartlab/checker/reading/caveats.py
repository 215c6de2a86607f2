"""Familiar words that turn a level into something else, or move it to a time that they do not name.

The phrases in idioms.txt find them, and mark them with >unsure or >undated.
"""

from dartlab.checker.reading.clauses import words_around
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at
from dartlab.checker.reading.tokens import Token


def other_senses(tokens: list[Token], draft: Draft) -> tuple[str, ...]:
    """ "Needs $5B of cash", "the hit to profit was $5B"."""
    account = at(tokens, draft.metric_at)
    return tuple(each.caveat for each in (draft.token, account) if each.caveat and not each.undated)


def other_time(tokens: list[Token], draft: Draft) -> str:
    """ "It was once $5B" is not of the period under discussion."""
    if draft.dated_here or draft.token.baseline or not draft.named.isdisjoint(("period", "placed")):
        return ""
    marked = (tokens[index] for index in words_around(tokens, draft) if tokens[index].undated)
    return next((f'it is dated by "{each.caveat}", which is no known period' for each in marked), "")
