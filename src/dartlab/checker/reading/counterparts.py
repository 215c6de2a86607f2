"""The figures that a text has already given, and which of them a comparison with no base is with."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.bases import (
    Baseline,
    is_a_further_remark,
)
from dartlab.checker.reading.claims import Context, Subject
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import NEIGHBOURS, NOTHING, REACH, at, says_any
from dartlab.checker.reading.tokens import Token

_THAN_THAT = ("이보다", "그보다")
_IN_ALL = ("총", "통틀어", "그동안", "그사이", "그새")
_SINCE = ("since", "risen", "fallen", "grown")


class Counterparts:
    def __init__(self, tokens: list[Token], drafts: list[Draft], context: Context) -> None:
        self._tokens, self._drafts, self._context = tokens, drafts, context

    def pair(
        self, number: int, subject: Subject, is_gap: bool, widest: bool
    ) -> tuple[Subject, Subject] | None:
        """Two levels of one account that the sentence has set side by side."""
        drafts = self._drafts[max(number - NEIGHBOURS, 0) : number + NEIGHBOURS]
        kind = "percent" if subject.metric and subject.metric.unit == "percent" else "money"
        levels = [
            other.scene.subject()
            for other in drafts
            if other.token.value.kind in (kind, "bare")
            and other.scene.metrics
            and subject.metric
            and other.scene.metrics[-1].accounts == subject.metric.accounts
            and not (is_gap and other is self._drafts[number])
            and (is_gap or widest or not is_a_further_remark(self._tokens, self._drafts[number], other.index))
        ]
        if is_gap and len(levels) < 2:
            levels = [*(other for other in self._context.recent if other.metric == subject.metric), *levels]
        if is_gap and (sides := self._of_one_period(levels, subject)):
            return sides
        return self._of_two_periods(levels, number, subject, is_gap, widest) if len(levels) > 1 else None

    def _of_one_period(self, levels: list[Subject], subject: Subject) -> tuple[Subject, Subject] | None:
        """The two sides of a gap."""
        rivals = list(dict.fromkeys(other for other in levels if other.when == subject.when))
        if len(rivals) == 2:
            return rivals[0], rivals[1]
        if len(rivals) == 1 and len(last := self._context.recent[-2:]) == 2:
            first, second = last  # two accounts of one company
            if (
                (first.company, first.when, first.scope) == (second.company, second.when, second.scope)
                and second == subject
                and first != second
            ):
                return first, second
        companies = {other.company for other in self._context.recent} | {subject.company}
        if len(rivals) == 1 == len(levels) and len(companies) == 2:  # 두 회사의 차이
            return rivals[0], replace(rivals[0], company=(companies - {rivals[0].company}).pop())
        return None

    def _of_two_periods(
        self, levels: list[Subject], number: int, subject: Subject, is_gap: bool, widest: bool
    ) -> tuple[Subject, Subject] | None:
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
        is_later = is_later or self.is_dated_again(number)
        if (between or is_later) and not (is_gap or widest):
            return None  # it has a period of its own
        end = subject.when.order if bracketed or (len(order) > 2 and not widest) else order[-1]
        earlier = [key for key in order if key < end]
        if not earlier or end not in dated or (bracketed and not subject.when.quarter and not widest):
            return None
        return dated[end], dated[earlier[0 if widest else -1]]

    def sibling(self, number: int, subject: Subject, is_level: bool) -> Subject | None:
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

    def rival_beside(self, number: int, subject: Subject) -> Subject | None:
        """The other company's figure, where the text has set two side by side."""
        pair = self.pair(number, subject, True, False) or ()
        others = [each for each in pair if each.company != subject.company]
        return others[0] if len(others) == 1 else None

    def beside_a_multiple(self, number: int, subject: Subject) -> tuple[Subject, Subject | None]:
        """ "…and Apple $13B, so Google spent 7x as much", "but cash flow was twice that"."""
        draft, earlier = self._drafts[number], self._drafts[max(number - 4, 0) : number]
        amounts = [each.scene.subject() for each in earlier if each.token.value.is_amount]
        pointed_at = [each for each in (*self._context.recent[-1:], *amounts[-2:]) if each != subject]
        if at(self._tokens, draft.index + 1).text == "that" and pointed_at:
            return subject, pointed_at[-1]
        alike = {each.company: each for each in amounts if each.metric == subject.metric}
        if len(alike) == 2 and subject.company in alike and draft.named == {"company"}:
            return alike.pop(subject.company), alike.popitem()[1]
        return subject, None

    def last_of_a_series(self, number: int, subject: Subject, baseline: Baseline | None) -> Subject | None:
        """A에서 B로 정점을 찍은 뒤 C로 내려왔다: it is B that C fell from."""
        draft, earlier = self._drafts[number], self._drafts[max(number - 1, 0)]
        last = earlier.scene.subject()
        is_before = last.when and subject.when and last.when.order < subject.when.order
        has_its_own = baseline and baseline.start > earlier.index
        is_in_a_series = number > 1 and earlier.token.value.kind == draft.token.value.kind
        is_alike = replace(last, when=subject.when) == subject and not earlier.token.depth
        return last if is_before and is_in_a_series and is_alike and not has_its_own else None

    def last_stated(self, draft: Draft, subject: Subject) -> Subject | None:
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

    def years_later(self, draft: Draft) -> Subject | None:
        """두 해 뒤 88% 줄었다 is on the period that the text has moved on from."""
        lead = self._tokens[max(draft.index - REACH, 0) : draft.index]
        periods = [token for token in lead if token.kind == "period"]
        moved_on = len(periods) == 1 and periods[0].text.endswith(("뒤", "후", "years later"))
        return Subject(when=self._context.when) if moved_on and self._context.when else None

    def last_base(self, subject: Subject) -> Subject | None:
        """The year before or the quarter before, if the last sentence's changes were all on one of them."""
        changes = [each for each in self._context.last_claims if each.operation == "change" and each.subjects]
        bases = {
            each.against.when for each in changes if each.against and each.subjects[0].when == subject.when
        }
        base = bases.pop() if len(bases) == 1 else None
        return Subject(when=base) if base and base.relative else None

    def pointed_at(self, number: int, subject: Subject) -> Subject | None:
        """239억 달러로 그 2.9배: the last figure that is not the subject's own."""
        stated = [*self._context.recent[-2:], *(each.scene.subject() for each in self._drafts[:number][-2:])]
        return next((each for each in reversed(stated) if each != subject), None)

    def peak(self, subject: Subject) -> Subject | None:
        """The period of the largest amount that the text has given for the account."""
        alike = [pair for pair in self._context.stated if replace(pair[1], when=subject.when) == subject]
        return Subject(when=max(alike, key=lambda pair: pair[0].size)[1].when) if len(alike) > 1 else None

    def is_in_all(self, draft: Draft) -> bool:
        """After a series, 총 88% and 그 사이 88% are from its first figure to its last."""
        lead = self._tokens[max(draft.index - 2, 0) : draft.index]
        return draft.token.value.kind == "percent" and "".join(each.text for each in lead).endswith(_IN_ALL)

    def is_dated_again(self, number: int) -> bool:
        """A change that names the period of the level before it, or comes "then", is of one period alone."""
        draft, last = self._drafts[number], self._drafts[max(number - 1, 0)]
        if number and says_any(self._tokens[max(draft.index - 4, 0) : draft.index], ("then",)):
            return True
        return (
            "period" in draft.named - draft.trailing
            and (draft.token.value.kind != last.token.value.kind or draft.scene.metric != last.scene.metric)
            and [when.order for when in draft.scene.whens] == [when.order for when in last.scene.whens]
        )
