"""One sentence's figures as claims."""

from bisect import bisect_left
from itertools import islice, product

from msgspec.structs import replace

from dartlab.checker.reading import doubts, stances
from dartlab.checker.reading.changes import (
    A_YEAR_EARLIER,
    Baseline,
    against,
    cue,
    direction_of,
    find_baselines,
    nearest_baseline,
    operation_of,
    way,
)
from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.figures import read_bound, relates_two_figures
from dartlab.checker.reading.lexicon import squeeze
from dartlab.checker.reading.lists import distribute, each_period
from dartlab.checker.reading.mentions import COUNT, Draft, Scene, walk
from dartlab.checker.reading.neighbours import DIRECTIONS, METRICS, at, beside
from dartlab.checker.reading.periods import When, months_in, place
from dartlab.checker.reading.quantities import Quantity, Units
from dartlab.checker.reading.tokens import Token

_SCREENED = frozenset({"기업", "회사", "종목", "companies"})
_MOST_SUBJECTS = 24
_NEIGHBOURS = 12  # figures on either side that may take part in one comparison


class Sentence:
    def __init__(self, tokens: list[Token], context: Context, this_year: int, asked: list[Quantity]) -> None:
        self._tokens, self._context, self._this_year, self._asked = tokens, context, this_year, asked
        self._drafts, self._scene = walk(tokens, context)
        self._kinds = {token.kind for token in tokens}
        self._strangers = [
            index
            for index, token in enumerate(tokens)
            if token.kind in ("word", "part") and doubts.stranger(tokens, index)
        ]
        self._subjects = [
            index
            for index, token in enumerate(tokens)
            if token.kind == "company" and not token.passing and not token.baseline and not token.depth
        ]
        self._baselines: list[Baseline] = []

    def claims(self) -> list[Claim]:
        """Offsets are into the passage. The context is brought up to date for the next sentence."""
        tokens, drafts = self._tokens, self._drafts
        if not drafts:
            self._carry_on([])
            return []
        distribute(tokens, drafts, self._context)
        for number, draft in enumerate(drafts):
            self._apply_units(draft)
            if relates_two_figures(tokens, draft.index, draft.named, number > 0):
                draft.token.baseline = True
                draft.named.add("placed")
            else:
                read_bound(tokens, draft.index)
        self._baselines = find_baselines(tokens, drafts, self._context)
        self._share_trailing_periods()
        for number, draft in enumerate(drafts):
            if draft.token.baseline:
                self._date_baseline(number)
        claims = [self._claim(number) for number in range(len(drafts))]
        self._attach_citations(claims)
        self._carry_on(claims)
        return claims

    def _apply_units(self, draft: Draft) -> None:
        quantity: Quantity = draft.token.value
        written = beside(self._tokens, draft.index, 1, ("open",))
        units: Units | None = written.value if written.kind == "units" else self._context.units
        for token in self._tokens[max(draft.index - 6, 0) : draft.index]:
            units = token.value if token.kind == "units" else units
        unit = draft.scene.metrics[-1].unit if draft.scene.metrics else "amount"
        if units is None or quantity.kind not in ("bare", "money"):
            return
        if units.kind != "money":
            if quantity.kind == "bare" and quantity.scale == 1:
                quantity.kind = units.kind
        elif unit in ("amount", "per_share"):
            in_reach = quantity.kind == "bare" or (
                self._context.in_table and draft.token.text[-1] in "0123456789)"
            )
            if unit == "amount" and quantity.scale == 1 and in_reach:
                quantity.scaled(units.scale)
            quantity.currency = quantity.currency or units.currency

    def _share_trailing_periods(self) -> None:
        """In "revenue rose 2% to $391B in 2024" the year is said last, and holds for both."""
        for later, draft in zip(self._drafts[:0:-1], self._drafts[-2::-1], strict=True):
            for kind, part in (("period", "whens"), ("company", "companies"), ("scope", "scope")):
                offered = kind in later.trailing and not (later.token.baseline and kind in later.named)
                same = [each.accounts for each in draft.scene.metrics] == [
                    each.accounts for each in later.scene.metrics
                ] and draft.token.value.kind == later.token.value.kind
                fixed = (
                    kind in draft.named
                    or (kind == "period" and draft.dated_here)
                    or (kind != "period" and getattr(draft.scene, part))
                )
                apart = any(
                    token.kind in ("aside", "stop") for token in self._tokens[draft.index : later.index]
                )
                inside = apart or (later.token.depth > draft.token.depth and kind in later.named)
                if (
                    offered
                    and not fixed
                    and not inside
                    and (
                        not same or draft.token.baseline or beside(self._tokens, later.index, -1).kind == "to"
                    )
                ):
                    setattr(draft.scene, part, getattr(later.scene, part))
                    draft.trailing.add(kind)

    def _around(self, number: int) -> list[Draft]:
        """The other figures of the sentence, nearest first and those that follow before those that lead."""
        drafts = self._drafts
        return [
            *drafts[number + 1 : number + _NEIGHBOURS],
            *reversed(drafts[max(number - _NEIGHBOURS, 0) : number]),
        ]

    def _date_baseline(self, number: int) -> None:
        """ "From X to Y" and "X에서 Y로" seldom say when X was."""
        draft = self._drafts[number]
        accounts = [metric.accounts for metric in draft.scene.metrics]
        partners = [
            other
            for other in self._around(number)
            if not other.token.baseline and [metric.accounts for metric in other.scene.metrics] == accounts
        ]
        partners.sort(key=lambda other: other.token.value.kind != draft.token.value.kind)
        partner = partners[0] if partners else None
        when = partner.scene.subject().when if partner else self._scene.subject().when
        own = draft.scene.subject().when
        if own and own.relative and not own.year:
            draft.scene.whens = (
                place(own, when and replace(when, since=None), self._this_year, baseline=True),
            )
        elif (
            "placed" in draft.named
            or any(token.kind == "period" and token.baseline for token in self._own_words(draft))
            or (
                partner
                and (
                    draft.scene.companies != partner.scene.companies
                    or draft.scene.scope != partner.scene.scope
                )
            )
            or (partner and draft.dated_here and own and when and own.order < when.order)
        ):
            return
        elif partner or "metric" not in draft.named:
            floating = [item.subject.when for item in self._baselines if not item.draft and item.subject.when]
            start = (when and when.since) or (floating and floating[-1]) or self._usual_baseline(when)
            draft.scene.whens = (
                place(start, when and replace(when, since=None), self._this_year, baseline=True),
            )

    def _own_words(self, draft: Draft) -> list[Token]:
        start = draft.index
        while at(self._tokens, start - 1).baseline and at(self._tokens, start - 1).kind != "number":
            start -= 1
        return self._tokens[start : draft.tail]

    def _usual_baseline(self, when: When | None) -> When:
        carried = self._context.baseline
        same_period = when is None or not self._context.whens or when.order == self._context.whens[-1].order
        return carried.when if carried and carried.when and same_period else A_YEAR_EARLIER

    def _claim(self, number: int) -> Claim:
        tokens, context, draft = self._tokens, self._context, self._drafts[number]
        token, scene = draft.token, draft.scene
        baseline = nearest_baseline(tokens, draft, self._nearby_baselines(draft.index))
        claim = Claim(token.start, token.end, token.value, sign=draft.sign, variants=scene.variants)
        claim.operation = operation_of(tokens, draft, context, baseline)
        claim.dated_here = draft.dated_here or "period" in draft.trailing or context.in_table
        word = direction_of(tokens, draft, claim.operation)
        if word.kind in ("better", "worse"):
            claim.merit = way(word)
        claim.direction = token.value.trend or (0 if claim.merit else way(word))
        if claim.operation != "level" or claim.direction or claim.merit:
            self._compare(number, claim, baseline)
        else:
            claim.subjects = self._each_subject(draft)
            span = at(tokens, draft.metric_at - 1)
            if (
                span.kind == "period"
                and span.value.length > 1
                and not span.value.year
                and not (token.baseline or draft.named & {"period", "placed"})
            ):
                claim.doubt = "it is said of several years at once"
        claim.span = next((when for when in scene.whens if when.since), None)
        if "cite" in self._kinds:
            claim.months = months_in(
                "".join(each.text + " " for each in tokens[max(draft.index - 6, 0) : draft.index])
                + context.row
            )
        claim.forecast = context.forecast or (
            "forecast" in self._kinds and stances.is_forecast(tokens, draft)
        )
        claim.unknown = () if scene.metrics == (COUNT,) else self._unknown(draft)
        claim.lead = (squeeze(tokens[draft.metric_at].text),) if draft.metric_at >= 0 else ()
        denied = stances.is_asked(draft) or ("negation" in self._kinds and stances.is_denied(tokens, draft))
        claim.doubt = claim.doubt or ("it is denied or asked, not stated" if denied else "")
        self._excuse(number, claim, denied)
        return claim

    def _nearby_baselines(self, index: int) -> list[Baseline]:
        middle = bisect_left(self._baselines, index, key=lambda item: item.start)
        return self._baselines[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]

    def _each_subject(self, draft: Draft) -> tuple[Subject, ...]:
        scene = draft.scene
        whens: list[When] = []
        carried = len(scene.whens) > 1 and not draft.dated_here and not draft.token.value.bound
        for when in [max(scene.whens, key=lambda when: when.order)] if carried else scene.whens:
            throughout = draft.token.value.bound or (
                self._kinds.isdisjoint(DIRECTIONS | {"from", "to", "cagr", "change"})
                and self._names_a_range()
            )
            whens += each_period(when) if when.since and throughout else [replace(when, since=None)]
        combinations = product(scene.companies or [None], scene.metrics or [None], tuple(whens) or [None])
        return tuple(Subject(*parts, scene.scope) for parts in islice(combinations, _MOST_SUBJECTS))

    def _names_a_range(self) -> bool:
        return len(self._drafts) == 1 and any(
            token.kind == "period"
            and token.value.since
            and token.text[-1:].isascii() != token.text.isalpha()
            and any(map(str.isdigit, token.text))
            for token in self._tokens
        )

    def _compare(self, number: int, claim: Claim, baseline: Baseline | None) -> None:
        draft, context = self._drafts[number], self._context
        subject = draft.scene.subject()
        other = (baseline.draft.scene.subject() if baseline.draft else baseline.subject) if baseline else None
        is_gap = cue(self._tokens, draft, ("gap",)).kind == "gap" or context.operation == "gap"
        claim.unsigned = is_gap and not claim.direction
        pair = self._pair(number, subject, is_gap, claim.operation == "cagr")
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
        if pair and baseline and baseline.draft and claim.operation == "cagr":
            other = None  # of a series, the first and the last
        if other is None and subject.when and subject.when.since:
            other = Subject(when=subject.when.since)
        if other is None and pair:
            subject, other = pair
        elif other is None and is_gap and len(draft.scene.companies) == 2:
            subject, other = replace(subject, company=draft.scene.companies[0]), subject
        elif other is None and is_gap and len(draft.scene.metrics) == 2:
            subject, other = replace(subject, metric=draft.scene.metrics[0]), subject
        elif other is None and claim.operation == "cagr":
            other = Subject(when=context.span.since) if context.span else None
            if context.span and not draft.dated_here:
                subject = replace(subject, when=context.span)
        elif other is None and context.baseline and (context.in_table or context.baseline.when):
            other = context.baseline if context.in_table else Subject(when=self._usual_baseline(subject.when))
        subject = replace(subject, when=subject.when and replace(subject.when, since=None))
        alone = len(draft.scene.companies) < 2 or (other is not None and other.company is not None)
        claim.subjects = (
            (subject,) if (alone and len(draft.scene.metrics) < 2) or is_gap else self._each_subject(draft)
        )
        quarterly = subject.when is not None and subject.when.part == "quarter"
        if other is None and (claim.operation == "cagr" or (claim.operation == "level" and quarterly)):
            return  # the evidence may know the span; "rose to" may be on the year or on the quarter
        claim.against = against(subject, other)
        if len(claim.subjects) > 1:
            claim.against = Subject(when=claim.against.when)

    def _pair(
        self, number: int, subject: Subject, is_gap: bool, widest: bool
    ) -> tuple[Subject, Subject] | None:
        """Two levels of one account that the sentence has set side by side."""
        drafts = self._drafts[max(number - _NEIGHBOURS, 0) : number + _NEIGHBOURS]
        kind = "percent" if subject.metric and subject.metric.unit == "percent" else "money"
        levels = [
            other.scene.subject()
            for other in drafts
            if other.token.value.kind in (kind, "bare")
            and other.scene.metrics
            and subject.metric
            and other.scene.metrics[-1].accounts == subject.metric.accounts
        ] or ([other for other in self._context.recent if other.metric == subject.metric] if is_gap else [])
        rivals = list(dict.fromkeys(other for other in levels if other.when == subject.when))
        if is_gap and len(rivals) == 2:
            return rivals[0], rivals[1]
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
        last = subject.when.order if bracketed or (len(order) > 2 and not widest) else order[-1]
        earlier = [key for key in order if key < last]
        if not earlier or last not in dated or (bracketed and not subject.when.quarter and not widest):
            return None
        return dated[last], dated[earlier[0 if widest else -1]]

    def _unknown(self, draft: Draft) -> tuple[str, ...]:
        context = self._context
        stranger = self._stranger_at(draft.index)
        named = (
            bisect_left(self._subjects, draft.index) > 0 and not context.in_table and "whole" in self._kinds
        )
        inherited = () if named or "whole" in self._kinds else context.unknown
        if draft.metric_at < 0:
            inherited += context.qualifiers
        found = doubts.unknown_words(self._tokens, draft)
        return (*found, *inherited, *([stranger] if stranger else []))

    def _stranger_at(self, index: int) -> str:
        strangers, subjects = bisect_left(self._strangers, index), bisect_left(self._subjects, index)
        latest = self._subjects[subjects - 1] if subjects else -1
        if strangers and self._strangers[strangers - 1] > latest:
            return self._tokens[self._strangers[strangers - 1]].text
        return "" if subjects or "whole" in self._kinds else self._context.stranger

    def _excuse(self, number: int, claim: Claim, denied: bool) -> None:
        """No claim: a rule of thumb, a stated assumption or the user's own number. Each has its limits."""
        tokens, draft = self._tokens, self._drafts[number]
        quantity: Quantity = draft.token.value
        lead = tokens[max(draft.index - 16, 0) : draft.index]
        attributed = any(token.kind == "company" for token in lead) or draft.dated_here
        if (
            quantity.kind != "money"
            and stances.is_rule_of_thumb(tokens, draft, number > 0)
            and not self._context.in_table
        ):
            claim.exempt = "a rule of thumb"
        elif (
            quantity.bound
            and not draft.scene.companies
            and _SCREENED & {token.text for token in tokens[draft.index : draft.index + 30] + lead}
        ):
            claim.exempt = "a screening condition"
        elif self._context.assumed or stances.is_assumed(tokens, draft):
            claim.assumed = True
            claim.dated_here = attributed
        elif any((asked.size, asked.kind) == (quantity.size, quantity.kind) for asked in self._asked):
            quoted = any(
                token.kind == "quoted" for token in lead[-6:] + tokens[draft.index : draft.index + 3]
            )
            screens = quantity.bound and not draft.scene.companies
            disowned = quoted and "negation" in self._kinds
            if (
                denied
                or disowned
                or screens
                or (
                    not draft.scene.metrics
                    and (quoted or draft.metric_at >= 0 or claim.unknown)
                    and not attributed
                )
            ):
                claim.exempt = "the user's own number"

    def _attach_citations(self, claims: list[Claim]) -> None:
        """A citation speaks for the figure before it, unless something else is named in between."""
        number, last = 0, None
        for index, token in enumerate(self._tokens):
            if number < len(claims) and index == self._drafts[number].index:
                last, number = number, number + 1
            elif last is None or (index < self._drafts[last].tail and token.kind != "cite"):
                continue
            elif token.kind == "cite":
                claims[last].cites += token.value
                if any(ref.startswith(("d", "w")) for ref in token.value):
                    for earlier in claims[max(last - _NEIGHBOURS, 0) : last]:
                        earlier.cites = earlier.cites or token.value
            elif token.kind in ("company", *METRICS) and not token.baseline:
                last = None
        for later, claim in zip(claims[:0:-1], claims[-2::-1], strict=True):
            if not claim.cites:
                claim.shared_cites = later.cites or later.shared_cites

    def _carry_on(self, claims: list[Claim]) -> None:
        context, scene, tokens = self._context, self._scene, self._tokens
        stated = [draft for draft, claim in zip(self._drafts, claims, strict=True) if not claim.exempt]
        dated = {
            when.order: when
            for draft in stated
            for when in draft.scene.whens
            if draft.dated_here or draft.token.baseline
        }
        previous = context.when
        context.whens = self._carried_periods(scene, stated)
        ranges = [when for when in scene.whens if when.since]
        alike = [
            dated[key]
            for key in sorted(dated)
            if (context.when and dated[key].quarter is None is context.when.quarter)
            or (context.when and dated[key].part == context.when.part)
        ]
        if ranges or len(alike) > 1:
            context.span = ranges[-1] if ranges else replace(alike[-1], since=replace(alike[0], since=None))
        elif context.when != previous and not context.listing:
            context.span = None
        compared = [
            claim.against.when
            for claim in claims
            if claim.against
            and claim.against.when
            and claim.against.when.quarters_back + (claim.against.when.quarter or 0)
        ]
        if claims or context.when != previous:
            context.baseline = (
                Subject(when=compared[-1])
                if len(set(compared)) == 1
                else None
                if not context.listing or (context.when != previous and not context.baseline)
                else context.baseline
            )
        if scene.metrics != context.metrics or not self._kinds.isdisjoint(METRICS):
            context.operation, context.qualifiers = "", claims[-1].unknown if claims else ()
        self._strangers = [index for index in self._strangers if doubts.takes_over(tokens, index)]
        context.stranger = self._stranger_at(len(tokens))
        if (
            self._subjects
            and context.companies
            and scene.companies != context.companies
            and not context.in_table
        ):
            context.unknown = ()
        context.companies, context.metrics, context.scope = scene.companies, scene.metrics, scene.scope
        context.profit, context.variants = scene.profit, context.variants if claims else scene.variants
        levels = [subject for claim in claims if claim.operation == "level" for subject in claim.subjects]
        context.recent = levels[-_NEIGHBOURS:] or context.recent

    @staticmethod
    def _carried_periods(scene: Scene, stated: list[Draft]) -> tuple[When, ...]:
        """After several years of one account, the talk goes on about the latest."""
        whens = tuple(replace(when, since=None) for when in scene.whens)
        if len(whens) != 1:
            return whens
        series = [
            when
            for draft in stated
            if not draft.token.baseline and not draft.token.depth and draft.scene.metrics == scene.metrics
            for when in draft.scene.whens
            if when.part == whens[0].part and not when.since
        ]
        return (max([*whens, *series], key=lambda when: when.order),)
