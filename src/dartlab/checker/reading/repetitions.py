"""A figure that is said to hold in every one of several years: 매년, "in each of those years"."""

from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.bases import A_YEAR_EARLIER
from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.clauses import words_around
from dartlab.checker.reading.cues import cue
from dartlab.checker.reading.lists import each_period
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at, beside, says_any, words
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_EVERY_YEAR = words("매년 매해 해마다") | {"every year", "each year", "Every year", "Each year"}
_ALL = words("each every all both most Each Every")
_YEARS = words("year years them along time")
# These may also be said of one year, or of a rise that ends in the figure.
_ALWAYS = words("throughout consistently always since 줄곧 꾸준히 항상 늘 내내 계속 언제나")
_OF_THE_LATEST = words("first now 처음 처음으로 현재 이제")
_YEARLY = words("annually 연") | {"a year", "per year"}
REPEATING = _EVERY_YEAR | _ALL | _ALWAYS | _YEARLY | {"after", "time", "모두"}


def years_throughout(tokens: list[Token], draft: Draft, context: Context) -> tuple[When, ...] | None:
    """None if it is said of one period, and empty if the text does not say of which years."""
    whens, bound = draft.scene.whens, draft.token.value.bound
    if draft.token.baseline or draft.token.depth or len(whens) != 1 or "placed" in draft.named:
        return None
    last, clause = replace(whens[0], since=None), words_around(tokens, draft)
    is_sure = any(_means_every_year(tokens, index) for index in clause)
    texts = {tokens[index].text for index in clause}
    words_for_it = _ALWAYS if bound in {"near", "just_over", "just_under"} else _ALWAYS | _YEARLY
    if not is_sure and not texts.isdisjoint(_OF_THE_LATEST):
        return None
    if last.quarter or not (is_sure or (bound and not texts.isdisjoint(words_for_it))):
        return None
    if whens[0].since:
        return tuple(each_period(whens[0]))
    for index in clause:
        when = tokens[index].value if tokens[index].kind == "period" else When()
        if when.length > 1 and not when.year and last.year:
            span = replace(last, since=last.earlier(years=when.length - 1))
            return tuple(each_period(span)) if context.recent or context.span or draft.dated_here else ()
        if when.year and (beside(tokens, index, -1).text == "since" or at(tokens, index + 1).text == "이후"):
            return tuple(each_period(replace(last, since=when)))
    if draft.dated_here and not is_sure:
        return None
    if context.span and context.span.order == last.order:
        return tuple(each_period(context.span))
    return () if is_sure or not texts.isdisjoint(_ALWAYS - {"since"}) else None


def is_a_yearly_step(tokens: list[Token], draft: Draft) -> bool:
    """ "Fell by $4B a year" is not the fall over all the years."""
    texts = {at(tokens, draft.index + side).text for side in (-1, 1)}
    return draft.token.value.is_amount and not texts.isdisjoint(_EVERY_YEAR | _YEARLY)


def _means_every_year(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.text in _ALL:
        rest = takewhile(lambda each: each.kind in {"plain", "of", "glue", "period"}, tokens[index + 1 :][:5])
        is_of_time = any(each.text in _YEARS or each.text.endswith(" years") for each in rest)
        return is_of_time and (at(tokens, index - 1).kind == "at" or at(tokens, index + 1).text == "along")
    is_repeated = token.text == "after" and at(tokens, index - 1).text == at(tokens, index + 1).text == "year"
    is_the_whole = token.text == "time" and at(tokens, index - 1).text in {"whole", "entire"}
    is_all = token.text in {"모두", "내내"} and at(tokens, index - 1).text.endswith((" 해", "개년"))
    return token.text in _EVERY_YEAR or is_all or is_the_whole or is_repeated


def grow_each_year(tokens: list[Token], draft: Draft, claim: Claim) -> None:
    """해마다 20% 넘게 성장했다 must hold for every year, and not only on average."""
    start = claim.against and claim.against.when
    if says_any(tokens, ("평균", "average")):
        return
    if (
        cue(tokens, draft, ("cagr",)).text in _EVERY_YEAR
        and len(claim.subjects) == 1
        and start
        and start.year
    ):
        subject = claim.subjects[0]
        years = each_period(replace(subject.when or start, since=start))[1:]
        claim.operation, claim.against = "change", Subject(when=A_YEAR_EARLIER)
        claim.subjects = tuple(replace(subject, when=year) for year in years)
