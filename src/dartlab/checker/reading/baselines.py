"""Marks the words that name what a figure is compared with: 전년 대비, "from $5B", "vs. Apple"."""

from itertools import pairwise, takewhile

from dartlab.checker.reading.baseline_phrases import NOUN_PHRASE, mark_following, mark_preceding
from dartlab.checker.reading.bounds import LEADING
from dartlab.checker.reading.heads import is_a_verb_of_size
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    DIRECTIONS,
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    at,
    beside,
    has,
    particle_of,
    step,
)
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.tokens import Token

_MARKING = BOUNDS | {"period", "open", "from", "aside", "against", "than", "number", "company"}
_ITS_NAME = SKIPPABLE | METRICS | SIGNS
_ITS_SIGN = SKIPPABLE | SIGNS | {"profit"}
_BEFORE_A_VERB = SKIPPABLE | SIGNS | BOUNDS
_OUTDOING = ("out", "dwarf", "beat", "led", "lead", "trail", "lag")
_SUBTRACTING = ("빼", "뺀", "차감", "제하", "제외", "떼")
_RESULTING = ("came", "comes", "come", "stems", "stemmed", "resulted", "benefited")
_PROFITS = ("operating_income", "net_income")
_ONCE = ("에서", "이던", "였던", "이었던")
_MULTIPLIED = METRICS | {"company", "period", "plain", "number"}


def mark_baselines(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        if token.kind not in _MARKING:
            continue
        if token.kind == "number":
            _mark_figure(tokens, index)
        elif token.kind == "period" and (is_comparison(token.text) or _is_a_level_reached(tokens, index)):
            token.baseline = True
        elif token.kind in {"company", "period"}:
            _mark_outdone(tokens, index)
        elif token.kind != "open":
            _mark_linked(tokens, index)
        elif _opens_an_earlier_figure(tokens, index) or _holds_a_comparative(tokens, index):
            mark_following(tokens, index)


def _mark_linked(tokens: list[Token], index: int) -> None:
    """What a word such as 대비, "from" or "since" leads to."""
    token = tokens[index]
    if token.kind == "from" and (not _starts_a_move(tokens, index) or _gives_a_cause(tokens, index)):
        # Figures from Apple's 10-K.
        token.kind = "at" if beside(tokens, index, -1).kind not in METRICS else "from"
    elif token.kind == "aside" and token.text.lower() in {"after", "following"}:
        figure = beside(tokens, index, 1, NOUN_PHRASE | {"word"})
        if (
            figure.kind == "number"
            and beside(tokens, index, 1).kind != "word"
            and has(tokens[:index][-16:], "number")
        ):
            mark_following(tokens, index)
    elif token.kind in {"against", "from"} or (
        token.text.lower() == "since" and beside(tokens, index, 1).kind == "period"
    ):
        if token.kind == "against" and token.text.lower().startswith("vs") and _is_pairing(tokens, index):
            token.kind = "and"
        else:
            mark_following(tokens, index)
    elif token.kind == "than" or (
        token.kind in BOUNDS
        and token.korean
        and token.text not in LEADING
        and beside(tokens, index, -1, ("glue", "plain")).kind != "number"
    ):
        mark_preceding(tokens, index)


def _mark_outdone(tokens: list[Token], index: int) -> None:
    token = tokens[index]
    is_an_object = particle_of(tokens, index) in {"을", "를"} or (
        token.particle == "에" and token.kind == "company"
    )
    if is_an_object and _is_outdone(tokens, index):
        token.passing, token.baseline = False, True
        for each in tokens[index + 1 : index + 9]:
            if each.depth <= token.depth and each.kind != "whole":
                break
            each.baseline = True
    elif token.kind == "company" and not token.korean and _is_outdone_in_english(tokens, index):
        token.baseline = True
        if token.particle == "'s" and at(tokens, index + 1).kind == "number":
            tokens[index + 1].baseline = True
        _mark_score(tokens, index)


def _mark_figure(tokens: list[Token], index: int) -> None:
    token = tokens[index]
    if _is_a_starting_point(tokens, index):
        _mark_start(tokens, index)
    elif (
        token.particle in {"을", "를"}
        and at(tokens, index - 1).kind == "metric"
        and _is_outdone(tokens, index)
    ):
        token.baseline = tokens[index - 1].baseline = True  # 영업현금흐름 44조 원을 13조 원 웃돌았다
    elif token.value.kind in {"times", "percent"}:
        _mark_whole_before(tokens, index)
        if _has_its_whole_after(tokens, index):
            mark_following(tokens, index)


def _mark_start(tokens: list[Token], index: int) -> None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    turns = (after.particle == "에서" and at(tokens, index + 2).kind in SIGNS) or (
        token.particle == "에서" and beside(tokens, index, 1).kind in DIRECTIONS
    )
    is_dated = before.kind == "period" and before.particle == "의"
    # 전년 469억 원 적자에서 흑자로
    is_turned = turns and (is_dated or has(tokens[:index][-16:], "number"))
    if not (is_turned or has(tokens[index + 1 : index + 16], "number")):
        return
    token.baseline = True
    if after.kind == "metric" and after.particle == "에서":
        after.baseline = True
    for each in tokens[max(index - 4 + 2 * token.korean, 0) : index]:
        each.baseline |= each.kind == "period" and each.value.relative  # "last year's profit of $3B became"
    year, level = at(tokens, index - 2), beside(tokens, index - 2, -1, ("comma", "cite"))
    is_named = (year.kind, before.kind) == ("period", "metric") and not (year.particle or before.particle)
    if is_named and level.kind == "number" and level.particle.endswith("로"):
        year.baseline = before.baseline = True  # 8조 원으로, 2023년 영업손실 4조 원에서 개선됐다
    dating = ("", "의", "에", "에는") if token.particle.endswith("던") else ("", "의")
    if before.kind == "period" and before.particle in dating and not before.value.since:
        before.baseline = True


def _mark_whole_before(tokens: list[Token], index: int) -> None:
    """매출의 34%, 매출 가운데 34%."""
    owner = step(tokens, index, -1)
    owner = step(tokens, owner, -1) if at(tokens, owner).text == "거의" else owner
    while (word := at(tokens, owner)).depth > tokens[index].depth and not word.particle:
        owner -= 1
    if word.particle == "의" and not (_is_its_own(tokens, index, owner) or _owns_metric(tokens, index)):
        mark_preceding(tokens, owner + 1)
        if word.kind == "number" and owner:
            tokens[owner - 1].baseline |= (
                tokens[owner - 1].kind == "metric" and not tokens[owner - 1].particle
            )
    elif word.text in {"중", "가운데"} and tokens[index].value.kind == "percent":
        _mark_whole(tokens, owner - 1)


def _is_its_own(tokens: list[Token], index: int, owner: int) -> bool:
    """In 기아의 11%보다 the figure is Kia's, and no share of something."""
    token, after = tokens[index], beside(tokens, index, 1)
    return (
        token.particle.startswith(("와", "과", "보다", "에서"))
        or after.kind == "than"
        or (token.particle in {"을", "를"} and after.kind in {"higher", "lower"})
        or (
            token.particle.startswith("에")
            and beside(tokens, index, 1, ("glue", "plain")).kind == "under"
            and at(tokens, owner).kind == "period"
            and token.text[-1] in "%배"
        )
        or (
            after.kind in BOUNDS
            and ("." in token.text or _follows_its_like(tokens, owner))
            and token.value.kind == "percent"
            and has(tokens[:index][-8:], "number")
        )
    )


def _has_its_whole_after(tokens: list[Token], index: int) -> bool:
    """ "34% of revenue", "twice Kia's"."""
    token, position = tokens[index], step(tokens, index, 1)
    following = at(tokens, position)
    if following.kind == "of":
        whole = at(tokens, position + 1)
        is_last = at(tokens, position + 2).kind in {"", "comma", "stop"}
        return not (whole.kind == "period" and is_last and not whole.particle)  # "the 20% of 2022"
    return (
        not following.korean
        and following.kind in _MULTIPLIED
        and (token.value.kind == "times" or token.text.endswith(("half", "third", "thirds")))
        and not (is_a_verb_of_size(token) or _is_a_ratio(following))
    )


def _follows_its_like(tokens: list[Token], owner: int) -> bool:
    """763%로 기아의 155%를 웃돈다."""
    figure = at(tokens, owner - 1)
    return at(tokens, owner).kind == "company" and figure.kind == "number" and figure.text.endswith("%")


def _is_a_starting_point(tokens: list[Token], index: int) -> bool:
    """3조 원에서, 3조 원이던, "$3B → $4B", "a $3B profit became"."""
    after = at(tokens, index + 1)
    if after.text.startswith(("정체", "머물", "머무", "멈")):
        return False
    if particle_of(tokens, index) in _ONCE and after.kind != "stop" and not _is_a_minuend(tokens, index):
        return True
    if after.kind in {"", "comma"}:
        return False
    if tokens[index].particle in {"이", "가"} and after.kind == "number" and after.particle.endswith("로"):
        return bool(tokens[index].value.kind == after.value.kind)  # 20%가 12%로
    is_a_result = after.kind == "metric" and (after.value.loss or after.value.accounts[0] in _PROFITS)
    is_a_result = is_a_result and (
        after.value.loss or any(each.particle.endswith("로") for each in tokens[index : index + 6])
    )
    if (is_a_result and after.particle == "에서" and not _is_a_minuend(tokens, index)) or _was_so(
        tokens, index
    ):
        return True
    link = beside(tokens, index, 1, _ITS_SIGN)
    if link.kind == "to":
        is_a_label = at(tokens, index - 1).kind == "colon" and at(tokens, index - 2).kind == "metric"
        if (is_a_label and not tokens[index].value.sign) or not link.text.isalpha():
            return _runs_on(tokens, index)
    return not link.korean and beside(tokens, index, 1, _ITS_NAME).text in {"became", "turned into"}


def _is_a_minuend(tokens: list[Token], index: int) -> bool:
    """자산 4조 원에서 부채 3조 원을 빼면."""
    rest = tokens[index + 1 : index + 8]
    return any(
        taken.particle in {"을", "를"} and verb.text.startswith(_SUBTRACTING)
        for taken, verb in pairwise(rest)
    )


def _runs_on(tokens: list[Token], index: int) -> bool:
    """An arrow from an amount to a percentage gives a result, not a later value."""
    reached = beside(tokens, index + 1, 1)
    return not (
        tokens[index].value.is_amount and reached.kind == "number" and reached.value.kind == "percent"
    )


def _is_a_level_reached(tokens: list[Token], index: int) -> bool:
    """전년 수준이었고, 전년과 비슷한."""
    token, after = tokens[index], at(tokens, index + 1)
    likened = token.particle in {"과", "와"} and after.kind not in {"period", "passing"}
    return (likened or (after.text == "수준" and after.particle != "인")) and bool(token.value.relative)


def _mark_whole(tokens: list[Token], index: int) -> None:
    """매출 5조 원 가운데 34%."""
    account = index - (at(tokens, index).kind == "number")
    if at(tokens, account).kind == "metric":
        tokens[account].baseline = tokens[index].baseline = True


def _is_a_ratio(token: Token) -> bool:
    return token.kind == "metric" and token.value.unit != "amount"


def _was_so(tokens: list[Token], index: int) -> bool:
    """2023년 6조 원에 달하던 매출이 3조 원으로."""
    position = index + 1
    if not at(tokens, position).particle.endswith("던"):
        position = step(tokens, index, 1, _BEFORE_A_VERB)
    verb = at(tokens, position)
    return (
        verb.particle.endswith("던")
        and beside(tokens, position, 1, SCOPES | {"glue", "period"}).kind in METRICS
    )


def _is_outdone(tokens: list[Token], index: int) -> bool:
    """누리화학을 3%p 앞선다."""
    rest = [
        token.kind
        for token in tokens[index + 1 : index + 9]
        if token.depth <= tokens[index].depth and token.kind not in {"whole", "glue"}
    ]
    return rest[:2] in (["number", "higher"], ["number", "lower"])


def _is_outdone_in_english(tokens: list[Token], index: int) -> bool:
    """ "Kia out-earned Hyundai"."""
    verb = step(tokens, index, -1, ("glue", "plain"))
    ranks = at(tokens, verb).kind in {"higher", "lower"} and at(tokens, verb).text.startswith(_OUTDOING)
    return ranks and beside(tokens, verb, -1, ("glue", "plain", "word")).kind in {"company", "metric"}


def _mark_score(tokens: list[Token], index: int) -> None:
    """ "Out-earned Kia in 2025, $5B to $4B": the second figure is the loser's."""
    first = next((each for each, token in enumerate(tokens[index:][:12], index) if token.kind == "number"), 0)
    if at(tokens, first - 1).text == "," and at(tokens, first + 1).text == "to":
        tokens[first + 1].kind = "against"
        mark_following(tokens, first + 1)


def _opens_an_earlier_figure(tokens: list[Token], index: int) -> bool:
    """7.9조 원 (전년 7.6조 원, +4.1%)."""
    period = at(tokens, index + 1)
    if period.kind != "period" or is_comparison(period.text):
        return False
    first = beside(tokens, index, -1, SKIPPABLE | SIGNS)
    second = beside(tokens, index + 1, 1, SKIPPABLE | {"colon"})
    return first.kind == second.kind == "number" and bool(first.value.kind == second.value.kind)


def _holds_a_comparative(tokens: list[Token], index: int) -> bool:
    """ "$23bn ($15bn)" gives the year before, as British papers do."""
    first, second = at(tokens, index - 1), at(tokens, index + 1)
    if not (first.kind == second.kind == "number" and at(tokens, index + 2).kind == "close"):
        return False
    one, other = first.value, second.value
    may_restate = first.korean and (one.scale, one.step) != (other.scale, other.step)
    return bool(one.currency and one.currency == other.currency and not (other.sign or may_restate))


def _starts_a_move(tokens: list[Token], index: int) -> bool:
    after = takewhile(lambda token: token.kind not in {"comma", "colon"}, tokens[index + 1 : index + 7])
    moves = any(
        token.kind in ("number", "change", *DIRECTIONS) or token.text in {"flat", "unchanged"}
        for token in tokens[max(index - 6, 0) : index]
    )
    return moves or has(after, "number")


def _gives_a_cause(tokens: list[Token], index: int) -> bool:
    """ "It came from capex dropping to $5B"."""
    if (
        at(tokens, index - 1).text in _RESULTING
        and beside(tokens, step(tokens, index, 1), 1).kind in DIRECTIONS
    ):
        return True  # "came from a 39% cut"
    index += at(tokens, index + 1).text == "the"
    moves = at(tokens, index + 2).kind in {"up", "down"} or at(tokens, index + 3).text == "which"
    return at(tokens, index + 1).kind == "metric" and moves


def _is_pairing(tokens: list[Token], index: int) -> bool:
    """ "Apple vs. Alphabet" in a title compares two equals."""
    sides = beside(tokens, index, -1).kind, beside(tokens, index, 1).kind
    return (
        ((sides[0] == sides[1] and sides[0] in {"company", "period"}) or set(sides) == SCOPES)
        and not has(tokens[:index], "number")
        and len(tokens) > 3
    )


def _owns_metric(tokens: list[Token], index: int) -> bool:
    return not tokens[index].particle and at(tokens, index + 1).kind in METRICS
