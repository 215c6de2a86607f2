"""Lists of figures matched with lists of companies, accounts or periods: 각각, "respectively", A → B → C."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.calendars import own_year
from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.implied import SUMMING
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at, has, step
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Entity

_LONGEST_RANGE = 24
SEPARATORS = frozenset({"comma", "and", "to", "cite", "glue", "against"})


def add_up(claim: Claim, draft: Draft, earlier: list[Draft], context: Context) -> None:
    """One amount said of several companies or two years "combined" is their sum."""
    summing = SUMMING & {word.lower() for word in claim.unknown}
    subjects = claim.subjects
    if len(subjects) == 1 and subjects[0].when and subjects[0].when.is_a_total:
        claim.unknown = tuple(word for word in claim.unknown if word.lower() not in summing)
        return
    if summing and len(subjects) == 1 and "company" not in draft.named and not context.in_table:
        stated = [*context.recent, *(each.scene.subject() for each in earlier)]
        subjects = tuple(
            replace(subjects[0], company=each) for each in dict.fromkeys(each.company for each in stated)
        )
        if len(subjects) == 1 and len(earlier) > 1 and not draft.named:
            subjects = tuple(stated[-2:])
    if not summing or len(subjects) < 2 or len(subjects) > max(len({each.company for each in subjects}), 2):
        return
    first, second, *more = subjects
    apart = first.company != second.company or (first.when != second.when and first.metric == second.metric)
    if apart and first.metric and first.metric.unit == "amount":
        if claim.operation == "level" and not claim.against:
            claim.operation, claim.subjects, claim.against, claim.plus = "sum", (first,), second, tuple(more)
        elif claim.operation == "change" and first.when == second.when:
            claim.subjects, claim.plus = (first,), (second, *more)
            claim.against = claim.against and Subject(when=claim.against.when)
        else:
            return
        claim.unknown = tuple(word for word in claim.unknown if word.lower() not in summing)


def each_period(span: When) -> list[When]:
    last = replace(span, since=None, length=0)
    if span.since is None or last.year is None or span.since.year is None:
        return [last]
    by_quarter = last.part == span.since.part == "quarter"
    found = [last]
    while found[-1].order > span.since.order and len(found) < _LONGEST_RANGE:
        found.append(found[-1].earlier(quarters=1) if by_quarter else found[-1].earlier(years=1))
    return found[: span.length or None][::-1]  # "the two years to 2025" are 2024 and 2025


def distribute(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    for run in _runs(tokens, drafts):
        if all("period" in each.trailing for each in run):
            continue  # 5조 원(2023년)에서 7조 원(2025년)으로
        first, last = run[0], run[-1]
        lead = tokens[max(first.index - 12, 0) : last.tail + 3]
        respective = has(lead, "each") or _answers_two_companies(run, drafts)
        whens = last.scene.whens if "period" in last.trailing else first.scene.whens
        length = next((token.value.length for token in lead if token.kind == "period"), 0)
        if len(whens) == 1 and whens[0].since:
            whens = tuple(each_period(whens[0]))
        elif len(whens) == 1 and whens[0].quarter == len(run) > 2 and _is_a_run_of_quarters(tokens, first):
            whens = tuple(When(whens[0].year, "quarter", place + 1) for place in range(len(run)))
        elif len(whens) == 1 and len(run) == 4 and _is_a_year_by_quarters(whens[0], lead):
            whens = tuple(When(whens[0].year, "quarter", place + 1) for place in range(4))
        elif len(whens) == 1 and length == len(run):
            whens = tuple(whens[0].earlier(years=back) for back in reversed(range(length)))
        elif (
            (len(run) > 2 or respective)
            and context.span
            and not (first.dated_here or _compares_companies(context))
        ):
            whens = tuple(each_period(context.span))
        if at(tokens, first.tail).kind == "to":  # an arrow runs forward in time, whatever the title's order
            whens = tuple(sorted(whens, key=lambda when: when.order))
        lists = {
            "companies": _companies_after(tokens, last) or last.scene.companies,
            "metrics": last.scene.metrics,
            "whens": whens,
        }
        fitting = [name for name, items in lists.items() if len(items) == len(run)]
        if len(fitting) > 1:  # the list named last is the one that the figures answer
            order = [
                {"company": "companies", "metric": "metrics", "period": "whens"}.get(token.kind)
                for token in lead
            ]
            fitting.sort(
                key=lambda name: max((at for at, kind in enumerate(order) if kind == name), default=-1)
            )
        owners = [] if fitting or first is not drafts[0] else _each_company(tokens, run, context)
        for place, draft in enumerate(run):
            if owners and (company := owners[place].company):
                when = owners[place].when
                draft.scene.companies, draft.scene.whens = (company,), (when,) if when else draft.scene.whens
                draft.named.add("placed")
            elif fitting:
                setattr(draft.scene, fitting[-1], (lists[fitting[-1]][place],))
                draft.named.add("placed")
            elif respective:
                _follow_earlier(draft, first, place, len(run), drafts[: drafts.index(first)][-12:], context)
        if not first.token.korean:
            _date_run(tokens, run)


def _date_run(tokens: list[Token], run: list[Draft]) -> None:
    """ "$5B and $6B, respectively, in 2024"."""
    position = step(tokens, run[-1].index, 1, ("comma", "each", "at"))
    year, is_last = at(tokens, position), at(tokens, position + 1).kind not in {"and", "comma"}
    if (
        year.kind == "period"
        and not year.baseline
        and is_last
        and has(tokens[run[-1].index : position], "each")
    ):
        for draft in run:
            draft.scene.whens = (year.value,)


def _answers_two_companies(run: list[Draft], drafts: list[Draft]) -> bool:
    """ "A made 5 and B made 2, on revenue of 31 and 21"."""
    is_of_rates = run[0].token.value.kind == "percent" and not run[-1].named - {"period"}
    if len(run) == 2 and not run[0].named and (is_of_rates or all(each.token.baseline for each in run)):
        pair = drafts[: drafts.index(run[0])][-2:]  # "A and B, up from C and D", or "down 1% and 8%"
        if len({each.scene.metrics for each in pair if "metric" in each.named}) == 2:
            return not is_of_rates or all(
                each.token.value.is_amount or run[0].token.baseline for each in pair
            )
    if len(run) != 2 or run[0].named != {"metric"} or run[1].named or run[1].token.baseline:
        return False
    pair = drafts[: drafts.index(run[0])][-2:]
    return len({each.scene.companies for each in pair if "company" in each.named}) == 2


def _companies_after(tokens: list[Token], last: Draft) -> tuple[Entity, ...]:
    """ "75%, 47% and 60% for NVIDIA, Apple and Alphabet"."""
    if at(tokens, last.index + 1).kind != "at":
        return ()
    listed = takewhile(lambda each: each.kind in {"company", "comma", "and"}, tokens[last.index + 2 :][:24])
    return tuple(company for each in listed if each.kind == "company" for company in each.value)


def _each_company(tokens: list[Token], run: list[Draft], context: Context) -> list[Subject]:
    """13% 대 32% and "margins were 3% and 1%", with no names, are in the order of the text's companies."""
    link, lead = at(tokens, run[0].tail), tokens[: run[-1].tail]
    last = context.recent[-len(context.last_stated) :] if context.last_stated else []
    last = [*last, *(each for claim in context.last_claims for each in claim.subjects)]
    if {*context.companies, *(each.company for each in last)} != set(context.cast):
        return []  # the talk has moved on to one of them
    is_ranked = any(each.kind in {"higher", "lower"} or each.text in {"It", "Its", "it"} for each in lead)
    if (link.kind == "against" and is_ranked) or link.kind == "to" or len(context.cast) != len(run):
        return []
    if has(lead, "company") or has(lead, "period") or run[0].token.baseline:
        return []
    stated = list(dict.fromkeys(each.company for each in reversed(context.recent)))[::-1]
    order = stated if set(stated) == set(context.cast) else context.cast
    whens = {each.company: each.when for claim in context.last_claims[::-1] for each in claim.subjects[:1]}
    return [Subject(each, when=whens.get(each) or own_year(each, context)) for each in order]


def _compares_companies(context: Context) -> bool:
    return len({each.company for each in context.recent[-2:]}) > 1


def _is_a_run_of_quarters(tokens: list[Token], first: Draft) -> bool:
    """1~3분기 is a total before one figure, and three quarters before three."""
    lead = tokens[max(first.index - 12, 0) : first.index]
    return (
        first.scene.whens[0].part == "ytd"
        and len(first.scene.companies) == len(first.scene.metrics) == 1
        and any(token.kind == "period" and token.value.part == "ytd" for token in lead)
    )


def _is_a_year_by_quarters(when: When, lead: list[Token]) -> bool:
    named = any(token.text.lower().endswith(("quarters", "quarterly", "분기별")) for token in lead)
    return (named or when.part == "some_quarter") and bool(when.year) and not when.quarter


def _follow_earlier(
    draft: Draft, first: Draft, place: int, count: int, earlier: list[Draft], context: Context
) -> None:
    """각각 with no list of its own goes through the figures just given."""
    stated = [other for other in earlier if not other.token.baseline or "company" in other.named]
    stated = [other for other in stated if other.token.value.kind not in {"points", "times"}] or stated
    last = [claim.subjects[0] for claim in context.last_claims if claim.subjects]
    is_of_each = len(last) == len({each.company for each in last}) == count
    subjects = [other.scene.subject() for other in stated] or (last if is_of_each else context.recent)
    if "metric" in first.named:
        alike = [each for each in subjects if (each.metric,) == first.scene.metrics]
        subjects = alike if len(alike) >= count else subjects
    if "metric" in first.named and len({replace(each, metric=None) for each in subjects[-count:]}) == 1:
        subjects = list(
            {replace(each, metric=None): each for each in subjects}.values()
        )  # two figures of each
    if len(subjects) < count - place:
        return
    subject = subjects[place - count]
    for kind, name, item in (
        ("company", "companies", subject.company),
        ("metric", "metrics", subject.metric),
        ("period", "whens", subject.when),
    ):
        is_shared = kind == "metric" and len({each.metric for each in subjects[-count:]}) == 1
        if item and kind not in first.named and not (is_shared and draft.scene.metrics):
            setattr(draft.scene, name, (item,))
    if "scope" not in first.named:
        draft.scene.scope = subject.scope
    draft.named.add("placed")


def _runs(tokens: list[Token], drafts: list[Draft]) -> Iterator[list[Draft]]:
    run: list[Draft] = []
    for draft in drafts:
        if run and draft.token.depth > run[-1].token.depth and len(run) < _LONGEST_RANGE:
            continue
        if run and not (len(run) < _LONGEST_RANGE and _follows(tokens, run[-1], draft)):
            if len(run) > 1:
                yield run
            run = []
        run.append(draft)
    if len(run) > 1:
        yield run


def _follows(tokens: list[Token], earlier: Draft, draft: Draft) -> bool:
    depth = draft.token.depth
    if earlier.token.particle not in {"", "와", "과"} or earlier.token.depth != depth:
        return False
    kinds = {earlier.token.value.kind, draft.token.value.kind}
    between = tokens[earlier.index + 1 : draft.index][:30]
    alike = len(kinds) == 1 or kinds == {"bare", "money"}
    return alike and all(token.kind in SEPARATORS or token.depth > depth for token in between)
