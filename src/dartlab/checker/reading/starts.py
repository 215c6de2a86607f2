"""The period and company of a figure that another is set against, where the words leave them out."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.bases import A_YEAR_EARLIER, Baseline
from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.mentions import Draft, Scene
from dartlab.checker.reading.neighbours import DIRECTIONS, NEIGHBOURS, REACH, at, beside, has, step
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.rivals import rival_of
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When, place
from dartlab.data.model import Entity


class Starts:
    def __init__(
        self,
        tokens: list[Token],
        drafts: list[Draft],
        baselines: list[Baseline],
        scene: Scene,
        context: Context,
        this_year: int,
    ) -> None:
        self._tokens, self._drafts, self._baselines = tokens, drafts, baselines
        self._scene, self._context, self._this_year = scene, context, this_year

    def around(self, number: int) -> list[Draft]:
        """The other figures of the sentence, nearest first and those that follow before those that lead."""
        drafts = self._drafts
        return [
            *drafts[number + 1 : number + NEIGHBOURS],
            *reversed(drafts[max(number - NEIGHBOURS, 0) : number]),
        ]

    def date_baseline(self, number: int) -> None:
        """ "From X to Y" and "X에서 Y로" seldom say when X was."""
        draft = self._drafts[number]
        share = beside(self._tokens, draft.index, 1)
        if (
            draft.token.particle == "의"
            and "metric" in draft.named
            and share.kind == "number"
            and share.value.kind in {"percent", "times"}
            and not any(each.kind == "period" and each.looks_back for each in self._own_words(draft))
        ):
            return  # the whole, of the same period as its part
        if number and self._restates_the_last(number):
            draft.scene.whens = self._drafts[number - 1].scene.whens
            return
        accounts = [metric.accounts for metric in draft.scene.metrics]
        partners = [
            other
            for other in self.around(number)
            if not other.token.baseline and [metric.accounts for metric in other.scene.metrics] == accounts
        ]
        follows = self._drafts[number - 1] if number and self._goes_with_the_last(number) else None
        partners.sort(
            key=lambda other: (other.token.value.kind != draft.token.value.kind, other is not follows)
        )
        partner = partners[0] if partners else None
        own = draft.scene.subject().when
        if partner and own and own.year and "period" in draft.named and "period" not in partner.named:
            self._date_by_length(number, own)
        when = (partner.scene.subject().when if partner else None) or self._scene.subject().when
        if partner and not draft.named and (rival := self._rival_of(partner, draft)):
            draft.scene.companies = (rival,)
        elif partner and len(draft.scene.whens) == 2 and draft.scene.whens == partner.scene.whens:
            earlier, later = sorted(draft.scene.whens, key=lambda when: when.order)
            draft.scene.whens, partner.scene.whens = (earlier,), (later,)
        elif partner and draft.scene.companies != partner.scene.companies and own and own.since:
            return  # a rival's rate, over the same years
        elif own and own.since and partner and ("period" not in draft.trailing or self._runs_over(draft)):
            draft.scene.whens = (own.since,)
        elif own and own.relative and not own.year:
            draft.scene.whens = (
                place(own, when and replace(when, since=None), self._this_year, baseline=True),
            )
        elif (
            "placed" in draft.named
            or any(
                token.kind == "period" and token.baseline and not is_comparison(token.text)
                for token in self._own_words(draft)
            )
            or (
                partner
                and (
                    draft.scene.companies != partner.scene.companies
                    or draft.scene.scope != partner.scene.scope
                )
            )
            or (not partner and draft.scene.companies != self._scene.companies)
            or (partner and draft.dated_here and own and when and own.order < when.order)
        ):
            return
        elif (
            partner
            or "metric" not in draft.named
            or draft.scene.subject() in self._context.recent
            or self._is_where_it_came_from(draft)
        ):
            floating = [
                item.subject.when
                for item in self._baselines
                if not (item.draft or item.subject.metric) and item.subject.when
            ]
            start = (
                (when and when.since)
                or self.start_given_before(number, when)
                or (floating and floating[-1])
                or self._start_of_the_span(when)
                or self.usual_baseline(when)
            )
            draft.scene.whens = (
                place(start, when and replace(when, since=None), self._this_year, baseline=True),
            )

    def _start_of_the_span(self, reached: When | None) -> When | None:
        """In a text about 2020 to 2025, "from 3% to a peak of 12% in 2024" starts in 2020."""
        span = self._context.span
        if not (span and span.since and reached) or span.quarter or reached.quarter:
            return None
        return span.since if span.since.order < reached.order < span.order else None

    def _runs_over(self, draft: Draft) -> bool:
        """ "From 27% over the period" is where the period began."""
        link, period = at(self._tokens, draft.index + 1), beside(self._tokens, draft.index + 1, 1)
        return link.text in {"over", "during"} and not any(map(str.isdigit, period.text))

    def _is_where_it_came_from(self, draft: Draft) -> bool:
        """ "The margin fell from 14%", with no word of where it ended."""
        link = step(self._tokens, draft.index, -1)
        moves = beside(self._tokens, link, -1, ("plain", "glue")).kind in DIRECTIONS
        return at(self._tokens, link).kind == "from" and moves and not self._tokens[draft.metric_at].baseline

    def _restates_the_last(self, number: int) -> bool:
        """ "Up from $2B, or $1.92 a share"."""
        last, draft = self._drafts[number - 1 : number + 1]
        is_dated = "period" in draft.named
        return last.token.baseline and not is_dated and at(self._tokens, draft.index - 1).text == "or"

    def _date_by_length(self, number: int, start: When) -> None:
        """2022년 904억 원이던 이익은 두 해 만에 3,446억 원이 됐다."""
        index = self._drafts[number].index
        for token in self._tokens[index : index + 8]:
            if token.kind == "period" and token.value.length and not (token.value.year or start.quarter):
                end = start.earlier(years=-token.value.length)
                for later in self._drafts[number + 1 : number + NEIGHBOURS]:
                    if not later.token.baseline and later.scene.whens in ((), (start,)):
                        later.scene.whens = (end,)
                return

    def _goes_with_the_last(self, number: int) -> bool:
        """8,095억 원으로 전년(1.6조 원)보다, "$5B, against $4B"."""
        last, draft = self._drafts[number - 1 : number + 1]
        between = self._tokens[last.index + 1 : draft.index]
        if beside(self._tokens, last.index, -1).kind == "to" and has(between, "from"):
            return all(token.baseline or token.kind in {"from", "at", "period", "glue"} for token in between)
        return (last.token.particle.endswith(("로", "은", "는")) or has(between, "against")) and all(
            token.baseline or token.kind in {"comma", "against", "glue", "cite"}
            for token in self._tokens[last.tail : draft.index]
        )

    def start_given_before(self, number: int, end: When | None) -> When | None:
        """A second "from X to Y" runs between the same periods as the first."""
        earlier = self._drafts[max(number - NEIGHBOURS, 0) : number]
        for first, second in reversed(list(pairwise(earlier))):
            if (
                second.token.baseline
                and "period" in second.trailing
                and beside(self._tokens, second.index, -1).kind == "from"
            ):
                first, second = second, first
            start, reached = first.scene.subject().when, second.scene.subject().when
            if first.token.baseline and start and start.year and reached and end:
                return start if start.order < reached.order == end.order else None
        return None

    def _rival_of(self, first: Draft, second: Draft) -> Entity | None:
        """ "Apple is larger ($416B vs. $403B)", where one other company is spoken of."""
        tokens = self._tokens[max(first.index - REACH, 0) : second.index + REACH]
        if beside(self._tokens, second.index, -1).kind != "against" or len(first.scene.companies) != 1:
            return None
        ranked = self._context.rivals or any(
            token.kind in {"higher", "lower", "gap"}
            or token.text in {"faster", "slower", "better", "worse"}
            or (token.kind == "company" and token.baseline)
            for token in self._tokens[max(first.index - REACH, 0) : first.index]
        )
        dated = any(token.kind == "period" and token.baseline and token.value.relative for token in tokens)
        return rival_of(first.scene.companies[0], tokens, self._context) if ranked and not dated else None

    def _own_words(self, draft: Draft) -> list[Token]:
        start = draft.index
        while at(self._tokens, start - 1).baseline and at(self._tokens, start - 1).kind != "number":
            start -= 1
        return self._tokens[start : draft.tail]

    def usual_baseline(self, when: When | None) -> When:
        carried = self._context.baseline
        last = self._context.whens[-1] if self._context.whens else None
        same_period = not (when and last) or (when.order, bool(when.quarter)) == (
            last.order,
            bool(last.quarter),
        )
        goes_on = self._context.listing and carried and carried.when and carried.when.quarters_back
        start = carried.when if carried and (same_period or goes_on) else None
        is_of_a_quarter = start and start.quarter and when and when.year and not (when.quarter or when.month)
        return start if start and not is_of_a_quarter else A_YEAR_EARLIER
