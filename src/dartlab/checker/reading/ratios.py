"""A percentage that is no change cannot be of an amount, so it is of a ratio that the text has led up to."""

from msgspec.structs import replace

from dartlab.checker.reading.balances import AVERAGE, OPENINGS
from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.claims import Context, Operation, Subject
from dartlab.checker.reading.coverage import dividend_cover, tells_of_cover
from dartlab.checker.reading.lexicon import Metric, combined, metric_of, ratio_of, terms_of
from dartlab.checker.reading.mentions import MARGINS, Draft
from dartlab.checker.reading.neighbours import DIRECTIONS, at, beside, has, has_any, says_any, texts_of
from dartlab.checker.reading.paces import rate_before
from dartlab.checker.reading.tokens import Token
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Entity

_REVENUE = metric_of("revenue")
_THEREFORE = ("므로", "니", "니까", "나누면")
_DIVIDING = ("나눠", "나누", "Divide", "Dividing", "Coverage")
_USING = (*_DIVIDING, "나눈", "쓰면", "÷", "Using")
_TERMS_OF_A_RETURN = ("net_income", "total_equity", "equity_parent")
_POINTING_BACK = ("its", "their", "that", "this", "those", "그", "이")
_COSTS = ("cost_of_sales", "sga", "rnd")
_RETURNED = {"dividends_paid", "buybacks"}
_OF_WHICH = ("중", "그중", "가운데", "which")


def _is_set_against_revenue(metric: Metric) -> bool:
    """As in a common-size income statement."""
    account = ACCOUNTS.get(metric.accounts[0])
    return account is not None and account.statement == "IS" and account.id != "revenue"


def _with_the_sum(parts: list[Metric]) -> Metric:
    """ "That is 85% of net income" is said of dividends and buybacks together, and may be of two others."""
    if len(set(parts)) < 2:
        return parts[-1]
    both = combined(parts[0], "+", parts[1])
    if {each.accounts[0] for each in parts} == _RETURNED:
        return both
    return replace(parts[-1], accounts=(*parts[-1].accounts, *both.accounts))


class Ratios:
    def __init__(self, tokens: list[Token], drafts: list[Draft], context: Context) -> None:
        self._tokens, self._drafts, self._context = tokens, drafts, context
        self.last: Metric | None = None  # in this sentence
        self.whole: Metric | None = None  # that the last share was of
        self._owner: Entity | None = None  # of that whole, if the words say

    def follow(self, number: int, operation: Operation, baseline: Baseline | None) -> Operation:
        """Gives the figure its ratio, where it needs one, and says what is then done with it."""
        draft = self._drafts[number]
        ratio = self._context.ratio
        if ratio and ratio.accounts[0] in MARGINS.values() and self._is_that_margin(draft, ratio):
            draft.scene.metrics = (ratio,)
        metric = draft.scene.metrics[-1] if len(draft.scene.metrics) == 1 else None
        is_multiple = draft.token.value.kind == "times"
        base = baseline.subject if baseline and (operation == "share" or is_multiple) else None
        if is_multiple and not baseline and tells_of_cover(self._tokens) and (ratio := self._cover(number)):
            draft.scene.metrics = (ratio,)
            return "level"
        if (
            is_multiple
            and not baseline
            and self._is_restated(number)
            and (ratio := self._of_the_last_two(number))
        ):
            draft.scene.metrics = (ratio,)
            return "level"
        if is_multiple and not (self.last and draft.token.baseline):
            if (
                metric
                and base
                and base.metric
                and base.metric != metric
                and metric.unit == base.metric.unit == "amount"
            ):
                self.last = ratio_of(metric, base.metric)
            return operation
        base = None if is_multiple else base
        if self._owner and self.last and base and base == Subject(base.company) != Subject(self._owner):
            draft.scene.companies, draft.scene.metrics = (base.company,) if base.company else (), (self.last,)
            return "level"  # "30% of Alphabet's assets and 79% of Apple's"
        if base and base.metric not in (None, metric) and self._is_newly_named(draft):
            lead = self._tokens[: draft.index]  # "goodwill is half of Marvell's 2025 assets"
            if base.company and not has(lead, "company"):
                draft.scene.companies = (base.company,)
            if base.when and base.when.year and not has(lead, "period"):
                draft.scene.whens = (base.when,)
        self._owner = base.company if base and base.metric and base.metric != metric else None
        if base and base.metric and base.metric == metric and not base.company:
            others = [each for each in self._amounts(number) if each != metric]
            if others and base.when in (None, draft.scene.subject().when):
                metric = _with_the_sum(others[-2:])  # "so that one line took 34% of sales"
                draft.scene.metrics = (metric,)
        elif base and base.metric and metric and not draft.named and self._may_be_of_a_sum(draft):
            parts = [each for each in self._amounts(number) if each != base.metric][-2:]
            if {each.accounts[0] for each in parts} == _RETURNED:
                metric = _with_the_sum(parts)
                draft.scene.metrics = (metric,)
        if metric is None or metric.unit != "amount":
            self.last = metric if metric and metric.unit == "percent" else self.last
        elif base and base.metric:
            self.last, self.whole = ratio_of(metric, base.metric), base.metric
        elif operation == "level" and (ratio := self._return_worked_out(draft, metric)):
            draft.scene.metrics = (ratio,)
        elif "metric" not in draft.named:
            return self._go_on(number, operation)
        elif operation == "level" and (whole := self._whole_for(number)) and whole != metric:
            draft.scene.metrics = (replace(ratio_of(metric, whole), loose=True),)  # "SG&A took 14%"
        elif operation == "level" and _is_set_against_revenue(metric):
            draft.scene.metrics = (replace(ratio_of(metric, _REVENUE), loose=True),)
        return operation

    def _return_worked_out(self, draft: Draft, metric: Metric) -> Metric | None:
        """ROE는 순이익을 자본으로 나누면 16%, 기말 자본을 쓰면 12%: the accounts only say how."""
        named = (each.value for each in self._tokens[: draft.index][-24:] if each.kind == "metric")
        ratio = next((each for each in named if each.unit == "percent"), self._context.ratio)
        lead = self._tokens[: draft.index][-12:]
        amounts = (each.value for each in lead if each.kind == "metric" and each.value.unit == "amount")
        is_a_term = all(
            each.accounts[0].removeprefix(AVERAGE).startswith(_TERMS_OF_A_RETURN)
            for each in (metric, *amounts)
        )
        says_how = any(token.text.startswith(_USING) for token in lead) and texts_of(lead).isdisjoint(
            OPENINGS
        )
        return ratio if ratio and ratio.accounts[0].startswith("roe") and is_a_term and says_how else None

    def _is_that_margin(self, draft: Draft, ratio: Metric) -> bool:
        """A bare "margin" is the last sentence's, unless this one has given a profit of its own."""
        if at(self._tokens, draft.metric_at).kind != "margin":
            return False
        is_first = draft is self._drafts[0] and not has(self._tokens[: draft.index], "metric")
        return not draft.scene.metrics or (is_first and (ratio, "percent") in self._context.last_stated)

    def _is_newly_named(self, draft: Draft) -> bool:
        """Whether its account is not one that the words point back to."""
        points_back = at(self._tokens, draft.metric_at - 1).text.lower() in _POINTING_BACK
        was_stated = any(metric == draft.scene.metric for metric, _ in self._context.last_stated)
        return "metric" in draft.named and not (points_back or was_stated)

    def _cover(self, number: int) -> Metric | None:
        draft = self._drafts[number]
        if draft.scene.metric and draft.scene.metric.unit == "percent" and "metric" in draft.named:
            return draft.scene.metric  # the sentence has named both sides
        here = [each.value for each in self._tokens[: draft.index + 6][-24:] if each.kind == "metric"]
        here += filter(None, (each.scene.metric for each in self._drafts[:number][-3:]))
        stated = [each.metric for each in self._context.recent[-6:] if each.metric]
        return dividend_cover(here, stated)

    def _may_be_of_a_sum(self, draft: Draft) -> bool:
        return draft.metric_at < 0 or says_any(self._tokens[: draft.index][-12:], ("plus",))

    def _is_restated(self, number: int) -> bool:
        """ "$4.4T of assets on $362B of equity, or 12x"."""
        draft, pair = self._drafts[number], self._drafts[max(number - 2, 0) : number]
        lead = self._tokens[: min(draft.index, 8)]
        if not number and any(token.text.startswith(_DIVIDING) for token in lead):
            return not draft.named
        if draft.index == len(self._tokens) - 1 and lead and lead[0].text.lower() == "that's" and not number:
            last = self._context.recent[-2:]
            return len(set(last)) == 2 and len({replace(each, metric=None) for each in last}) == 1
        apart = len({each.scene.metrics for each in pair if each.token.value.is_amount}) == 2
        link, after = beside(self._tokens, draft.index, -1), beside(self._tokens, draft.index, 1)
        covers = tells_of_cover(self._tokens[: draft.index + 3][-24:])
        return (
            apart
            and not draft.named
            and (
                link.text in {"or", "of", "즉"} or covers or (link.text + link.particle).endswith(_THEREFORE)
            )
            and after.kind not in DIRECTIONS
        )

    def _whole_for(self, number: int) -> Metric | None:
        """That of the last share, or the amount that 이 중 and "of which" point back to."""
        index = self._drafts[number].index
        points_back = says_any(self._tokens[max(index - 8, 0) : index], _OF_WHICH)
        last = self._amounts(number)[-1:] if points_back else []
        return next(iter(last), self.whole or self._context.whole or self._context.titled_whole)

    def _go_on(self, number: int, operation: Operation) -> Operation:
        draft = self._drafts[number]
        link = beside(self._tokens, draft.index, -1).kind
        stands_at = (self.last and (link == "at" or draft.token.baseline)) or (
            self._context.ratio
            and (link in {"from", "to"} or (link == "against" and not number))
            and draft.metric_at < 0
            and not rate_before(self._tokens, draft).kind
        )
        stands_at = stands_at or self._is_their_quotient(number)
        if operation == "level" or stands_at:
            metric = draft.scene.metrics[-1]
            usual = (
                replace(ratio_of(metric, _REVENUE), loose=True) if _is_set_against_revenue(metric) else None
            )
            if usual and (
                self._context.in_table or (draft.token.depth and not (self.last or self._context.ratio))
            ):
                draft.scene.metrics = (usual,)
            elif ratio := self.last or self._context.ratio or self._of_the_last_two(number) or usual:
                is_a_cost = draft.metric_at >= 0 and metric.accounts[0] in _COSTS
                terms = terms_of(ratio) if ratio is self._context.ratio and is_a_cost else None
                is_another = (
                    terms and usual and metric.accounts[0] not in {each.accounts[0] for each in terms}
                )
                draft.scene.metrics = (usual if usual and is_another else ratio,)
                return "level"
        elif (ratio := self.last or self._context.ratio) and draft.token.value.kind == "points":
            for each in self._drafts[number : number + 2]:  # "up 8 points from 15%"
                each.scene.metrics = (ratio,) if each is draft or each.token.baseline else each.scene.metrics
        return operation

    def _is_their_quotient(self, number: int) -> bool:
        """매출 5조 원에 영업이익 1조 원으로 20%."""
        pair, index = self._drafts[max(number - 2, 0) : number], self._drafts[number].index
        follows = len(pair) == 2 and pair[0].token.particle == "에" and pair[1].index == index - 1
        moves = has_any(self._tokens[index : index + 12], DIRECTIONS)
        return follows and pair[0].scene.metric == _REVENUE and bool(self._context.ratio) and not moves

    def _of_the_last_two(self, number: int) -> Metric | None:
        """비율로는 45%: a margin if one of them is revenue, or else either over the other."""
        amounts = list(dict.fromkeys(reversed(self._amounts(number))))[:2]
        if len(amounts) < 2:
            return None
        ratios = [ratio_of(*pair) for pair in (amounts[::-1], amounts) if pair[0].accounts != ("revenue",)]
        if self._drafts[number].token.value.kind != "percent":
            ratios = ratios[:1]  # a multiple is the first over the second
        accounts = tuple(ratio.accounts[0] for ratio in ratios)
        return Metric(accounts, "percent", ratios[0].loss, loose=True) if ratios else None

    def _amounts(self, number: int) -> list[Metric]:
        stated = [
            *self._context.recent[-4:],
            *(each.scene.subject() for each in self._drafts[max(number - 4, 0) : number]),
        ]
        return [each.metric for each in stated if each.metric and each.metric.unit == "amount"]
