"""Words that make a figure a bound, or show that it is an exact one which another is set against."""

from decimal import Decimal

from dartlab.checker.reading.neighbours import (
    BOUNDS,
    DIRECTIONS,
    METRICS,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    has,
    step,
    words,
)
from dartlab.checker.reading.quantities import Bound, Quantity
from dartlab.checker.reading.tokens import Token

_TIGHTER: dict[str, Bound] = {"over": "just_over", "under": "just_under"}
_RANKING = ("웃", "밑", "상회", "하회", "못 미", "미치지")
_ADVERBIAL = SKIPPABLE | {"plain", "word", "passing"}
LEADING = ("거의", "최소", "적어도", "못해도", "많아야")  # Korean bounds that stand before the figure
_ADVERBS = words("마침내 드디어 결국 끝내 비로소 벌써 일찌감치 창사 창립 사상 이래 여유")
_MARKS = ("mark", "milestone", "barrier", "line")
_PER_PERIOD = ("분기", "연간", "연", "매년", "매해", "해마다")
_BY_FAR = ("well", "far", "comfortably", "much", "훌쩍", "크게", "훨씬", "한참", "대폭")
_TENTH = Decimal("0.1")


def read_bound(tokens: list[Token], index: int) -> None:
    """ "Just under $60B" and "300조 원을 넘었다". The word is used up, so that it is not also a direction."""
    token = tokens[index]
    quantity: Quantity = token.value
    before, after = step(tokens, index, -1, ("glue",)), _past_adverbs(tokens, index)
    word, position = at(tokens, before), before
    if word.kind not in BOUNDS or (word.korean and word.text not in LEADING):
        if at(tokens, after).kind == "than" or token.particle == "보다":
            position = step(tokens, after, 1)
            word = at(tokens, position)
            if word.kind not in {"higher", "lower"} or token.baseline is False:
                return
            word.kind = "over" if word.kind == "higher" else "under"
            token.baseline = False
        else:
            word, position = at(tokens, after), after
            if (
                word.text == "거의"
                or word.kind not in BOUNDS
                or not (word.korean or word.text.startswith("or "))
            ):
                return
            if token.particle.endswith("로") and len(quantity.size.normalize().as_tuple().digits) > 3:
                return  # 99조 8,084억 원으로 못 미쳤다 gives the figure that fell short
            if token.particle == "밖에":  # 28%밖에 안 된다 is "only 28%"
                word.kind = "plain"
                return
    tight = "just" in (at(tokens, position - 1).kind, at(tokens, position - 2).kind)
    quantity.by_far = at(tokens, position - 1).text.lower() in _BY_FAR
    if word.kind == "band":
        quantity.bound, quantity.upper = "just_over", None
    elif not quantity.bound:
        quantity.bound = _TIGHTER.get(word.kind, word.kind) if tight else word.kind  # type: ignore[assignment]
    word.kind = "glue" if not word.korean or word.particle in {"", "게", "치게", "으로", "로"} else "plain"


def _past_adverbs(tokens: list[Token], index: int) -> int:
    """300조 원을 창사 이래 처음으로 넘었다: where the verb is, if it is a bound, or else the next word."""
    verb = step(tokens, index, 1, _ADVERBIAL)
    is_its_verb = (
        tokens[index].particle in {"을", "를", "에"}
        and at(tokens, verb).kind in {"over", "under", "near"}
        and verb - index < 6
        and all(_may_be_an_adverb(token) for token in tokens[index + 1 : verb])
    )
    return verb if is_its_verb else step(tokens, index, 1)


def _may_be_an_adverb(token: Token) -> bool:
    written = token.text + token.particle
    is_listed = token.kind in SKIPPABLE or written in _ADVERBS
    return is_listed or written.endswith(("게", "히", "로", "만에", "의"))


def relate(tokens: list[Token], index: int, tail: int, named: set[str], earlier: bool) -> bool:
    """In "300조로 전년 259조를 넘었다" the second figure is exact, and the first is said to exceed it."""
    token = tokens[index]
    word = (
        beside(tokens, index + (at(tokens, index + 1).text == "아직"), 1)
        if token.korean or beside(tokens, index, 1, ("cite",)).korean
        else beside(tokens, index, -1)
    )
    if token.particle == "보다" and word.kind in {"higher", "lower"}:
        return earlier and bool(named) and is_precise(token) and at(tokens, index - 1).particle in {"", "의"}
    if not _is_exact(tokens, index, word, named, earlier):
        return False
    first = step(tokens, index, -1, ("glue", "period", "company")) + 1
    for each in tokens[first:tail]:
        each.baseline = True
    if word.kind != "than":
        word.value = 1 if word.kind == "over" else -1
        word.kind = "against" if not word.korean else "higher" if word.value > 0 else "lower"
    return True


def _is_exact(tokens: list[Token], index: int, word: Token, named: set[str], earlier: bool) -> bool:
    is_a_fraction = tokens[index].text == "절반" or "분의" in tokens[index].text
    if (at(tokens, index + 1).kind == "threshold" and not word.korean) or is_a_fraction:
        return False
    if (
        word.kind in {"over", "under", "than"}
        and earlier
        and not named
        and at(tokens, index + 1).kind == "cite"
    ):
        return True
    if (
        word.kind in {"over", "under"}
        and earlier
        and at(tokens, index - 1).text == "the"
        and tokens[index].value.kind != "times"
        and is_precise(tokens[index])
    ):
        return True
    is_a_rate = at(tokens, index - 1).kind == "change" and "metric" in named
    if word.text.startswith(_RANKING) and earlier and ("." in tokens[index].text or is_a_rate):
        return True
    if word.kind not in {"over", "under", "than"} or not earlier or not named:
        return False
    if not word.korean:
        if word.text.endswith((" of", "above", "below")) and has(tokens[index + 1 : index + 3], "change"):
            return True  # "ahead of 42% sales growth"
        if word.text.endswith("short of") and beside(tokens, index, 1, ("at", "of")).kind == "metric":
            return True  # "short of $3B in capex"
        if at(tokens, index - 1).text in {"its", "their"} and "metric" in named:
            return True  # "larger than its $130B in liabilities"
        if (
            "metric" in named
            and is_precise(tokens[index])
            and at(tokens, step(tokens, index, -1) - 1).kind == "number"
        ):
            return True  # "assets of $8.74B topped $9.79B in liabilities"
        return bool(named & {"period", "company"}) and _is_on_record(tokens, index)
    if beside(tokens, index, -1).text in _PER_PERIOD and not is_precise(tokens[index]):
        return False  # 분기 1조 원을 넘었다 is of this very quarter
    lead = step(tokens, index, -1, SKIPPABLE | METRICS | {"period", "company", "consolidated", "separate"})
    unmarked = all(other.particle in {"", "의", "인"} for other in tokens[lead + 1 : index])
    joined = at(tokens, lead).particle.endswith("로") or at(tokens, lead - 1).particle.endswith("로")
    joined = joined or (at(tokens, lead).kind == "number" and at(tokens, lead).particle in TOPICS)
    if word.kind == "than" or (
        unmarked and (tokens[index - 1].particle == "의" or is_precise(tokens[index]))
    ):
        return True
    return unmarked and (joined or lead < 0) and at(tokens, lead).kind not in DIRECTIONS


def _is_on_record(tokens: list[Token], index: int) -> bool:
    """ "Above the $5B of 2023" and "above $5.37B in 2023", but not "more than $5B that year"."""
    link = beside(tokens, step(tokens, index, -1), -1)
    if not any(map(str.isdigit, tokens[index].text)):
        return False
    if link.kind in {"of", "to", "up", "down"} or link.text == "with" or at(tokens, index + 1).text in _MARKS:
        return False
    return at(tokens, index - 1).text in {"the", "its"} or is_precise(tokens[index])


def is_round(quantity: Quantity) -> bool:
    return quantity.step >= _TENTH and len(quantity.size.normalize().as_tuple().digits) <= 2


def is_precise(figure: Token) -> bool:
    """Too precise for a bound: nobody says "over 4,566억" but of a figure that is on record."""
    return "." in figure.text or not is_round(figure.value)
