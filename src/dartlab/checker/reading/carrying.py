"""The company, period, span and baseline that a sentence leaves for the next."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.lexicon import Metric, terms_of
from dartlab.checker.reading.mentions import Draft, Scene
from dartlab.checker.reading.neighbours import (
    METRICS,
    NEIGHBOURS,
    SIGNS,
    TOPICS,
    at,
    beside,
    has,
    has_any,
    particle_of,
    says_any,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Entity

_TOPICS = ("은", "는", "이란", "란")
_THEN = ("당시", "그때", "그해", "그 해", "that year", "that quarter")
_BREAKING_DOWN = words("comprising consisting including because") | {"made up", "split between"}
_DWARFING = words("outstripped outweighed outran")
_EXCUSING = words("flattered inflated included")
_TELLING = METRICS | SIGNS
_OUTDOING = ("제쳤", "제치", "앞질", "앞서", "앞섰", "추월", "따돌", "넘", "웃", "상회", "하회", "밑")


def carry_periods(
    tokens: list[Token],
    texts: set[str],
    context: Context,
    scene: Scene,
    drafts: list[Draft],
    claims: list[Claim],
) -> None:
    context.looked_back = None
    for token in tokens[:3]:
        if token.looks_back and token.kind == "period" and not token.baseline and token.value.year:
            context.looked_back = token.value
    if not claims and context.looked_back and not has_any(tokens, _TELLING):
        context.whens = (context.looked_back,)  # 전년에는 상황이 달랐다
        return
    context.since = _year_since(tokens) if "since" in texts else None
    if not claims and has(tokens, "period"):
        if context.when and (years := _years_recalled(tokens)):
            context.looked_back = context.when.earlier(years=years)
        if base := _base_named(tokens):
            context.whens, context.baseline = _latest_named(tokens, scene), Subject(when=base)
            return
    if not claims and scene.whens == context.whens and len(scene.whens) == 1 and not scene.whens[0].since:
        return  # a remark that names no other period
    stated = [draft for number, draft in enumerate(drafts) if not claims[number].exempt]
    previous = context.when
    context.whens = _carried_periods(scene, stated) if claims else _latest_named(tokens, scene)
    if previous and stated and stated[-1].token.particle == "에서":
        context.whens = (previous,)  # it only said where the last figure came from
    now = context.when
    ranges = [when for when in scene.whens if when.since]
    context.named_span = ranges[-1] if ranges else context.named_span
    alike = _dated_alike(stated, now) if now and not ranges else []
    if alike and context.span and _goes_on_from(context.span, alike[0], tokens):
        context.span = replace(alike[-1], since=context.span.since)
    elif ranges or len(alike) > 1:
        context.span = ranges[-1] if ranges else replace(alike[-1], since=replace(alike[0], since=None))
    elif now and (start := _start_of_a_rate(claims)):
        context.span = replace(now, since=start)
    elif now != previous and not context.listing:
        context.span = None
    if len(compared := _quarters_compared_with(claims)) == 1:
        context.baseline = Subject(when=compared.pop())
    elif not context.listing and (claims or now != previous):
        context.baseline = None


def _dated_alike(stated: list[Draft], now: When) -> list[When]:
    """The periods that the figures were given, of the same kind as the one under discussion, in order."""
    dated = {}
    for draft in stated:
        is_dated = draft.dated_here or draft.token.baseline or "placed" in draft.named
        if is_dated and not (draft.token.depth and draft.token.baseline):
            for when in draft.scene.whens:
                dated[when.order] = when
    return [
        when
        for _, when in sorted(dated.items())
        if when.quarter is None is now.quarter or when.part == now.part
    ]


def _quarters_compared_with(claims: list[Claim]) -> set[When]:
    return {
        when
        for claim in claims
        if claim.against and (when := claim.against.when) and when.quarters_back + (when.quarter or 0)
    }


def _goes_on_from(span: When, first: When, tokens: list[Token]) -> bool:
    """ "It then rebounded in 2024 and 2025" adds to the years that the last sentence gave."""
    is_next = first.part == span.part and first.order > span.order
    return is_next and says_any(tokens[:3], ("then", "이후"))


def excused_period(tokens: list[Token], texts: set[str], scene: Scene, context: Context) -> When | None:
    """One that a remark names only to explain the present one: "the prior year included a one-off gain"."""
    periods = [token for token in tokens if token.kind == "period"]
    if not (periods and context.when and scene.companies == context.companies):
        return None
    last: When = periods[-1].value
    is_the_year_before = last.order == context.when.earlier(years=1).order
    explains = "기저효과" in texts or (periods[-1].looks_back and not texts.isdisjoint(_EXCUSING))
    is_a_gloss = periods[-1].text.startswith("calendar") and "covers" in texts
    return last if is_a_gloss or (is_the_year_before and explains) else None


def _year_since(tokens: list[Token]) -> When | None:
    """The sentence's one year, if it follows "since"."""
    dated = [index for index, token in enumerate(tokens) if token.kind == "period" and token.value.year]
    is_a_start = len(dated) == 1 and beside(tokens, dated[0], -1).text == "since"
    is_a_record = any(token.text.endswith(("first", "est", "worst", "most")) for token in tokens)
    return tokens[dated[0]].value if is_a_start and not is_a_record else None


def _years_recalled(tokens: list[Token]) -> int:
    """After 5년 전과는 다르다, 당시 is five years ago."""
    asides = (each for each in tokens if each.kind == "period" and (each.baseline or each.passing))
    return next((each.value.years_back for each in asides if each.korean), 0)


def _base_named(tokens: list[Token]) -> When | None:
    """2020년과 비교해 보자, 전분기보다 좋아졌다: the changes that follow are on that period."""
    bases = [token for token in tokens if token.baseline and token.kind == "period"]
    if len(bases) != 1 or has(tokens, "metric"):
        return None
    return (
        bases[0].value
        if bases[0].value.quarters_back or (bases[0].text[0].isdigit() and bases[0].value.year)
        else None
    )


def point_back(tokens: list[Token], context: Context) -> None:
    """당시 and "that year", after a sentence about the year before or about the years since one."""
    for token in tokens if context.since else ():
        token.value = context.since if token.text == "that year" else token.value
    if context.looked_back and any(
        token.text.lower() in _THEN or (token.text, after.text) in {("then", "was"), ("then", "were")}
        for token, after in pairwise([*tokens[:4], at(tokens, 4)])
    ):
        context.whens = (context.looked_back,)


def _latest_named(tokens: list[Token], scene: Scene) -> tuple[When, ...]:
    """ "2025 beat the record set in 2024" goes on about 2025."""
    whens = _carried_periods(scene, [])
    first = next(
        (each for each in tokens if each.kind == "period" and not (each.passing or each.baseline)), None
    )
    if first is None or len(whens) != 1 or first.value.since or first.looks_back:
        return whens
    is_later = first.value.year and whens[0].year and first.value.year > whens[0].year
    is_singled_out = first.value.year and scene.whens[-1].since and not first.korean
    return (first.value,) if is_later or is_singled_out else whens


def _start_of_a_rate(claims: list[Claim]) -> When | None:
    """ "Has compounded at 12% since 2022"."""
    for claim in claims:
        if claim.operation == "cagr" and claim.against and claim.against.when and claim.against.when.year:
            return claim.against.when
    return None


def _end_of(when: When) -> When:
    if not when.since:
        return when
    return When(when.year) if when.is_a_total else replace(when, since=None)


def _carried_periods(scene: Scene, stated: list[Draft]) -> tuple[When, ...]:
    """After several years, the talk goes on about the latest."""
    whens = tuple(map(_end_of, scene.whens))
    if not whens and stated and not stated[0].token.baseline:
        return tuple(when for when in stated[0].scene.whens if not when.since)
    if len(whens) != 1 or all(draft.scene.whens == whens for draft in stated):
        return whens
    series = [
        when
        for draft in stated
        if not draft.token.baseline and not draft.token.depth
        for when in draft.scene.whens
        if (when.part == whens[0].part or (when.year or 0) > (whens[0].year or 0) > 0) and not when.since
    ]
    return (max([*whens, *series], key=lambda when: when.order),)


def carried_accounts(tokens: list[Token], scene: Scene) -> tuple[Metric, ...]:
    """Of a remark. One that defines a term goes on about the term, not about what it is made of."""
    named = [index for index, token in enumerate(tokens) if token.kind == "metric" and not token.passing]
    if len(named) < 2 or len(scene.metrics) != 1:
        return scene.metrics
    term, rest = tokens[named[0]], [tokens[index] for index in named[1:]]
    if term.korean:
        defines = term.particle in _TOPICS and not any(each.particle in TOPICS for each in rest)
    else:
        defines = at(tokens, named[0] + 1).text in {"is", "equals", "="}
    return (term.value,) if defines and terms_of(term.value) else scene.metrics


def carried_companies(
    tokens: list[Token], named: list[int], scene: Scene, before: tuple[Entity, ...]
) -> tuple[Entity, ...]:
    """The last one named, unless it was only an object: "earned by Apple", 기아의 이익을 제쳤다."""
    if len(scene.companies) != 1 or not named or scene.companies == before:
        return scene.companies
    is_a_remark = not has(tokens, "number") and not tokens[named[0]].korean
    for index in reversed(named):
        if not (
            _is_an_object(tokens, index)
            or (is_a_remark and index > named[0] and not _opens_a_clause(tokens, index))
        ):
            return scene.companies if index == named[-1] else tokens[index].value
    return before or scene.companies


def _opens_a_clause(tokens: list[Token], index: int) -> bool:
    link = beside(tokens, index, -1)
    return (
        link.kind in {"stop", "comma", "colon", "and"}
        or link.text in {"is", "was", "as"}
        or (tokens[index].particle == "'s" and link.kind == "plain")
    )


def _is_an_object(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if not token.korean:
        link = beside(tokens, index, -1)
        is_outdone = link.kind in {"against", "over", "higher"} or link.text in _DWARFING
        return is_outdone or link.kind in {"by", "to"} or (link.text == "with" and index > 3)
    if particle_of(tokens, index) in {"을", "를"}:
        return any(each.text.startswith(_OUTDOING) for each in tokens[index : index + 10])
    if token.particle in {"과", "와", "에", "로", "으로"}:
        return not has(tokens, "number")
    rest = (
        each.particle for each in tokens[index + 1 : index + 8] if each.particle and each.particle != "의"
    )
    return (
        token.particle == "의"
        and next(rest, "") in {"을", "를", "마저", "까지"}
        and any(each.text.startswith(_OUTDOING) for each in tokens[index : index + 10])
    )


def before_its_parts(tokens: list[Token], drafts: list[Draft]) -> int:
    """How many figures stand before "made up of": the talk goes on about the whole."""
    for number, (whole, part) in enumerate(pairwise(drafts[:NEIGHBOURS]), 1):
        link = tokens[whole.tail : part.index][-4:]
        is_listed = link and link[-1].text == ":" and len(drafts) - number == 2 and part.token.value.is_amount
        if whole.token.value.is_amount and (is_listed or says_any(link, _BREAKING_DOWN)):
            return number
    return len(drafts)


def ends_in_a_cause(tokens: list[Token], last: Draft) -> bool:
    """ "…a loss of $3B, when fuel costs soared": the talk goes on about the loss."""
    link = beside(tokens, last.tail - 1, 1, ("comma", "cite"))
    return link.text in {"when", "because", "as"} and not last.token.baseline
