"""What is said of an account's course with no figure: a run of years, a pace, a peak or an extreme."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.bearings import (
    Figures,
    accounts_meant,
    clause_around,
    is_of_the_filings,
    loose_bearing,
    names_an_account,
    periods_within,
    read_bearing,
    stated_figures,
)
from dartlab.checker.reading.claims import Bearing, Context
from dartlab.checker.reading.neighbours import (
    MOVES,
    TOPICS,
    at,
    beside,
    ends_clause,
    has,
    is_hedged,
    particle_of,
    says_any,
    step,
    words,
)
from dartlab.checker.reading.predicates import (
    is_asserted,
)
from dartlab.checker.reading.runs import RUNNING, run_within
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way
from dartlab.checker.reading.when import When

_PACES = {
    **dict.fromkeys(("faster", "quickly", "rapidly", "빠르게", "빨리", "가파르게"), 1),
    **dict.fromkeys(("slower", "slowly", "느리게", "더디게"), -1),
}
_COMPARATIVES = {"more": 1, "less": -1}
_SHIFTS = {1: ("acceler", "quicken", "가속", "빨라"), -1: ("slow", "deceler", "둔화", "느려")}
_GROWTH = words("growth Growth 성장률 성장세 증가율 증가세 성장") | {"growth rate"}
_SINCE = words("since 이후 이래 만에")
_MOST = 12  # in one sentence
_LINKING = words("is has was had been also")
_PEAKS = {
    **dict.fromkeys(("peak", "peaked", "정점", "고점"), 1),
    **dict.fromkeys(("trough", "bottomed", "저점", "바닥"), -1),
}
_SUPERLATIVES = {
    **dict.fromkeys(("largest", "biggest", "highest", "deepest", "widest"), 1),
    **dict.fromkeys(("smallest", "lowest", "narrowest", "thinnest"), -1),
}
COURSE_WORDS = RUNNING | {*_PACES, *_PEAKS, *_GROWTH, *_SUPERLATIVES, "가장"}
_ENDS_A_PHRASE = MOVES | words("comma stop aside colon number loss positive")


def courses(
    tokens: list[Token], figures: Figures, baselines: list[Baseline], context: Context
) -> Iterator[Bearing]:
    """A run of years, a pace or a peak is checked even where a figure has taken the direction word."""
    telling = [
        index for index, token in enumerate(tokens) if token.kind in MOVES or token.text in COURSE_WORDS
    ]
    for index in telling[:_MOST] if is_of_the_filings(context) else ():
        word = tokens[index]
        verb, shift = _shift_of_growth(tokens, index)
        if shift:
            yield from _shift(tokens, index, verb, shift, context)
        elif word.text in _PEAKS and (when := _period_of_a_peak(tokens, index)) and not is_hedged(tokens):
            peak = loose_bearing(tokens, word, _PEAKS[word.text], context)
            yield replace(peak, metrics=(*peak.metrics, *context.metrics), whens=(when,), course="peak")
        elif word.text == "growth" and at(tokens, index - 1).text == "of" and not is_hedged(tokens):
            if (run := run_within(tokens, _phrase(tokens, index))) and not has(tokens, "part"):
                yield replace(loose_bearing(tokens, word, 1, context), run=run)
        elif word.kind in MOVES:
            run, pace = run_within(tokens, _phrase(tokens, index)), _pace_beside(tokens, index)
            if (run or pace) and (bearing := read_bearing(tokens, index, figures, baselines, context)):
                named = periods_within(tokens, range(len(tokens))) if run else ()  # it may end with any
                yield replace(bearing, run=run, pace=0 if run else pace, whens=(*bearing.whens, *named[-1:]))
            elif run and word.kind in {"up", "down"} and not (has(tokens, "part") or is_hedged(tokens)):
                bearing = loose_bearing(tokens, word, way(word), context)
                later = periods_within(tokens, range(index, len(tokens))) if word.korean else ()
                yield replace(bearing, run=run, whens=later)
        elif extreme := _superlative_at(tokens, index):
            yield from _extreme(tokens, index, extreme, figures, context)


def _extreme(
    tokens: list[Token], index: int, way: int, figures: Figures, context: Context
) -> Iterator[Bearing]:
    """ "The largest loss was in Q3", 2022년이 가장 많았다: of the periods that the text gives."""
    clause = clause_around(tokens, index)
    whens = [tokens[each] for each in clause if tokens[each].kind == "period" and tokens[each].value.year]
    whens = whens[-1:] if whens[-1:] == [at(tokens, index - 1)] else whens
    heads = [each for each in clause if names_an_account(tokens[each]) and tokens[each].kind != "glue"]
    others = (
        each.kind in {"word", "part", "change", "up", "down", "gap"}
        for each in tokens[clause.start : index + 3]
    )
    if (
        len(whens) != 1
        or whens[0].baseline
        or whens[0].passing
        or whens[0].value.since
        or any(others)
        or is_hedged(tokens)
    ):
        return
    head = next((each for each in heads if each > index), -1) if not tokens[index].korean else -1
    head = (
        head
        if head in (index + 1, index + 2)
        else next((each for each in reversed(heads) if each < index), -1)
    )
    is_its_subject = head > index or particle_of(tokens, max(head, 0)) in {"", *TOPICS}
    if head >= 0 and is_its_subject and (metrics := accounts_meant(tokens, head, stated_figures(figures))):
        bearing = loose_bearing(tokens, tokens[index], way, context)
        yield replace(bearing, metrics=metrics, whens=(whens[0].value,), course="extreme")


def _shift(tokens: list[Token], growth: int, verb: int, way: int, context: Context) -> Iterator[Bearing]:
    """ "Growth is slowing": of the account before the word, or else of any that the text gives."""
    owner = at(tokens, growth - 1)
    is_another = owner.kind in {"word", "part", "vague"} and owner.particle in {"", "의", "'s"}
    if not (is_another or is_hedged(tokens)) and is_asserted(tokens, verb):
        metrics = (owner.value,) if owner.kind == "metric" else ()
        yield replace(
            loose_bearing(tokens, tokens[verb], 1, context), metrics=metrics, pace=way, course="shift"
        )


def _phrase(tokens: list[Token], index: int) -> range:
    """Where a word's own "for three years running" or 3년 연속 may stand."""
    if tokens[index].korean:
        around = range(index - 1, max(index - 6, -1), -1)
    elif at(tokens, index - 1).text == "of":  # "a third straight year of decline"
        around = range(index - 2, max(index - 4, -1), -1)
    else:
        is_a_noun = at(tokens, index - 1).text in {"annual", "yearly"}  # "a third straight annual decline"
        around = range(index - 2, index - 1) if is_a_noun else range(index + 1, min(index + 9, len(tokens)))
    return around[: len(list(takewhile(lambda each: _is_in_a_phrase(tokens[each]), around)))]


def _is_in_a_phrase(token: Token) -> bool:
    return token.kind not in _ENDS_A_PHRASE and not ends_clause(token)


def _pace_beside(tokens: list[Token], index: int) -> int:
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


def _shift_of_growth(tokens: list[Token], index: int) -> tuple[int, int]:
    """After "growth" or 성장세: where the word is that says it quickened (1) or slowed (-1), and which."""
    if tokens[index].text not in _GROWTH:
        return index, 0
    position = step(tokens, index, 1)
    while at(tokens, position).text in _LINKING and position < index + 4:
        position += 1
    return position, next(
        (way for way, stems in _SHIFTS.items() if at(tokens, position).text.startswith(stems)), 0
    )


def _period_of_a_peak(tokens: list[Token], index: int) -> When | None:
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


def _superlative_at(tokens: list[Token], index: int) -> int:
    """1 for "largest" and 가장 많았다, -1 for "lowest". Not "second largest" or "largest since"."""
    word, after = tokens[index], at(tokens, index + 1)
    if at(tokens, index - 1).text in {"second", "third", "next"} or says_any(tokens, _SINCE):
        return 0
    if word.text == "가장":
        return {"higher": 1, "lower": -1}.get(after.kind, 0) * (
            not at(tokens, index + 2).kind or ends_clause(after)
        )
    return _SUPERLATIVES.get(word.text, 0)
