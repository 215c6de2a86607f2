"""What is said of an account's course with no figure: a run of years, a pace, or a peak."""

from dartlab.checker.reading.neighbours import at, beside, ends_clause, step, words
from dartlab.checker.reading.periods import When
from dartlab.checker.reading.runs import RUNNING
from dartlab.checker.reading.tokens import Token

_PACES = {
    **dict.fromkeys(("faster", "quickly", "rapidly", "빠르게", "빨리", "가파르게"), 1),
    **dict.fromkeys(("slower", "slowly", "느리게", "더디게"), -1),
}
_COMPARATIVES = {"more": 1, "less": -1}
_SHIFTS = {1: ("acceler", "quicken", "가속", "빨라"), -1: ("slow", "deceler", "둔화", "느려")}
_GROWTH = words("growth Growth 성장률 성장세 증가율 증가세 성장") | {"growth rate"}
_SINCE = words("since 이후 이래 만에")
_LINKING = words("is has was had been also")
PEAKS = {
    **dict.fromkeys(("peak", "peaked", "정점", "고점"), 1),
    **dict.fromkeys(("trough", "bottomed", "저점", "바닥"), -1),
}
_SUPERLATIVES = {
    **dict.fromkeys(("largest", "biggest", "highest", "deepest", "widest"), 1),
    **dict.fromkeys(("smallest", "lowest", "narrowest", "thinnest"), -1),
}
COURSE_WORDS = RUNNING | {*_PACES, *PEAKS, *_GROWTH, *_SUPERLATIVES, "가장"}


def pace_beside(tokens: list[Token], index: int) -> int:
    """Of a rise or a fall: 1 for "grew faster" and 매출보다 빨리 늘었다, -1 for "more slowly"."""
    if tokens[index].korean:
        adverb = at(tokens, index - 1)
        compares = any(each.kind == "than" or each.text == "더" for each in tokens[max(index - 4, 0) : index])
        compares = compares or at(tokens, index - 2).particle.startswith("보다")
        return _PACES.get(adverb.text + adverb.particle, 0) * compares
    adverb = at(tokens, position := step(tokens, index, 1))
    if adverb.text in _COMPARATIVES:
        return _COMPARATIVES[adverb.text] * _PACES.get(at(tokens, position + 1).text, 0)
    return _PACES.get(adverb.text, 0) * adverb.text.endswith("er")


def shift_of_growth(tokens: list[Token], index: int) -> tuple[int, int]:
    """After "growth" or 성장세: where the word is that says it quickened (1) or slowed (-1), and which."""
    if tokens[index].text not in _GROWTH:
        return index, 0
    position = step(tokens, index, 1)
    while at(tokens, position).text in _LINKING and position < index + 4:
        position += 1
    return position, next(
        (way for way, stems in _SHIFTS.items() if at(tokens, position).text.startswith(stems)), 0
    )


def period_of_a_peak(tokens: list[Token], index: int) -> When | None:
    """2021년을 정점으로, "the 2021 peak", "peaked in 2021"."""
    word, before = tokens[index], at(tokens, index - 1)
    if word.korean and before.kind == "number" and before.particle in {"을", "를"}:
        before = at(tokens, index - 2)
    elif not word.korean and at(tokens, index + 1).kind == "at":
        after = beside(tokens, index, 1, ("at", "glue", "number"))
        before = after if after.kind == "period" else before
    is_named = (
        before.kind == "period"
        and any(map(str.isdigit, before.text))
        and before.particle in {"", "을", "를", "이", "가", "의", "'s"}
    )
    when: When | None = before.value if is_named else None
    return when if when and when.year and not (when.since or when.month) else None


def superlative_at(tokens: list[Token], index: int) -> int:
    """1 for "largest" and 가장 많았다, -1 for "lowest". Not "second largest" or "largest since"."""
    word, after = tokens[index], at(tokens, index + 1)
    if at(tokens, index - 1).text in {"second", "third", "next"} or any(
        each.text in _SINCE for each in tokens
    ):
        return 0
    if word.text == "가장":
        return {"higher": 1, "lower": -1}.get(after.kind, 0) * (
            not at(tokens, index + 2).kind or ends_clause(after)
        )
    return _SUPERLATIVES.get(word.text, 0)
