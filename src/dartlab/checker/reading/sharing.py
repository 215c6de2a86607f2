"""What figures of one sentence have in common but is said only once: a period, an account, a verb."""

from itertools import pairwise, takewhile

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.lists import SEPARATORS
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    NEIGHBOURS,
    at,
    beside,
    ends_clause,
    has,
    past_brackets,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_BEFORE_A_PEER = (["comma", "metric"], ["comma", "company"], ["comma", "company", "metric"])
_IN_A_PHRASE = {"at", "of", "glue", "plain", "word", "part", "period"}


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
    listed = draft.token.particle in {"", "와", "과"} and between <= SEPARATORS | {"period", "company"}
    if (
        listed
        and "metric" in later.trailing
        and (draft.metric_at < 0 or any(map(_ends_its_account, tokens[draft.metric_at : draft.index])))
        and draft.token.value.kind == later.token.value.kind
    ):
        draft.scene.metrics, draft.metric_at, draft.sign = later.scene.metrics, later.metric_at, later.sign
        draft.named.add("metric")
        draft.trailing.add("metric")


def _ends_its_account(token: Token) -> bool:
    return ends_clause(token) or token.particle.endswith("던")


def share_trailing(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "revenue rose 2% to $391B in 2024" the year is said last, and holds for both."""
    for later, draft in pairwise(reversed(drafts)):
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
            same_account = [each.accounts for each in draft.scene.metrics] == [
                each.accounts for each in later.scene.metrics
            ]
            same = same_account and draft.token.value.kind == later.token.value.kind
            leads_to_it = draft.token.value.kind != later.token.value.kind and (
                beside(tokens, later.index, -1).kind == "to"
            )
            fixed = (
                kind in draft.named
                or (
                    kind == "period"
                    and draft.dated_here
                    and not (leads_to_it or _opens_a_contrast(tokens, draft))
                )
                or (kind != "period" and getattr(draft.scene, part))
            )
            apart = any(
                token.kind in {"aside", "stop"}
                or token.text == "then"
                or ((token.text, after.text) == (",", "and") and _is_a_portion(tokens, later))
                or (token.text == "and" and after.kind in {"up", "down"} and same_account)
                for token, after in pairwise(tokens[draft.index : later.index + 1])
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
                is_explained = kind == "period" and has(tokens[draft.index : later.index], "colon")
                source = _latest(drafts) if is_explained else later  # "doubled in two years: A, B, C"
                setattr(draft.scene, part, getattr(source.scene, part))
                draft.trailing.add(kind)


def _is_a_portion(tokens: list[Token], draft: Draft) -> bool:
    """ "…, and $2B of the year's profit came in Q3"."""
    return [token.text for token in tokens[draft.index + 1 : draft.index + 3]] == ["of", "the"]


def _latest(drafts: list[Draft]) -> Draft:
    return max(drafts[:NEIGHBOURS], key=lambda each: (each.scene.subject().when or When()).order)


def _opens_a_contrast(tokens: list[Token], draft: Draft) -> bool:
    """ "…in 2026, while Apple earned $9B on sales of $40B in 2025"."""
    return "company" in draft.named and has(tokens[max(draft.index - 4, 0) : draft.index], "stop")


def share_later_subject(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "At a margin of 0.7%, Hyundai Steel has"."""
    subject = next((index for index, token in enumerate(tokens) if token.kind == "company"), 0)
    account = at(tokens, subject + 1)
    if at(tokens, subject - 1).kind == "comma" and not (tokens[subject].passing or tokens[subject].baseline):
        for draft in drafts:
            if draft.index < subject:
                draft.scene.companies = tokens[subject].value
                draft.named.add("company")
                if tokens[0].kind == "from" and draft.metric_at < 0 and account.kind == "metric":
                    draft.scene.metrics, draft.metric_at = (account.value,), subject + 1


def share_closing_scope(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "…, all standalone"."""
    last = beside(tokens, len(tokens), -1, ("glue", "close", "cite", "plain"))
    if last.kind == "separate" and not (
        last.baseline or last.particle or any(each.scene.scope for each in drafts)
    ):
        for draft in drafts:
            draft.scene.scope = "separate"


def date_sequels(tokens: list[Token], drafts: list[Draft], span: When | None) -> None:
    """ "Peaked at $62B in 2024 before easing to $46B" ends where the years under discussion do."""
    for earlier, draft in pairwise(drafts):
        link = [token.kind for token in tokens[earlier.tail : draft.index] if token.kind != "comma"][-3:]
        moves = len(link) == 3 and link[1] in DIRECTIONS and link[2] == "to" and not draft.named
        is_dated = "period" in earlier.trailing and not earlier.token.baseline
        if (
            moves
            and is_dated
            and draft.index - earlier.tail < 6
            and tokens[draft.index - 3].text in {"before", "and", "then"}
        ):
            last = earlier.scene.subject().when
            is_later = span and last and span.order > last.order and span.part == last.part
            draft.scene.whens = (replace(span, since=None),) if span and is_later else ()


def date_clauses(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "then lost $7B at the bottom of the cycle in 2023" the year is far off, but is the figure's."""
    for draft in drafts[1:]:
        if "period" in draft.named or draft.token.baseline or draft.token.korean:
            continue
        rest = takewhile(lambda each: each.kind in _IN_A_PHRASE, tokens[draft.tail : draft.tail + 12])
        years = [each for each in rest if each.kind == "period" and not (each.baseline or each.passing)]
        if len(years) == 1 and years[0].value.year:
            (year,) = years
            index = tokens.index(year, draft.tail)
            if tokens[index - 1].text == "in" and at(tokens, index + 1).kind in {"", "comma", "stop", "cite"}:
                draft.scene.whens = (year.value,)
                draft.named.add("period")


def date_across_brackets(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "$49B ($16 a share) in 2023" the year is that of both."""
    for number, draft in enumerate(drafts[:-1]):
        if at(tokens, draft.tail).kind != "open" or "period" in draft.named or draft.token.korean:
            continue
        link = past_brackets(tokens, draft.tail, draft.token.depth)
        period = beside(tokens, link, 1)
        if (
            at(tokens, link).kind == "at"
            and period.kind == "company"
            and not (period.baseline or period.passing)
        ):
            for each in drafts[number : number + 4]:
                if each.index < link and (each is draft or not each.token.baseline):
                    each.scene.companies = period.value
                    each.named.add("company")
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


def _has_the_same_sign(tokens: list[Token], first: Draft, second: Draft) -> bool:
    """ "The outflow was $6B in 2025 and $5B in 2024"."""
    return (
        at(tokens, first.index - 2).text.startswith(("outflow", "inflow"))
        and "metric" not in second.named
        and [token.kind for token in tokens[first.tail : second.index]] == ["and"]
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
    for number, (claim, later) in enumerate(pairwise(claims)):
        first, second = drafts[number], drafts[number + 1]
        if (
            claim.operation == "change"
            and later.operation == "level"
            and _is_added_too(tokens, first, second)
        ):
            later.operation, later.direction = "change", claim.direction
            later.against = claim.against and Subject(when=claim.against.when)
        if (
            claim.operation == "sum"
            and later.operation == "level"
            and "company" not in second.named
            and len(later.subjects) == 2
        ):
            later.operation, later.against, later.subjects = "sum", later.subjects[1], later.subjects[:1]
        if claim.sign and not later.sign and _has_the_same_sign(tokens, first, second):
            later.sign = claim.sign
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
        if alike and not draft.token.particle and between in _BEFORE_A_PEER:
            claim.operation, claim.direction, claim.merit = "change", later.direction, later.merit
            claim.against = Subject(when=later.against.when)
