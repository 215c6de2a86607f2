"""Lists of figures matched with lists of companies, accounts or periods: 각각, "respectively", A → B → C."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.heads import noun_after_brackets, period_of_the_verb
from dartlab.checker.reading.implied import SUMMING
from dartlab.checker.reading.korean import is_adnominal
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at, beside, ends_clause, has, past_brackets, step
from dartlab.checker.reading.periods import When
from dartlab.checker.reading.tokens import Token

_LONGEST_RANGE = 24
_SEPARATORS = frozenset({"comma", "and", "to", "cite", "glue", "against"})


def add_up(claim: Claim) -> None:
    """One amount said of two companies or years "combined" is their sum."""
    summing = SUMMING & {word.lower() for word in claim.unknown}
    if not summing or len(claim.subjects) != 2:
        return
    first, second = claim.subjects
    apart = first.company != second.company or (first.when != second.when and first.metric == second.metric)
    if apart and first.metric and first.metric.unit == "amount":
        claim.operation, claim.subjects, claim.against = "sum", (first,), second
        claim.unknown = tuple(word for word in claim.unknown if word.lower() not in summing)


def each_period(span: When) -> list[When]:
    last = replace(span, since=None)
    if span.since is None or last.year is None or span.since.year is None:
        return [last]
    by_quarter = last.part == span.since.part == "quarter"
    found = [last]
    while found[-1].order > span.since.order and len(found) < _LONGEST_RANGE:
        found.append(found[-1].earlier(quarters=1) if by_quarter else found[-1].earlier(years=1))
    return found[::-1]


def distribute(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    for run in _runs(tokens, drafts):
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
        lists = {"companies": last.scene.companies, "metrics": last.scene.metrics, "whens": whens}
        fitting = [name for name, items in lists.items() if len(items) == len(run)]
        if len(fitting) > 1:  # the list named last is the one that the figures answer
            order = [
                {"company": "companies", "metric": "metrics", "period": "whens"}.get(token.kind)
                for token in lead
            ]
            fitting.sort(
                key=lambda name: max((at for at, kind in enumerate(order) if kind == name), default=-1)
            )
        for place, draft in enumerate(run):
            if fitting:
                setattr(draft.scene, fitting[-1], (lists[fitting[-1]][place],))
                draft.named.add("placed")
            elif respective:
                _follow_earlier(draft, first, place - len(run), drafts[: drafts.index(first)][-12:], context)


def _answers_two_companies(run: list[Draft], drafts: list[Draft]) -> bool:
    """ "A made 5 and B made 2, on revenue of 31 and 21"."""
    if len(run) != 2 or run[0].named != {"metric"} or run[1].named:
        return False
    pair = drafts[: drafts.index(run[0])][-2:]
    return len({each.scene.companies for each in pair if "company" in each.named}) == 2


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
    return named and bool(when.year) and not when.quarter


def _follow_earlier(draft: Draft, first: Draft, place: int, earlier: list[Draft], context: Context) -> None:
    """각각 with no list of its own goes through the figures just given."""
    stated = [other for other in earlier if not other.token.baseline]
    stated = [other for other in stated if other.token.value.kind != "points"] or stated
    subjects = [other.scene.subject() for other in stated] or context.recent
    if "metric" in first.named:
        alike = [each for each in subjects if (each.metric,) == first.scene.metrics]
        subjects = alike if len(alike) >= -place else subjects
    if len(subjects) < -place:
        return
    subject = subjects[place]
    for kind, name, item in (
        ("company", "companies", subject.company),
        ("metric", "metrics", subject.metric),
        ("period", "whens", subject.when),
    ):
        if item and kind not in first.named:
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
    between = [token for token in tokens[earlier.index + 1 : draft.index][:30] if token.depth <= depth]
    alike = {earlier.token.value.kind, draft.token.value.kind} in (
        {"bare", "money"},
        {draft.token.value.kind},
    )
    listed = earlier.token.particle in {"", "와", "과"} and earlier.token.depth == depth
    return alike and listed and all(token.kind in _SEPARATORS for token in between)


def _share_account(tokens: list[Token], draft: Draft, later: Draft) -> None:
    """2022년 3조 원, 2023년 4조 원의 영업손실."""
    if (
        draft.token.particle == "인"
        and draft.token.value.kind == "percent"
        and later.index == draft.index + 1
    ):
        draft.scene.metrics = later.scene.metrics  # 그중 44%인 1.2조 원을 영업이익으로
        draft.named.add("metric")
        return
    between = {token.kind for token in tokens[draft.index + 1 : later.index]}
    listed = draft.token.particle in {"", "와", "과"} and between <= _SEPARATORS | {"period", "company"}
    if (
        listed
        and "metric" in later.trailing
        and (draft.metric_at < 0 or any(map(ends_clause, tokens[draft.metric_at : draft.index])))
        and draft.token.value.kind == later.token.value.kind
    ):
        draft.scene.metrics, draft.metric_at, draft.sign = later.scene.metrics, later.metric_at, later.sign
        draft.named.add("metric")
        draft.trailing.add("metric")


def attach_heads(tokens: list[Token], drafts: list[Draft]) -> None:
    """7조 원의 적자를 냈던 2023년: a Korean relative clause is said of the noun that follows it."""
    for draft in drafts:
        if (
            draft.token.depth
            and draft.metric_at < 0
            and (noun := noun_after_brackets(tokens, draft.index)) >= 0
        ):
            draft.scene.metrics = (tokens[noun].value,)
        if draft.token.particle in {"인", "이던", "였던"} and at(tokens, draft.index + 1).kind == "company":
            draft.scene.companies = tokens[draft.index + 1].value  # 1.7조 원인 삼양식품
            draft.named.add("company")
        if period := period_of_the_verb(tokens, draft.index):
            draft.scene.whens, draft.dated_here = (period.value,), True
            draft.named.add("placed")
        _date_back(tokens, draft)
        verb_at = step(tokens, draft.tail - 1, 1)
        verb, head = at(tokens, verb_at), at(tokens, verb_at + 1)
        if verb.kind not in {"plain", "up", "down"} or not is_adnominal(verb.text + verb.particle):
            continue
        if ends_clause(draft.token):
            continue
        if (
            verb.kind != "plain"
            and head.kind in {"period", "company"}
            and at(tokens, verb_at + 2).kind == "number"
        ):
            continue  # 6% 늘어난 2024년 3조 원
        if head.kind == "period" and head.baseline and not draft.named:  # 3조 원을 벌었던 1년 전보다
            for token in tokens[draft.index : verb_at + 1]:
                token.baseline = True
        if head.kind == "period" and head.value.year and "period" not in draft.named and head.particle:
            draft.scene.whens, draft.dated_here = (head.value,), True
            draft.named.add("placed")
        elif head.kind == "company" and "company" not in draft.named:
            draft.scene.companies = head.value
        elif (
            head.text in {"곳", "쪽", "회사", "기업"} and (owner := at(tokens, verb_at + 2)).kind == "company"
        ):
            draft.scene.companies = owner.value  # 6% 늘어난 곳은 기아다


def _date_back(tokens: list[Token], draft: Draft) -> None:
    """4조 원의 손실을 냈던 전년과 달리."""
    position = draft.tail + (at(tokens, draft.tail).kind == "plain")
    verb, head, when = at(tokens, position - 1), at(tokens, position), draft.scene.subject().when
    if not (verb.particle.endswith("던") and head.kind == "period" and head.particle and when and when.year):
        return
    if head.text in {"전년", "전년도", "전년 동기"} and not (head.baseline or "period" in draft.named):
        draft.scene.whens = (when.earlier(years=1),)
        draft.named.add("placed")


def share_trailing(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "revenue rose 2% to $391B in 2024" the year is said last, and holds for both."""
    for later, draft in zip(drafts[:0:-1], drafts[-2::-1], strict=True):
        if draft.token.value.bound and not draft.scene.metrics and later.token.value.is_amount:
            draft.scene.metrics = later.scene.metrics  # "crossed the $10B mark, with revenue of $10.3B"
        if not later.trailing:
            continue
        _share_account(tokens, draft, later)
        for kind, part in (("period", "whens"), ("company", "companies"), ("scope", "scope")):
            contrasted = (
                kind == "period"
                and not draft.scene.whens
                and "metric" in later.named
                and later.scene.metrics != draft.scene.metrics
            )
            if kind not in later.trailing or (
                later.token.baseline and kind in later.named and not contrasted
            ):
                continue
            same = [each.accounts for each in draft.scene.metrics] == [
                each.accounts for each in later.scene.metrics
            ] and draft.token.value.kind == later.token.value.kind
            leads_to_it = draft.token.value.kind != later.token.value.kind and (
                beside(tokens, later.index, -1).kind == "to"
            )
            fixed = (
                kind in draft.named
                or (kind == "period" and draft.dated_here and not leads_to_it)
                or (kind != "period" and getattr(draft.scene, part))
            )
            apart = any(
                token.kind in {"aside", "stop"} or token.text == "then"
                for token in tokens[draft.index : later.index]
            )
            inside = (
                apart
                or later.token.depth < draft.token.depth
                or (later.token.depth > draft.token.depth and kind in later.named)
            )
            if (
                not fixed
                and not inside
                and (not same or draft.token.baseline or beside(tokens, later.index, -1).kind == "to")
            ):
                setattr(draft.scene, part, getattr(later.scene, part))
                draft.trailing.add(kind)


def share_closing_scope(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "…, all standalone"."""
    last = beside(tokens, len(tokens), -1, ("glue", "close", "cite", "plain"))
    if last.kind == "separate" and not (
        last.baseline or last.particle or any(each.scene.scope for each in drafts)
    ):
        for draft in drafts:
            draft.scene.scope = "separate"


def date_across_brackets(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "$49B ($16 a share) in 2023" the year is that of both."""
    for number, draft in enumerate(drafts[:-1]):
        if at(tokens, draft.tail).kind != "open" or "period" in draft.named or draft.token.korean:
            continue
        link = past_brackets(tokens, draft.tail, draft.token.depth)
        period = beside(tokens, link, 1)
        if (
            at(tokens, link).kind != "at"
            or period.kind != "period"
            or not period.value.year
            or period.baseline
        ):
            continue
        for each in drafts[number : number + 4]:
            if (
                each.index < link
                and "period" not in each.named
                and (each is draft or not each.token.baseline)
            ):
                each.scene.whens, each.dated_here = (period.value,), True
                each.named.add("period")
                each.trailing.add("period")


def _is_flow_out(tokens: list[Token], draft: Draft, later: Draft) -> bool:
    """투자활동에서 6조 원, 재무활동에서 1조 원이 빠져나갔다."""
    marks = {
        at(tokens, each.metric_at).text[-2:] + at(tokens, each.metric_at).particle for each in (draft, later)
    }
    return (
        not draft.token.particle and later.index == draft.index + 3 and marks in ({"활동에서"}, {"활동으로"})
    )


def _is_added_too(tokens: list[Token], first: Draft, second: Draft) -> bool:
    """ "Added $8B of sales and $3B of profit"."""
    return (
        beside(tokens, first.index, -1).text in {"added", "adding", "shed"}
        and "metric" in first.trailing & second.trailing
        and [token.kind for token in tokens[first.tail : second.index]] == ["and"]
    )


def share_verbs(tokens: list[Token], drafts: list[Draft], claims: list[Claim]) -> None:
    """In 원가가 1,268억 원, 판관비가 624억 원 늘었다 both rose by so much."""
    for (first, second), (claim, later) in zip(pairwise(drafts), pairwise(claims), strict=True):
        if (
            claim.operation == "change"
            and later.operation == "level"
            and _is_added_too(tokens, first, second)
        ):
            later.operation, later.direction = "change", claim.direction
            later.against = claim.against and Subject(when=claim.against.when)
    for number in reversed(range(len(drafts) - 1)):
        draft, claim, later = drafts[number], claims[number], claims[number + 1]
        if later.sign < 0 and _is_flow_out(tokens, draft, drafts[number + 1]):
            claim.sign = -1
        if not (
            later.operation == "change"
            and later.against
            and claim.operation == "level"
            and draft.token.korean
        ):
            continue
        between = [
            token.kind for token in tokens[draft.index + 1 : drafts[number + 1].index] if token.kind != "cite"
        ]
        alike = draft.token.value.kind == drafts[number + 1].token.value.kind
        if alike and not draft.token.particle and between in (["comma", "metric"], ["comma", "company"]):
            claim.operation, claim.direction, claim.merit = "change", later.direction, later.merit
            claim.against = Subject(when=later.against.when)
