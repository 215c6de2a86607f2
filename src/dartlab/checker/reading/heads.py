"""An account that is named some words after its figure: "put $2B into R&D", 3조 원에 달했던 매출."""

from dartlab.checker.reading.korean import is_adnominal
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    DIRECTIONS,
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    ends_clause,
    is_verb,
    particle_of,
    past_brackets,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

_OF_AN_ACCOUNT = SCOPES | words("company period glue cite owners whole")
_BEFORE_A_VERB = SKIPPABLE | SIGNS | BOUNDS
_NO_ROLE = frozenset({"", "의", "을", "를", "와", "과", "만", "보다", *TOPICS})
_CONJOINING = words("사이 동안 가운데 새")  # 줄어든 사이
_PURPOSES = words("on into to through via for as toward towards")
_LEVEL_AFTER = DIRECTIONS | words("to from at by against of")
_CLOSES_A_PHRASE = words("comma stop and at close cite period on open aside vague") | {""}


def head_of(tokens: list[Token], index: int, has_metric: bool) -> int:
    """Where the account is, or -1."""
    figure = tokens[index]
    if index == 0 and at(tokens, 1).kind == "colon":  # "$402B: revenue"
        position = step(tokens, 1, 1, _OF_AN_ACCOUNT | {"vague", "on", "at"})
        is_free = beside(tokens, position, 1, SKIPPABLE | {"of", "plain"}).kind != "number"
        return position if at(tokens, position).kind == "metric" and is_free else -1
    if figure.korean or at(tokens, index + 1).korean:
        if has_metric and beside(tokens, index, -1).text not in {"중", "가운데"}:
            return -1
        return max(_role(tokens, index), -1 if has_metric else _modified_noun(tokens, index))
    if has_metric:
        return -1
    position = step(tokens, index, 1, ("higher", "lower", "on", "plain"))
    if (
        position - index in (2, 3)
        and at(tokens, position).kind == "by"
        and at(tokens, position + 1).kind == "metric"
    ):
        return position + 1  # "26 times larger by revenue"
    if index == 1 and tokens[0].text == "At" and at(tokens, 2).kind == "comma":
        return _subject(tokens)
    return _object(tokens, index) if is_a_verb_of_size(figure) else _purpose(tokens, index)


def is_a_verb_of_size(figure: Token) -> bool:
    return figure.text.lower().endswith(("bled", "pled", "ling", "halved", "halving"))


def _role(tokens: list[Token], index: int) -> int:
    """47조 원이 영업이익으로 남았다, 51조 원을 설비투자에 썼다, 75조 원이 부채다."""
    index += at(tokens, index + 1).kind in BOUNDS and not tokens[index].particle  # 5분의 1 이상이
    position = step(tokens, index, 1)
    role = at(tokens, position)
    closes = not role.particle and at(tokens, position + 1).kind in {"", "comma"}
    stated = role.kind == "metric" and (role.particle not in _NO_ROLE or closes)
    marked = particle_of(tokens, index) in {"이", "가", "을", "를", "은", "는"}
    if role.text.startswith(("팔", "판매했")) and role.kind == "metric":
        return position
    return position if stated and marked and beside(tokens, position, 1).kind != "number" else -1


def _modified_noun(tokens: list[Token], index: int) -> int:
    linked = tokens[index].particle.endswith("던")
    for position, token in enumerate(tokens[index + 1 : index + 8], index + 1):
        if linked and token.kind in METRICS:
            return -1 if token.passing else position
        if linked:
            if (
                token.kind not in _OF_AN_ACCOUNT
                or token.particle not in {"", "의"}
                or token.text in _CONJOINING
            ):
                break
        elif (
            token.kind not in METRICS
            and token.kind != "company"
            and is_adnominal(token.text + token.particle)
        ):
            linked = True
        elif token.kind not in _BEFORE_A_VERB:
            break
    return -1


def noun_after_brackets(tokens: list[Token], index: int) -> int:
    """2022년(33조 원)과 2023년(5조 원)에 낸 영업손실."""
    position = past_brackets(tokens, index, tokens[index].depth - 1)
    for _ in range(3):
        if at(tokens, position).kind in {"period", "company"} and at(tokens, position + 1).kind == "open":
            position = past_brackets(tokens, position + 1, tokens[position].depth)
    link = at(tokens, position)
    if link.kind == "plain" and is_adnominal(link.text + link.particle):
        position += 1
    elif tokens[position - 1].particle != "의":
        return -1
    position = step(tokens, position - 1, 1, SCOPES)
    is_free = beside(tokens, position, 1).kind != "number"
    return position if at(tokens, position).kind == "metric" and is_free else -1


def period_of_the_verb(tokens: list[Token], index: int) -> Token | None:
    """91억 달러가 3분기에 몰렸다."""
    if tokens[index].particle not in {"이", "가", "을", "를"}:
        return None
    position = step(tokens, index, 1, ("word", "plain", "part", "profit", "glue"))
    period, verb = at(tokens, position), at(tokens, position + 1)
    verb = at(tokens, position + 2) if verb.text.startswith(("한꺼번", "한 번", "집중적")) else verb
    is_marked = period.particle in {"에", "에만"} and not any(map(ends_clause, tokens[index + 1 : position]))
    return period if is_marked and period.kind == "period" and period.value.year and is_verb(verb) else None


def _subject(tokens: list[Token]) -> int:
    """ "At 9.0%, its margin is modest"."""
    position = step(tokens, 2, 1, _OF_AN_ACCOUNT | {"stop", "comma"})
    is_stated = at(tokens, position + 1).text in {"is", "was", "were", "are", "remains", "remained", "looks"}
    return position if at(tokens, position).kind in METRICS and is_stated else -1


def _object(tokens: list[Token], index: int) -> int:
    """ "Doubled its sales"."""
    position = step(tokens, index, 1, _OF_AN_ACCOUNT)
    return position if at(tokens, position).kind in METRICS else -1


def _purpose(tokens: list[Token], index: int) -> int:
    """ "$13B of that went on capex", "handed $34B back to investors through buybacks"."""
    figure, before = tokens[index], beside(tokens, index, -1)
    is_part = at(tokens, index + 1).kind == "of" and beside(tokens, index + 1, 1).baseline
    if before.kind == "against" and at(tokens, index + 1).text == "on":
        return step(tokens, index + 1, 1) if beside(tokens, index + 1, 1).kind == "metric" else -1
    if not (figure.value.is_amount or is_part) or figure.baseline:
        return -1
    is_a_total = at(tokens, index - 2).text == "total"  # "spent a total of"
    if (before.kind in _LEVEL_AFTER and before.text != "in" and not is_a_total) or before.text in {
        "was",
        "were",
        "is",
        "are",
    }:
        return -1
    for position, token in enumerate(tokens[index + 1 : index + 10], index + 1):
        if token.baseline and is_part:
            continue
        if token.kind in METRICS:
            link, after = beside(tokens, position, -1), beside(tokens, position, 1, ("glue",))
            is_a_part = tokens[0].text == "Of" and link.text in {"was", "is"}  # "Of that, $3B was cash"
            return (
                position if is_a_part or (link.text in _PURPOSES and after.kind in _CLOSES_A_PHRASE) else -1
            )
        acts = token.kind in DIRECTIONS or (token.kind == "word" and token.text.endswith(("ed", "ing")))
        if not (acts or token.kind in {"plain", "glue", "cite", "to", "on", "of", "at", "vague", "period"}):
            break
    return -1
