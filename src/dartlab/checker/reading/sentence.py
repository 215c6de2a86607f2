"""One sentence's figures as claims."""

from msgspec.structs import replace

from dartlab.checker.reading import doubts, excuses, stances
from dartlab.checker.reading.assertions import DIRECTING, Assertions, Stated
from dartlab.checker.reading.balances import (
    BALANCE_WORDS,
    date_opening_balances,
    doubt_averages,
    name_averages,
)
from dartlab.checker.reading.bounds import is_precise, read_bound, relate
from dartlab.checker.reading.calendars import date_rivals, keep_own_years
from dartlab.checker.reading.cast import Cast
from dartlab.checker.reading.caveats import other_senses, other_time
from dartlab.checker.reading.changes import operation_of
from dartlab.checker.reading.cites import attach_citations
from dartlab.checker.reading.claims import Bearing, Claim, Context
from dartlab.checker.reading.clauses import attach_heads
from dartlab.checker.reading.comparisons import Comparisons
from dartlab.checker.reading.cues import cue
from dartlab.checker.reading.equations import SIGNS, read_equations
from dartlab.checker.reading.extents import each_subject
from dartlab.checker.reading.handover import Said, hand_over
from dartlab.checker.reading.illustrations import DAILY, read_illustration, spread_over_days
from dartlab.checker.reading.implied import IMPLYING_KINDS, RETURNING, name_implied, name_parts_of_a_year
from dartlab.checker.reading.lexicon import metric_named, squeeze
from dartlab.checker.reading.lists import add_up, distribute
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.misfits import misfit, spans_years, unknown_base, unknown_move
from dartlab.checker.reading.narrowings import RETURNS, balances_named, forms_named, narrow
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    METRICS,
    NEIGHBOURS,
    NOTHING,
    SCOPES,
    at,
    beside,
    texts_of,
    words,
)
from dartlab.checker.reading.overruled import overruled
from dartlab.checker.reading.paces import pace_of, rate_before
from dartlab.checker.reading.periods import months_in
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.ratios import Ratios
from dartlab.checker.reading.remainders import name_remainders, tells_of_a_remainder
from dartlab.checker.reading.repetitions import REPEATING, grow_each_year, is_a_yearly_step, years_throughout
from dartlab.checker.reading.resumptions import (
    BOTH,
    leave_per_share,
    put_per_share,
    repeat_accounts,
    return_from_revenue,
    return_to_amounts,
    take_both_accounts,
)
from dartlab.checker.reading.sharing import (
    date_across_brackets,
    date_clauses,
    date_sequels,
    share_closing_scope,
    share_later_subject,
    share_trailing,
    share_verbs,
)
from dartlab.checker.reading.signs import (
    as_earned,
    is_a_deduction,
    is_called_a_loss,
    is_cash_used,
    is_earned,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.totals import ADDING_UP, total_years
from dartlab.checker.reading.unheeded import may_go_unheeded, unheeded
from dartlab.checker.reading.units import apply_units
from dartlab.checker.reading.unnamed_bases import settle_bases
from dartlab.checker.reading.walk import COUNT, walk
from dartlab.checker.reading.ways import direction_of, way
from dartlab.checker.reading.workings import OPERATORS, date_operands, name_operands, repeat_operands

_GROWING = words("growth Growth growing 성장 성장률 성장세")
_IMPLYING = RETURNING | {"half"}
_BOUNDING = BOUNDS | {"than"}
_SETTING_APART = SCOPES | {"company", "period"}


class Sentence:
    def __init__(
        self, tokens: list[Token], kinds: set[str], context: Context, this_year: int, asked: list[Quantity]
    ) -> None:
        self._tokens, self._context, self._this_year, self._asked = tokens, context, this_year, asked
        self._kinds = kinds
        self._texts = texts = texts_of(tokens)
        self._words = texts if "number" in kinds else set()
        if not self._words.isdisjoint(OPERATORS):
            name_operands(tokens, context)
        if not self._words.isdisjoint(BALANCE_WORDS):
            name_averages(tokens, context)
        if "illustration" in kinds:
            read_illustration(tokens, context)
        if not kinds.isdisjoint(IMPLYING_KINDS) or not texts.isdisjoint(_IMPLYING):
            name_implied(tokens, context)
        if not texts.isdisjoint(_GROWING) and kinds.isdisjoint(METRICS) and self._may_be_of_sales():
            context.metrics = (metric_named("~revenue"),)  # a company's growth is that of its sales
        self._drafts, self._scene = walk(tokens, context)
        if len(context.own_years) > 1 or ("period" in kinds and (context.own_years or "company" in kinds)):
            keep_own_years(tokens, self._drafts, context)
        self._ratios = Ratios(tokens, self._drafts, context)
        self._cast = Cast(tokens, kinds, texts, context)
        self._assertions = Assertions(tokens, kinds, texts, context, self._cast.strangers)
        self._directed: set[int] = set()  # where the direction words are that figures have taken
        self.bearings: list[Bearing] = []

    def read(self) -> tuple[list[Claim], list[Claim]]:
        """The figures and the movements, with offsets into the passage. The context is brought up to date."""
        tokens, drafts = self._tokens, self._drafts
        if not (drafts or self._assertions.may_move):
            stated = self._assertions.results([]) if "period" in self._kinds else []
            self._carry_on([])
            return [], stated
        self._see_what_may_apply()
        put_per_share(tokens, drafts)
        doubt_averages(drafts)
        if tokens[0].text in BOTH and len(drafts) == 1:
            take_both_accounts(tokens, drafts[0], self._context)
        if "of" in self._kinds or "연간" in self._words:
            name_parts_of_a_year(tokens, drafts)
        return_to_amounts(tokens, drafts, self._context)
        if self._context.on_revenue or "on" in self._kinds:
            return_from_revenue(tokens, drafts, self._context)
        repeat_operands(tokens, drafts, self._context)
        if len(drafts) > 2 and not self._words.isdisjoint("=≈"):
            date_operands(tokens, drafts, self._context)
        if any(map(tells_of_a_remainder, self._words)):
            name_remainders(tokens, drafts, self._context)
            if (
                (last := drafts[-1].scene.metric)
                and last.accounts[0].count(" ") == 2
                and last.unit == "amount"
            ):
                self._scene.metrics = (last,)  # the talk goes on about a total or a remainder
        if len(drafts) > 1:
            leave_per_share(drafts, self._context)
            if self._context.listing or not self._kinds.isdisjoint(_SETTING_APART):
                repeat_accounts(drafts, self._context)
            distribute(tokens, drafts, self._context)
        has_units, has_bounds = "units" in self._kinds, not self._kinds.isdisjoint(_BOUNDING)
        for number, draft in enumerate(drafts):
            if has_units or self._context.units:
                apply_units(tokens, draft, self._context, is_in_the_sentence=has_units)
            if not (has_bounds or draft.token.particle.startswith("보다")):
                continue
            if relate(
                tokens, draft.index, draft.tail, draft.named, number > 0 or self._is_a_reference(draft)
            ):
                draft.named.add("placed")
                self._resume_after(number)
            else:
                read_bound(tokens, draft.index)
        attach_heads(tokens, drafts)
        if not self._words.isdisjoint(DAILY):
            spread_over_days(tokens, drafts)
        if not self._words.isdisjoint(ADDING_UP) or (
            "period" in self._kinds
            and [each for each in tokens if each.kind == "period" and each.value.length]
        ):
            total_years(tokens, drafts, self._context)
        if "separate" in self._kinds:
            share_closing_scope(tokens, drafts)
        if "open" in self._kinds:
            date_across_brackets(tokens, drafts)
        if tokens[0].text in {"At", "With", "From"}:
            share_later_subject(tokens, drafts)
        if len(drafts) > 1:
            share_trailing(tokens, drafts)
        if len(drafts) > 1 and "at" in self._kinds:
            date_clauses(tokens, drafts)
            date_sequels(tokens, drafts, self._context.span)
        if not self._words.isdisjoint(BALANCE_WORDS):
            date_opening_balances(tokens, drafts)
        comparisons = Comparisons(tokens, drafts, self._scene, self._context, self._this_year)
        claims = [self._claim(number, comparisons) for number in range(len(drafts))]
        if len(claims) > 1:
            share_verbs(tokens, drafts, claims)
        if len(claims) > 2 and not self._words.isdisjoint(SIGNS):
            read_equations(tokens, drafts, claims, self._context)
            self._scene.metrics = drafts[-1].scene.metrics
        self._narrow(claims)
        if "cite" in self._kinds:
            attach_citations(tokens, drafts, claims)
        if claims and not self._context.in_table:
            settle_bases(tokens, drafts, claims, self._context)
        if self._may_repeat:
            for draft, claim in zip(drafts, claims, strict=True):
                if claim.operation == "cagr" and draft.token.value.bound:
                    grow_each_year(tokens, draft, claim)
        if len(self._context.own_years) > 1:
            date_rivals(claims, self._context)
        figures = Stated(drafts, claims, comparisons.baselines, self._directed)
        moves, self.bearings = self._assertions.read(figures)
        if not (self._context.in_table and self._kinds == {"number"}):  # nothing follows it in its cell
            self._carry_on(claims)
        return claims, moves

    def _see_what_may_apply(self) -> None:
        """Most rules need a word that few sentences have. It is looked for once, not for each figure."""
        tokens, kinds, context = self._tokens, self._kinds, self._context
        self._may_excuse = bool(self._asked or context.assumed) or excuses.may_excuse(tokens)
        self._may_go_unheeded = may_go_unheeded(tokens)
        self._has_caveats = bool([token for token in tokens if token.caveat])
        self._may_repeat = not self._words.isdisjoint(REPEATING)
        self._is_directed = not kinds.isdisjoint(DIRECTING)
        is_titled = bool(context.operation or context.changes)
        self._may_change = self._is_directed or is_titled or "change" in kinds or "gap" in kinds

    def _may_be_of_sales(self) -> bool:
        metrics = self._context.metrics
        if metrics and "change" in self._kinds:
            return all(metric.unit == "percent" for metric in metrics)  # a margin does not grow
        return not metrics and not self._kinds.isdisjoint(("company", "change"))

    def _narrow(self, claims: list[Claim]) -> None:
        forms = self._context.forms
        if "everyone" in self._kinds or "whole" in self._kinds:
            forms -= {"owners"}
        if "diluted" in self._kinds and len(claims) == 1:
            lead = self._tokens[: self._drafts[0].index]
            forms = forms_named(lead) - {"owners"} or forms  # "On a diluted basis, EPS was"
        for number, claim in enumerate(claims):
            if (metric := self._drafts[number].scene.metric) and metric.accounts[0] in RETURNS:
                label = [replace(NOTHING, text=self._context.row)]
                narrow(claim, balances_named([*label, *self._tokens]) or forms)
            elif forms:
                narrow(claim, forms)

    def _resume_after(self, number: int) -> None:
        """The period of a figure that turned out to be a baseline does not hold for those after it."""
        draft = self._drafts[number]
        whens = self._drafts[number - 1].scene.whens if number else self._context.whens
        for later in self._drafts[number + 1 : number + NEIGHBOURS] if "period" in draft.named else ():
            if "period" in later.named or later.token.baseline or not whens:
                break
            later.scene.whens = whens

    def _is_a_plain_ratio(self, draft: Draft) -> bool:
        """ "For a ratio of 0.89"."""
        return (
            draft.token.value.kind == "bare"
            and beside(self._tokens, draft.index, -1, ("of", "glue")).text == "ratio"
        )

    def _is_a_reference(self, draft: Draft) -> bool:
        """Whether it may be a figure that the last sentence's is set against."""
        owned = at(self._tokens, draft.index - 1).particle == "의"
        return bool(self._context.recent and draft.named) and (owned or is_precise(draft.token))

    def _claim(self, number: int, comparisons: Comparisons) -> Claim:
        tokens, context, draft = self._tokens, self._context, self._drafts[number]
        token, scene = draft.token, draft.scene
        is_a_ratio = token.value.kind in {"percent", "points", "times"} or self._is_a_plain_ratio(draft)
        baseline = comparisons.baseline_of(draft) if is_a_ratio else None
        claim = Claim(token.start, token.end, token.value, sign=draft.sign, variants=scene.variants)
        if token.value.sign < 0 and not is_a_ratio and is_called_a_loss(tokens, draft):
            scene.metrics = tuple(replace(metric, loss=True) for metric in scene.metrics)
        is_unnamed = "metric" not in draft.named or at(tokens, draft.index + 1).kind == "per_share"
        if is_unnamed and is_earned(tokens, draft):
            before = self._drafts[number - 1].scene
            stated = (
                number > 0
                and not draft.named
                and (before.whens, before.companies) == (scene.whens, scene.companies)
            )
            scene.metrics = tuple(
                as_earned(metric, scene.profit, stated=stated) for metric in scene.metrics or [None]
            )
        if context.in_table and not context.operation and is_a_deduction(draft):
            token.value.sign = 0
        if not (is_a_ratio or claim.sign or token.value.sign) and is_cash_used(tokens, draft):
            claim.sign = -1
        if is_a_ratio or self._may_change or token.value.trend or token.value.sign:
            claim.operation = operation_of(tokens, draft, context, baseline)
        if is_a_ratio:
            claim.operation = self._ratios.follow(number, claim.operation, baseline)
        claim.dated_here = draft.dated_here or "period" in draft.trailing or context.in_table
        word = direction_of(tokens, draft, claim.operation) if self._is_directed else NOTHING
        pace = pace_of(tokens, draft) if claim.operation == "change" else None
        if (word.kind and claim.operation != "share") or pace:
            self._directed.add((pace or word).start)
        if pace:
            word = rate_before(tokens, draft)
        if not is_a_ratio and (word.kind or token.value.trend or claim.operation != "level"):
            baseline = comparisons.baseline_of(draft)
        if claim.operation == "level" and word.start > token.start:
            baseline = comparisons.baseline_between(token, word) or baseline
        if word.kind in {"better", "worse"}:
            claim.merit = way(word)
        claim.direction = token.value.trend or (0 if claim.merit else way(word))
        falls = context.falling and (context.in_table or claim.operation == "change")
        if falls and not (claim.direction or claim.merit or token.value.sign):
            claim.direction = -1
        claim.sinks = claim.direction < 0 and ("metric" in draft.trailing or draft.sign < 0)
        if pace:
            comparisons.compare_rates(number, claim, way(pace) * (claim.direction or 1))
        elif claim.operation != "level" or claim.direction or claim.merit:
            comparisons.compare(
                number,
                claim,
                baseline,
                ranks=word.kind in {"higher", "lower"} and not cue(tokens, draft, ("change",)).kind,
            )
        else:
            years = years_throughout(tokens, draft, context) if self._may_repeat else None
            if years:
                draft.scene.whens, draft.dated_here = years, True
            claim.subjects = each_subject(tokens, draft)
            claim.overruled = overruled(tokens, draft)
            if years == () or (not years and spans_years(tokens, draft)):
                claim.doubt = "it is said of several years at once"
        if claim.operation == "level":
            claim.doubt = claim.doubt or misfit(tokens, draft, claim) or self._unheeded(draft, claim)
        elif claim.operation == "change" and baseline is None:
            claim.doubt = claim.doubt or unknown_base(tokens, draft)
        if claim.operation == "change" and self._may_repeat and is_a_yearly_step(tokens, draft):
            claim.doubt = "it is said of several years at once"
        if self._cast.has_unknowns and not (claim.direction or claim.merit or token.value.sign):
            claim.doubt = claim.doubt or unknown_move(tokens, draft, claim.operation)
        is_a_whole_cell = context.in_table and len(tokens) == 1 and token.text == "100%"
        if is_a_whole_cell and claim.operation == "share" and claim.subjects == (claim.against,):
            claim.exempt = "the whole that the other figures are shares of"
        claim.span = next((when for when in scene.whens if when.since), None)
        if "cite" in self._kinds:
            claim.months = months_in(
                "".join(each.text + " " for each in tokens[max(draft.index - 6, 0) : draft.index])
                + context.row
            )
        claim.forecast = (
            context.forecast
            or stances.is_future(tokens, draft)
            or ("forecast" in self._kinds and stances.is_forecast(tokens, draft))
        )
        claim.unknown = () if scene.metrics == (COUNT,) else self._cast.unknown(draft)
        if self._has_caveats:
            claim.unknown += other_senses(tokens, draft, claim.operation)
            claim.doubt = claim.doubt or other_time(tokens, draft)
        if claim.unknown or "cite" in self._kinds:
            claim.averaged = doubts.is_average(tokens, draft.index, (*context.unknown, *context.row.split()))
        if claim.unknown:
            add_up(claim, draft, self._drafts[max(number - NEIGHBOURS, 0) : number], context)
        claim.lead = (squeeze(tokens[draft.metric_at].text),) if draft.metric_at >= 0 else ()
        denied = stances.is_asked(draft) or ("negation" in self._kinds and stances.is_denied(tokens, draft))
        claim.doubt = claim.doubt or ("it is denied or asked, not stated" if denied else "")
        if self._may_excuse or token.value.bound:
            excuses.excuse(
                tokens, draft, claim, context, self._asked, denied=denied, follows_a_figure=number > 0
            )
        return claim

    def _unheeded(self, draft: Draft, claim: Claim) -> str:
        if not (self._may_go_unheeded and claim.subjects):
            return ""
        word = unheeded(self._tokens, draft, claim.subjects[0], has_moved=bool(claim.direction))
        return f'the text says "{word.text}", but it does not read as that' if word else ""

    def _carry_on(self, claims: list[Claim]) -> None:
        said = Said(self._tokens, self._kinds, self._texts, self._scene, self._drafts, claims)
        hand_over(said, self._cast, self._ratios, self._context)
