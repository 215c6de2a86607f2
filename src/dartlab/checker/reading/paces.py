"""A rate of growth that is itself said to rise or fall: "growth cooled from 106% to 69%"."""

from msgspec.structs import replace

from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import MOVES, NOTHING, REACH, at, beside, particle_of
from dartlab.checker.reading.tokens import Token

_ON_THE_WAY = ("number", "period", "comma", "glue", "just", "cite", "than")
_SLOWING = ("slow", "deceler", "둔화", "느려")
_QUICKENING = ("quicken", "가속", "빨라")


def pace_of(tokens: list[Token], draft: Draft) -> Token | None:
    """The word that says how the rate moved, if the figure is such a rate and not a move of its own."""
    rate = rate_before(tokens, draft)
    return _verb_after(tokens, tokens.index(rate), draft.index) if rate.kind else None


def rate_before(tokens: list[Token], draft: Draft) -> Token:
    """ "Growth", 증가율 or 감소율."""
    for token in (
        reversed(tokens[max(draft.index - REACH, 0) : draft.index])
        if draft.token.value.kind == "percent"
        else ()
    ):
        if token.kind == "change" or (token.value == "noun" and token.particle.startswith(("률", "율"))):
            return token
        if token.kind in {"stop", "metric"} or (token.kind == "number" and token.value.kind != "percent"):
            break
    return NOTHING


def _verb_after(tokens: list[Token], rate: int, index: int) -> Token | None:
    if tokens[rate].korean:
        reached = (
            particle_of(tokens, index).endswith(("로", "까지", "에서"))
            or at(tokens, index + 1).kind == "comma"
        )
        rest = (token for token in tokens[index + 1 : index + 12] if token.kind not in _ON_THE_WAY)
        verb = next(rest, None) if reached else None
    else:
        between = tokens[rate + 1 : index]
        verb = next(
            (each for each in between if each.kind in MOVES or each.text.startswith(_SLOWING + _QUICKENING)),
            None,
        )
        if verb is None and (start := next((each for each in between if each.kind == "from"), None)):
            return start  # "growth went from"
        verb = verb if beside(tokens, index, -1) is not verb else None
    if verb and verb.text.startswith(_SLOWING + _QUICKENING):
        return replace(verb, kind="down" if verb.text.startswith(_SLOWING) else "up")
    return verb if verb and verb.kind in MOVES else None
