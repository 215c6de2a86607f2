"""The company that another is compared with, where the words beside the figure do not name it."""

from collections.abc import Iterable

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.neighbours import REACH
from dartlab.checker.reading.tokens import Token
from dartlab.data.model import Entity

_MOST_FOLLOWED = 4


def rival_of(company: Entity | None, tokens: list[Token], context: Context) -> Entity | None:
    """The one other company of the sentence, or else of the talk just before it, or else of the text."""
    lately = (*context.companies, *context.rivals, *(each.company for each in context.recent[-2:]))
    for companies in (spoken_of(tokens), lately, context.cast):
        if others := set(companies) - {company, None}:
            return others.pop() if len(others) == 1 else None
    return None


def spoken_of(tokens: list[Token]) -> list[Entity]:
    return [
        company
        for token in tokens[: 4 * REACH]
        if token.kind == "company" and not token.passing
        for company in token.value
    ]


def join_cast(companies: Iterable[Entity], context: Context) -> None:
    """A sentence or a table that names them all sets their order."""
    named = tuple(dict.fromkeys(companies))
    if named == context.cast:
        return
    context.cast = tuple(dict.fromkeys(named if {*named} >= {*context.cast} else (*context.cast, *named)))
    context.cast = context.cast[:_MOST_FOLLOWED]
