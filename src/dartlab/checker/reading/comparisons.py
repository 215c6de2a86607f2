"""What a change, a rate or a share is set against."""

from bisect import bisect_left

from msgspec.structs import replace

from dartlab.checker.reading.bases import (
    A_YEAR_EARLIER,
    Baseline,
    against,
    find_baselines,
    nearest_baseline,
)
from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.counterparts import Counterparts
from dartlab.checker.reading.cues import cue
from dartlab.checker.reading.extents import each_subject
from dartlab.checker.reading.lexicon import is_a_balance
from dartlab.checker.reading.mentions import MARGINS, Draft, Scene
from dartlab.checker.reading.misfits import is_against_the_peak
from dartlab.checker.reading.neighbours import NEIGHBOURS, at, beside, has, says_any
from dartlab.checker.reading.rivals import rival_of
from dartlab.checker.reading.starts import Starts
from dartlab.checker.reading.tokens import Token

_Sides = tuple[Subject, Subject | None]


class Comparisons:
    def __init__(
        self, tokens: list[Token], drafts: list[Draft], scene: Scene, context: Context, this_year: int
    ) -> None:
        self._tokens, self._drafts, self._context = tokens, drafts, context
        self._given = Counterparts(tokens, drafts, context)
        self.baselines = find_baselines(tokens, drafts, context)
        self._starts = Starts(tokens, drafts, self.baselines, scene, context, this_year)
        for number, draft in enumerate(drafts):
            if draft.token.baseline:
                self._starts.date_baseline(number)

    def baseline_of(self, draft: Draft) -> Baseline | None:
        if not self.baselines:
            return None
        nearby = self.baselines
        if len(nearby) > NEIGHBOURS:
            middle = bisect_left(nearby, draft.index, key=lambda item: item.start)
            nearby = nearby[max(middle - NEIGHBOURS, 0) : middle + NEIGHBOURS]
        return nearest_baseline(self._tokens, draft, nearby)

    def baseline_between(self, figure: Token, word: Token) -> Baseline | None:
        """12조 원으로 누리화학보다 많다, "$5B, up from 2022"."""
        for item in self.baselines:
            follows = at(self._tokens, item.start - 2) is word and not (item.draft or word.korean)
            if follows or figure.start < self._tokens[item.start].start < word.start:
                return item
        return None

    def compare(self, number: int, claim: Claim, baseline: Baseline | None, *, ranks: bool) -> None:
        """`ranks` is for words such as "more", which need no earlier period."""
        draft, context = self._drafts[number], self._context
        subject, other = self._as_worded(number, claim, baseline, ranks)
        is_gap = cue(self._tokens, draft, ("gap",)).kind == "gap" or context.operation == "gap"
        is_signed = context.in_table and draft.token.value.sign and context.baseline
        claim.unsigned = is_gap and not (claim.direction or is_signed)
        is_widest = claim.operation == "cagr" or self._given.is_in_all(draft)
        pair = self._given.pair(number, subject, is_gap, is_widest)
        if other is None and ranks:
            other = self._given.rival_beside(number, subject)
        if other is None and pair is None:
            other = self._of_the_same_period(number, claim, subject, ranks)
        if pair and claim.operation == "level" and pair[0].when != subject.when:
            pair = None  # a level is of its own period, whatever else the sentence compares
        if other and other.when and other.when.length:
            other = self._start_of(other.when.length, subject, claim) or other
        if pair and baseline and claim.operation == "cagr" and (baseline.draft or _is_a_length(baseline)):
            other = None  # of a series, the first and the last
            claim.doubt = _miscounted(self._tokens[baseline.start], pair) if _is_a_length(baseline) else ""
        other = other or self._period_implied(draft, claim, subject)
        if other is None:
            subject, other = self._unnamed(number, claim, subject, pair, is_gap)
        self._state(draft, claim, subject, other, is_gap)

    def _as_worded(self, number: int, claim: Claim, baseline: Baseline | None, ranks: bool) -> _Sides:
        draft = self._drafts[number]
        subject, other = draft.scene.subject(), baseline.named if baseline else None
        if len(draft.scene.whens) > 1:
            latest = max(draft.scene.whens, key=lambda when: (when.order, when.since is not None))
            subject = replace(subject, when=latest)
        is_earned = at(self._tokens, draft.metric_at).kind == "earned"
        if is_earned and other and other.metric and other.metric.accounts[0] in MARGINS:
            subject = replace(subject, metric=other.metric)  # "earned twice its rival's operating profit"
        if baseline:
            other = _base_meant(self._tokens, draft, claim, baseline, ranks)
        if other == Subject(subject.company):
            other = None  # it only says whose the figure is
        if claim.operation == "level":
            other = self._given.last_of_a_series(number, subject, baseline) or other
        if other is None and at(self._tokens, draft.index - 1).text in {"그", "이의"}:
            other = self._given.pointed_at(number, subject)
        if other is None and draft.token.value.kind == "times" and not claim.direction:
            subject, other = self._given.beside_a_multiple(number, subject)
        if baseline and _sets_a_year_against_a_quarter(subject, other):
            between = self._tokens[min(baseline.end, draft.index + 1) : max(baseline.start, draft.index)]
            if has(between, "metric"):
                other = None  # "sequentially" was said of a quarter
            elif not (is_a_balance(subject.metric) or (subject.when and subject.when.closing)):
                claim.doubt = "it sets a whole year against the quarter before"
        return subject, other

    def _of_the_same_period(self, number: int, claim: Claim, subject: Subject, ranks: bool) -> Subject | None:
        """A rival's figure, or the company's own on another basis."""
        draft, is_level = self._drafts[number], claim.operation == "level"
        owner = beside(self._tokens, draft.index, -1)  # 매출은 삼성전자가 3.4배다
        is_its_own = (
            owner.kind == "company" and owner.korean and not (claim.direction or draft.token.particle == "가")
        )
        is_a_multiple = draft.token.value.kind == "times" and (
            is_its_own or at(self._tokens, draft.index + 1).text == "as"
        )
        may_be_a_rival = "company" in draft.named and claim.operation == "change"
        is_ranked = is_a_multiple or (ranks and draft.token.korean)
        if may_be_a_rival and is_ranked and (rival := rival_of(subject.company, self._tokens, self._context)):
            return Subject(rival)
        return self._given.sibling(number, subject, is_level) if ranks or is_level else None

    def _start_of(self, years: int, subject: Subject, claim: Claim) -> Subject | None:
        """Of the span under discussion, if that is so many years long."""
        span = subject.when if subject.when and subject.when.since else self._context.span
        if not (span and span.since and (span is subject.when or claim.operation == "cagr")):
            return None
        return Subject(when=span.since) if span.order[0] - span.since.order[0] in (years, years - 1) else None

    def _period_implied(self, draft: Draft, claim: Claim, subject: Subject) -> Subject | None:
        if len(draft.scene.whens) == 2 and says_any(self._tokens[:8], ("비교하면",)):
            return Subject(when=min(draft.scene.whens, key=lambda when: when.order))
        if is_against_the_peak(self._tokens, draft):
            peak = self._given.peak(subject)
            claim.doubt = "" if peak else "the text has not given the peak that it is measured against"
            if peak:
                return peak
        return Subject(when=subject.when.since) if subject.when and subject.when.since else None

    def _unnamed(
        self, number: int, claim: Claim, subject: Subject, pair: tuple[Subject, Subject] | None, is_gap: bool
    ) -> _Sides:
        draft, context = self._drafts[number], self._context
        companies, metrics = draft.scene.companies, draft.scene.metrics
        if pair and not (is_gap and "metric" in draft.named and len(metrics) == 2):
            return pair
        if is_gap and len(companies) == 2:
            return replace(subject, company=companies[0]), subject
        if is_gap and len(metrics) == 2:
            return replace(subject, metric=metrics[0]), subject
        if claim.operation == "cagr":
            if span := context.span:
                return subject if draft.dated_here else replace(subject, when=span), Subject(when=span.since)
            return subject, None
        if moved_from := self._given.years_later(draft) or self._given.last_stated(draft, subject):
            return subject, moved_from
        is_dated_again = self._given.is_dated_again(number)
        if not is_dated_again and (start := self._starts.start_given_before(number, subject.when)):
            return subject, Subject(when=start)
        if context.in_table or not (context.baseline and context.baseline.when):
            return subject, context.baseline if context.in_table else None
        return subject, Subject(when=self._starts.usual_baseline(subject.when))

    def _state(
        self, draft: Draft, claim: Claim, subject: Subject, other: Subject | None, is_gap: bool
    ) -> None:
        subject = replace(subject, when=subject.when and replace(subject.when, since=None))
        alone = len(draft.scene.companies) < 2 or (other is not None and other.company is not None)
        alone = alone and not says_any(self._tokens[draft.index : draft.tail], ("both",))
        is_one = (alone and len(draft.scene.metrics) < 2) or is_gap
        claim.subjects = (subject,) if is_one else each_subject(self._tokens, draft)
        quarterly = subject.when is not None and subject.when.part == "quarter"
        if other is None and claim.operation == "level" and quarterly:
            other = self._given.last_base(subject)
        if other is None and (claim.operation == "cagr" or (claim.operation == "level" and quarterly)):
            return  # the evidence may know the span; "rose to" may be on the year or on the quarter
        claim.against = against(subject, other)
        if len(claim.subjects) > 1:
            whole = claim.against.metric if claim.operation == "share" else None
            claim.against = Subject(metric=whole, when=claim.against.when)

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


def _base_meant(
    tokens: list[Token], draft: Draft, claim: Claim, baseline: Baseline, ranks: bool
) -> Subject | None:
    """What of a baseline's words the figure is measured against. It may only stand beside them."""
    named, figure = baseline.named, baseline.draft
    is_a_rate = figure is not None and figure.token.value.kind == "percent"
    if figure and claim.operation in {"change", "cagr"} and _are_two_rates(draft, figure):
        return None
    if is_a_rate and claim.operation == "level" and draft.token.value.is_amount:
        return None  # "grew to $5B, against a 10% rise in sales"
    if ranks:
        return named
    if _is_a_cause(tokens, baseline, draft, claim):
        return None
    is_reached = draft.token.value.kind == "times" and at(tokens, draft.index - 1).kind == "to"
    moves = claim.direction and claim.operation in {"change", "level"} and not is_reached
    if named.metric and moves and (is_a_rate or not figure):  # "grew faster than sales"
        return replace(named, metric=None) if named.when or named.company else None
    return named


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
