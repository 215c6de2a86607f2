"""What a change, a rate or a share is set against."""

from bisect import bisect_left
from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.bases import (
    A_YEAR_EARLIER,
    Baseline,
    against,
    find_baselines,
    is_a_further_remark,
    nearest_baseline,
)
from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.cues import cue
from dartlab.checker.reading.extents import each_subject
from dartlab.checker.reading.lexicon import is_a_balance
from dartlab.checker.reading.mentions import MARGINS, Draft, Scene
from dartlab.checker.reading.misfits import is_against_the_peak
from dartlab.checker.reading.neighbours import NEIGHBOURS, NOTHING, REACH, at, has
from dartlab.checker.reading.starts import Starts
from dartlab.checker.reading.tokens import Token

_THAN_THAT = ("이보다", "그보다")
_IN_ALL = ("총", "통틀어", "그동안", "그사이", "그새")
_SINCE = ("since", "risen", "fallen", "grown")


class Comparisons:
    def __init__(
        self, tokens: list[Token], drafts: list[Draft], scene: Scene, context: Context, this_year: int
    ) -> None:
        self._tokens, self._drafts, self._context = tokens, drafts, context
        self.baselines = find_baselines(tokens, drafts, context)
        self._starts = Starts(tokens, drafts, self.baselines, scene, context, this_year)
        for number, draft in enumerate(drafts):
            if draft.token.baseline:
                self._starts.date_baseline(number)

    def baseline_of(self, draft: Draft) -> Baseline | None:
        if not self.baselines:
            return None
        middle = bisect_left(self.baselines, draft.index, key=lambda item: item.start)
        nearby = self.baselines[max(middle - NEIGHBOURS, 0) : middle + NEIGHBOURS]
        return nearest_baseline(self._tokens, draft, nearby)

    def baseline_between(self, figure: Token, word: Token) -> Baseline | None:
        """12조 원으로 누리화학보다 많다."""
        return next(
            (item for item in self.baselines if figure.start < self._tokens[item.start].start < word.start),
            None,
        )

    def compare(self, number: int, claim: Claim, baseline: Baseline | None, *, ranks: bool) -> None:
        """`ranks` is for words such as "more", which need no earlier period."""
        draft, context = self._drafts[number], self._context
        subject = draft.scene.subject()
        if len(draft.scene.whens) > 1:
            latest = max(draft.scene.whens, key=lambda when: (when.order, when.since is not None))
            subject = replace(subject, when=latest)
        other = baseline.named if baseline else None
        if (
            other
            and other.metric
            and other.metric.accounts[0] in MARGINS
            and at(self._tokens, draft.metric_at).kind == "earned"
        ):
            subject = replace(subject, metric=other.metric)  # "earned twice its rival's operating profit"
        if (
            baseline
            and baseline.draft
            and claim.operation == "change"
            and _are_two_rates(draft, baseline.draft)
        ):
            other = None
        if (
            other
            and other.metric
            and baseline
            and (not baseline.draft or baseline.draft.token.value.kind == "percent")
            and claim.direction
            and claim.operation == "change"
            and not ranks
            and not (draft.token.value.kind == "times" and at(self._tokens, draft.index - 1).kind == "to")
        ):
            other = (
                replace(other, metric=None) if other.when or other.company else None
            )  # "grew faster than sales"
        if (
            claim.operation == "level"
            and baseline
            and baseline.draft
            and draft.token.value.is_amount
            and baseline.draft.token.value.kind == "percent"
        ):
            other = None  # "grew to $5B, against a 10% rise in sales"
        if not ranks and baseline and _is_a_cause(self._tokens, baseline, draft, claim):
            other = None
        if claim.operation == "level" and (last := self._last_of_a_series(number, subject, baseline)):
            other = last
        if other is None and number and at(self._tokens, draft.index - 1).text in {"그", "이의"}:
            other = self._drafts[number - 1].scene.subject()  # 239억 달러로 그 2.9배
            other = self._drafts[max(number - 2, 0)].scene.subject() if other == subject else other
        if other is None and draft.token.value.kind == "times" and not claim.direction:
            subject, other = self._beside_a_multiple(number, subject)
        if baseline and _sets_a_year_against_a_quarter(subject, other):
            between = self._tokens[min(baseline.end, draft.index + 1) : max(baseline.start, draft.index)]
            if has(between, "metric"):
                other = None  # "sequentially" was said of a quarter
            elif not (is_a_balance(subject.metric) or (subject.when and subject.when.closing)):
                claim.doubt = "it sets a whole year against the quarter before"
        is_gap = cue(self._tokens, draft, ("gap",)).kind == "gap" or context.operation == "gap"
        is_signed = context.in_table and draft.token.value.sign and context.baseline
        claim.unsigned = is_gap and not (claim.direction or is_signed)
        pair = self._pair(number, subject, is_gap, claim.operation == "cagr" or self._is_in_all(draft))
        if ranks and other is None and (rivals := self._pair(number, subject, True, False)):
            others = [each for each in rivals if each.company != subject.company]
            other = others[0] if len(others) == 1 else None
        if other is None and pair is None and "company" in draft.named and claim.operation == "change":
            after = at(self._tokens, draft.index + 1)
            is_a_multiple = draft.token.value.kind == "times" and after.text == "as"
            other = self._rival_named(subject) if is_a_multiple or (ranks and draft.token.korean) else None
        if other is None and pair is None and (ranks or claim.operation == "level"):
            other = self._sibling(number, subject, claim.operation == "level")
        if pair and claim.operation == "level" and pair[0].when != subject.when:
            pair = None  # a level is of its own period, whatever else the sentence compares
        if other and other.when and other.when.length:
            span = subject.when if subject.when and subject.when.since else context.span
            fits = (
                span
                and span.since
                and span.order[0] - span.since.order[0] in (other.when.length, other.when.length - 1)
            )
            other = (
                Subject(when=span.since)
                if span and fits and (span is subject.when or claim.operation == "cagr")
                else other
            )
        if pair and baseline and claim.operation == "cagr" and (baseline.draft or _is_a_length(baseline)):
            other = None  # of a series, the first and the last
            claim.doubt = _miscounted(self._tokens[baseline.start], pair) if _is_a_length(baseline) else ""
        if (
            other is None
            and len(draft.scene.whens) == 2
            and any(each.text == "비교하면" for each in self._tokens[:8])
        ):
            other = Subject(when=min(draft.scene.whens, key=lambda when: when.order))
        if other is None and is_against_the_peak(self._tokens, draft):
            other = self._peak(subject)
            claim.doubt = "" if other else "the text has not given the peak that it is measured against"
        if other is None and subject.when and subject.when.since:
            other = Subject(when=subject.when.since)
        if (
            other is None
            and pair
            and not (is_gap and "metric" in draft.named and len(draft.scene.metrics) == 2)
        ):
            subject, other = pair
        elif other is None and is_gap and len(draft.scene.companies) == 2:
            subject, other = replace(subject, company=draft.scene.companies[0]), subject
        elif other is None and is_gap and len(draft.scene.metrics) == 2:
            subject, other = replace(subject, metric=draft.scene.metrics[0]), subject
        elif other is None and claim.operation == "cagr":
            other = Subject(when=context.span.since) if context.span else None
            if context.span and not draft.dated_here:
                subject = replace(subject, when=context.span)
        elif other is None and (moved_from := self._years_later(draft) or self._last_stated(draft, subject)):
            other = moved_from
        elif (
            other is None
            and not self._is_dated_again(number)
            and (start := self._starts.start_given_before(number, subject.when))
        ):
            other = Subject(when=start)
        elif other is None and context.baseline and (context.in_table or context.baseline.when):
            other = (
                context.baseline
                if context.in_table
                else Subject(when=self._starts.usual_baseline(subject.when))
            )
        subject = replace(subject, when=subject.when and replace(subject.when, since=None))
        alone = len(draft.scene.companies) < 2 or (other is not None and other.company is not None)
        alone = alone and not any(token.text == "both" for token in self._tokens[draft.index : draft.tail])
        claim.subjects = (
            (subject,)
            if (alone and len(draft.scene.metrics) < 2) or is_gap
            else each_subject(self._tokens, draft)
        )
        quarterly = subject.when is not None and subject.when.part == "quarter"
        if other is None and (claim.operation == "cagr" or (claim.operation == "level" and quarterly)):
            return  # the evidence may know the span; "rose to" may be on the year or on the quarter
        claim.against = against(subject, other)
        if len(claim.subjects) > 1:
            whole = claim.against.metric if claim.operation == "share" else None
            claim.against = Subject(metric=whole, when=claim.against.when)

    def _last_of_a_series(self, number: int, subject: Subject, baseline: Baseline | None) -> Subject | None:
        """A에서 B로 정점을 찍은 뒤 C로 내려왔다: it is B that C fell from."""
        draft, earlier = self._drafts[number], self._drafts[max(number - 1, 0)]
        last = earlier.scene.subject()
        is_before = last.when and subject.when and last.when.order < subject.when.order
        has_its_own = baseline and baseline.start > earlier.index
        is_in_a_series = number > 1 and earlier.token.value.kind == draft.token.value.kind
        is_alike = replace(last, when=subject.when) == subject and not earlier.token.depth
        return last if is_before and is_in_a_series and is_alike and not has_its_own else None

    def _is_in_all(self, draft: Draft) -> bool:
        """After a series, 총 88% and 그 사이 88% are from its first figure to its last."""
        lead = self._tokens[max(draft.index - 2, 0) : draft.index]
        return draft.token.value.kind == "percent" and "".join(each.text for each in lead).endswith(_IN_ALL)

    def _beside_a_multiple(self, number: int, subject: Subject) -> tuple[Subject, Subject | None]:
        """ "…and Apple $13B, so Google spent 7x as much", "but cash flow was twice that"."""
        draft, earlier = self._drafts[number], self._drafts[max(number - 4, 0) : number]
        amounts = [each.scene.subject() for each in earlier if each.token.value.is_amount]
        if at(self._tokens, draft.index + 1).text == "that" and amounts and amounts[-1] != subject:
            return subject, amounts[-1]
        alike = {each.company: each for each in amounts if each.metric == subject.metric}
        if len(alike) == 2 and subject.company in alike and draft.named == {"company"}:
            return alike.pop(subject.company), alike.popitem()[1]
        return subject, None

    def _rival_named(self, subject: Subject) -> Subject | None:
        """매출은 A가 B보다 많지만, 순이익은 B가 2조 원 더 많다."""
        spoken_of = (token for token in self._tokens if token.kind == "company" and not token.passing)
        named = {each for token in spoken_of for each in token.value}
        return Subject(rivals.pop()) if len(rivals := named - {subject.company}) == 1 else None

    def _sibling(self, number: int, subject: Subject, is_level: bool) -> Subject | None:
        """The sentence's other figure for the same period: the consolidated one, or basic EPS."""
        here = [each.scene.subject() for each in self._drafts[:number][-4:] if not each.token.baseline]
        earlier = self._context.recent[-2:] if "scope" in self._drafts[number].named and not is_level else []
        for other in reversed([*earlier, *here]):
            if not (other.metric and subject.metric):
                continue
            scopes = {subject.scope, other.scope or "consolidated"}
            rescoped = scopes == {"separate", "consolidated"} and other.metric == subject.metric
            diluted = other.metric.accounts == ("eps_basic",) and subject.metric.accounts == ("eps_diluted",)
            if (other.company, other.when) == (subject.company, subject.when) and (
                (rescoped and (not is_level or self._drafts[number].token.particle == "까지"))
                or (diluted and not is_level)
            ):
                return replace(other, scope=other.scope or "consolidated")
        return None

    def compare_rates(self, number: int, claim: Claim, pace: int) -> None:
        """Each rate is on the year before, and is faster or slower than the one it came from."""
        draft = self._drafts[number]
        subject = draft.scene.subject()
        named = [item.subject.when for item in self.baselines if not item.draft and item.subject.when]
        base = next((when for when in named if when.quarters_back), A_YEAR_EARLIER)
        claim.subjects, claim.against = (subject,), against(subject, Subject(when=base))
        if not draft.token.baseline:
            starts = (
                each
                for each in self._starts.around(number)
                if each.token.baseline and each.token.value.kind == "percent"
            )
            start = next((each.scene.subject() for each in starts), Subject(subject.company))
            if start.company == subject.company:
                claim.pace, claim.pace_since = pace, start.when

    def _is_dated_again(self, number: int) -> bool:
        """A change that names the period of the level before it, or comes "then", is of one period alone."""
        draft, last = self._drafts[number], self._drafts[max(number - 1, 0)]
        if number and any(
            token.text == "then" for token in self._tokens[max(draft.index - 4, 0) : draft.index]
        ):
            return True
        return (
            "period" in draft.named - draft.trailing
            and (draft.token.value.kind != last.token.value.kind or draft.scene.metric != last.scene.metric)
            and [when.order for when in draft.scene.whens] == [when.order for when in last.scene.whens]
        )

    def _peak(self, subject: Subject) -> Subject | None:
        """The period of the largest amount that the text has given for the account."""
        alike = [pair for pair in self._context.stated if replace(pair[1], when=subject.when) == subject]
        return Subject(when=max(alike, key=lambda pair: pair[0].size)[1].when) if len(alike) > 1 else None

    def _years_later(self, draft: Draft) -> Subject | None:
        """두 해 뒤 88% 줄었다 is on the period that the text has moved on from."""
        lead = self._tokens[max(draft.index - REACH, 0) : draft.index]
        periods = [token for token in lead if token.kind == "period"]
        moved_on = len(periods) == 1 and periods[0].text.endswith(("뒤", "후", "years later"))
        return Subject(when=self._context.when) if moved_on and self._context.when else None

    def _last_stated(self, draft: Draft, subject: Subject) -> Subject | None:
        """The last sentence's figure, where 이보다, "since" or the very next quarter goes on from it."""
        if (
            not self._context.recent
            or self._context.in_table
            or (last := self._context.recent[-1]) == subject
        ):
            return None
        tokens, index = self._tokens, draft.index
        pointed_at = any(
            token.text in _THAN_THAT or (token.kind == "against" and after.text in {"that", "this"})
            for token, after in pairwise([*tokens[max(index - 1, 0) : index + 4], NOTHING])
        )
        if pointed_at:
            return last if self._drafts[0] is draft else None
        if not (last.when and subject.when and replace(last, when=subject.when) == subject):
            return None
        has_since = any(
            token.text in {"has", "had"} and after.text in _SINCE
            for token, after in pairwise(tokens[: min(index, 8)])
        )
        is_next = subject.when.part == "quarter" and subject.when.earlier(quarters=1) == last.when
        goes_on = has_since or (is_next and draft.metric_at < 0 and not self._context.listing)
        return last if goes_on and last.when.order < subject.when.order else None

    def _pair(
        self, number: int, subject: Subject, is_gap: bool, widest: bool
    ) -> tuple[Subject, Subject] | None:
        """Two levels of one account that the sentence has set side by side."""
        drafts = self._drafts[max(number - NEIGHBOURS, 0) : number + NEIGHBOURS]
        kind = "percent" if subject.metric and subject.metric.unit == "percent" else "money"
        levels = [
            other.scene.subject()
            for other in drafts
            if other.token.value.kind in (kind, "bare")
            and not (is_gap and other is self._drafts[number])
            and (is_gap or widest or not is_a_further_remark(self._tokens, self._drafts[number], other.index))
            and other.scene.metrics
            and subject.metric
            and other.scene.metrics[-1].accounts == subject.metric.accounts
        ]
        if is_gap and len(levels) < 2:
            levels = [*(other for other in self._context.recent if other.metric == subject.metric), *levels]
        rivals = list(dict.fromkeys(other for other in levels if other.when == subject.when))
        if is_gap and len(rivals) == 2:
            return rivals[0], rivals[1]
        if is_gap and len(rivals) == 1 and (last := self._context.recent[-2:]) and len(last) == 2:
            first, second = last  # two accounts of one company
            if (
                (first.company, first.when, first.scope) == (second.company, second.when, second.scope)
                and second == subject
                and first != second
            ):
                return first, second
        companies = {other.company for other in self._context.recent} | {subject.company}
        if is_gap and len(rivals) == 1 == len(levels) and len(companies) == 2:  # 두 회사의 차이
            return rivals[0], replace(rivals[0], company=(companies - {rivals[0].company}).pop())
        dated = {
            other.when.order: other
            for other in levels
            if other.when
            and other.company == subject.company
            and subject.when
            and other.when.part == subject.when.part
        }
        if (
            len(dated) < 2
            or subject.when is None
            or not (is_gap or widest or len(dated) == 2 or subject.when.quarter)
        ):
            return None
        order = sorted(dated)
        bracketed = self._drafts[number].token.depth > 0
        between = order[0] < subject.when.order < order[-1] and "period" in self._drafts[number].trailing
        is_later = subject.when.order > order[-1] and "period" in self._drafts[number].named
        is_later = is_later or self._is_dated_again(number)
        if (between or is_later) and not (is_gap or widest):
            return None  # it has a period of its own
        end = subject.when.order if bracketed or (len(order) > 2 and not widest) else order[-1]
        earlier = [key for key in order if key < end]
        if not earlier or end not in dated or (bracketed and not subject.when.quarter and not widest):
            return None
        return dated[end], dated[earlier[0 if widest else -1]]


def _are_two_rates(draft: Draft, other: Draft) -> bool:
    """63% 증가로 삼성바이오로직스(23%)보다 빨랐다: each is on its own year before."""
    metric = other.scene.metric
    return (
        draft.token.value.kind == other.token.value.kind == "percent"
        and metric is not None
        and metric.unit == "amount"
        and (
            draft.scene.companies != other.scene.companies
            or draft.token.baseline
            or ("metric" in other.named and draft.scene.metric != metric)
        )
    )


def _sets_a_year_against_a_quarter(subject: Subject, other: Subject | None) -> bool:
    when, base = subject.when, other and other.when
    return bool(
        base and base.quarters_back and when and when.year and when.part in {"", "year"} and not when.month
    )


def _is_a_cause(tokens: list[Token], baseline: Baseline, draft: Draft, claim: Claim) -> bool:
    """ "Equity shrank to $3B after a $1B loss", "from a $1B loss on 42% sales growth"."""
    own, other = draft.scene.metric, baseline.named.metric
    if not (own and other and own.accounts != other.accounts):
        return False
    link = at(tokens, baseline.start - 1).kind
    return link == "aside" or (link == "from" and claim.operation == "change")


def _miscounted(length: Token, pair: tuple[Subject, Subject]) -> str:
    """A rate over three years has four ends, though 3개년 often counts the years at both."""
    end, start = (each.when.order[0] if each.when else 0 for each in pair)
    fits = length.value.length - abs(end - start) in ((0, 1) if length.korean else (0,))
    return "" if fits else f'"{length.text}" is not the time between the figures'


def _is_a_length(baseline: Baseline) -> bool:
    return bool(baseline.subject.when and baseline.subject.when.length)
