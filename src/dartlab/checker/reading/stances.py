"""Whether a figure is stated at all, or is forecast, asked or denied."""

from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    REACH,
    TOPICS,
    at,
    beside,
    ends_clause,
    has,
    is_verb,
    particle_of,
    words,
)
from dartlab.checker.reading.tokens import Token

_MODALS = frozenset({"would", "could", "should", "may", "might"})  # after a figure, they do not touch it
_TAKING_FOR_GRANTED = (
    "cover",
    "enough",
    "take",
    "come",
    "offset",
    "fund",
    "let",
    "ignore",
    "help",
    "explain",
    "include",
    "stop",
    "prevent",
    "keep",
    "point",
    "mention",
)
_INFERRING = words("suggests shows means implies signals")
_PARTING = words("higher lower word number comma metric")
_SPEAKERS = words("we i you we're i'm you're please")
_HOLDING_TRUE = words(
    "think believe say see find confirm agree accept claim get make have earn report reach hit sure"
)
_FIRMS = words("company business firm bank")
_HEARSAY = (
    "라는",
    "이라는",
    "라고",
    "이라고",
    "다는",
    "이란",
    "인지",
    "일까요",
    "인가요",
    "입니까",
    "였다면",
    "이었다면",
)


def _governing(tokens: list[Token], draft: Draft, kind: str) -> bool:
    """Whether a word of this kind rules the figure: from before it in English, from after it in Korean."""
    index, depth = draft.index, draft.token.depth
    for position in reversed(range(max(index - REACH, 0), index)):
        token = tokens[position]
        if token.kind == kind and token.depth <= depth + (kind == "forecast"):
            if kind == "negation" and not token.korean and not _denies_what_follows(tokens, position):
                break
            if token.korean and (
                kind == "negation"
                or (is_verb(token) and not (token.text + token.particle).endswith(("된", "는", "한")))
            ):
                break
            return True
        if (
            ends_clause(token)
            or token.text == "where"
            or (token.text in {"that", "who"} and at(tokens, position - 1).text in _FIRMS)
            or (token.kind == "colon" and tokens[position + 1].kind == "company" and position > 4)
            or (
                kind == "forecast" and token.text in {"was", "were"} and at(tokens, position + 1).kind != kind
            )
            or (kind == "negation" and token.kind in {"comma", "and", "colon"} and token.depth <= depth)
        ):
            break
    if ends_clause(draft.token) and kind != "assume":
        return False
    korean = False
    for position, token in enumerate(tokens[index + 1 : index + REACH], index + 1):
        korean = korean or token.korean
        if (
            token.kind == kind
            and token.text not in _MODALS
            and (token.korean or kind != "negation" or _denies_what_precedes(tokens, position))
        ):
            return True
        new_subject = (
            token.particle in TOPICS
            and token.kind in {"word", "plain", "part", "up", "down", "better", "worse"}
            and not is_verb(token)
        )
        pause = token.kind == "comma" and (
            (not korean and not draft.token.korean)
            or at(tokens, position - 1).particle.endswith("로")
            or beside(tokens, position, -1).particle.endswith("로")
        )
        parts = kind == "negation" and (token.kind in _PARTING or token.text + token.particle == "이를")
        if (
            (new_subject and token.text not in {"것", "사실"})
            or pause
            or parts
            or (kind == "forecast" and _is_a_finished_verb(tokens, position))
            or (token.text in {"가운데", "뒤", "후"} and is_verb(tokens[position - 1]))
            or ends_clause(token)
            or (
                not korean
                and (token.kind in {"and", "aside", "against", "to", "on"} or token.text in _INFERRING)
            )
        ):
            break
    return False


def _is_a_finished_verb(tokens: list[Token], index: int) -> bool:
    """상회하여 states its figure, where 상회할 것으로 and 상회할 전망 do not."""
    token, after = tokens[index], beside(tokens, index, 1)
    return (
        token.korean
        and token.kind != "glue"
        and (token.particle.endswith("여") or token.text == "발생" or after.text == "때")
        and is_verb(token)
    )


def _denies_what_follows(tokens: list[Token], index: int) -> bool:
    """ "Did not cover $5B of capex" and "don't be fooled by the 63%" take the figure for granted."""
    verb = beside(tokens, index, 1, ("glue", "rule", "cite"))
    commands = tokens[0].text in {"Don't", "Don’t", "Do"} and index < 2
    if commands or any(token.text.lower() in _SPEAKERS for token in tokens[max(index - 3, 0) : index]):
        return verb.text in _HOLDING_TRUE  # "we are not worried that"
    if verb.text == "be":
        return beside(tokens, index + 1, 1).kind not in {"word", "plain"}
    return not (verb.text.lower().startswith(_TAKING_FOR_GRANTED))


def _denies_what_precedes(tokens: list[Token], index: int) -> bool:
    """ "$5B is not right", but not "a $5B loss did not help" or "$5B was not covered"."""
    verb, after = tokens[index - 1], beside(tokens, index, 1)
    return (
        verb.kind == "plain"
        and verb.text.lower() not in {"did", "does", "do", *_SPEAKERS}
        and not after.text.startswith(_TAKING_FOR_GRANTED)
    )


def is_forecast(tokens: list[Token], draft: Draft) -> bool:
    return _governing(tokens, draft, "forecast")


def is_future(tokens: list[Token], draft: Draft) -> bool:
    """12조 원에 달하겠다, 12조 원일 것, 10% 늘어야 한다."""
    after = beside(tokens, draft.index, 1)
    is_wished = after.kind in {"up", "down"} and after.particle.endswith(("야", "려", "려고", "기를"))
    return (
        is_wished or "겠" in after.particle or (draft.token.particle == "일" and after.text.startswith("것"))
    )


def is_asked(draft: Draft) -> bool:
    return draft.token.particle in {"일까요", "일까", "인가요", "인가", "입니까", "인지"}


def is_denied(tokens: list[Token], draft: Draft) -> bool:
    if draft.token.particle == "밖에":
        return False  # 9%밖에 늘지 않았다 is "only 9%"
    if draft.token.baseline and (draft.token.depth or draft.token.korean):
        return False  # 2023년(40%) 수준에 이르지 못했다
    hearsay = particle_of(tokens, draft.index) in _HEARSAY and beside(tokens, draft.index, 1).kind != "assume"
    return (hearsay and has(tokens[draft.index : draft.index + REACH], "negation")) or _governing(
        tokens, draft, "negation"
    )
