"""An amount with no account of its own may go back to an earlier one than the last named."""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.implied import REVENUE
from dartlab.checker.reading.lexicon import Metric, metric_named, metric_of, terms_of
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    at,
    beside,
    has,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.walk import is_a_small_sum, is_per_share

BOTH = words("Both Each 둘 모두")
_TOO_LARGE_FOR_A_SHARE = 10**8


def put_per_share(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "Per share, that is a profit of 5,439 won"."""
    for draft in drafts if tokens[0].kind == "per_share" and at(tokens, 1).kind == "comma" else ():
        if (metric := draft.scene.metric) and metric.accounts[0].startswith("net_income"):
            draft.scene.metrics = (Metric(("eps_basic", "eps_diluted"), "per_share", metric.loss),)
            draft.named.add("metric")


def leave_per_share(drafts: list[Draft], context: Context) -> None:
    """In "$19B, or 78 cents a share, from $9B" the last figure is an amount again, and the reverse."""
    amounts = context.metrics
    shares = context.metrics if is_per_share(context.metrics) else ()
    for draft in drafts:
        metrics, quantity = draft.scene.metrics, draft.token.value
        shares = metrics if is_per_share(metrics) else shares
        if shares and metrics != shares and "metric" not in draft.named and is_a_small_sum(draft.token):
            draft.scene.metrics = shares
        elif not (metrics and metrics[-1].unit == "per_share"):
            amounts = metrics
        elif quantity.size >= _TOO_LARGE_FOR_A_SHARE and "metric" not in draft.named:
            is_earnings = metrics[-1].accounts[0].startswith("eps_") and amounts == metrics
            draft.scene.metrics = (
                (replace(metric_of("net_income"), loss=metrics[-1].loss),) if is_earnings else amounts
            )


def return_to_amounts(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """After 매출 152억 달러에 영업이익률 20.7%, a bare 231억 달러 is revenue again, and 25.4% the margin."""
    last = next((metric for metric, kind in reversed(context.last_stated) if kind == "money"), None)
    for number, draft in enumerate(drafts):
        quantity, metric = draft.token.value, draft.scene.metric
        if metric and metric.unit == "percent" and quantity.is_amount and metric.loss:
            draft.scene.metrics = (
                replace(draft.scene.profit or metric_of("net_income"), loss=True, loose=True),
            )
        elif metric and metric.unit == "percent" and (terms := _spelt_out(tokens, drafts[number:][:2])):
            draft.scene.metrics, drafts[number + 1].scene.metrics = terms[:1], terms[1:]
        elif metric and metric.unit == "percent" and quantity.is_amount and "metric" not in draft.named:
            draft.scene.metrics = (last or next(iter(terms_of(metric) or ()), metric),)
            for rate in drafts[max(number - 1, 0) : number + 2]:  # "grew 21% to $15B"
                if abs(rate.index - draft.index) < 3 and not rate.named & {"metric"} and _moves(tokens, rate):
                    rate.scene.metrics = draft.scene.metrics
        elif quantity.kind == "days" and _is_of_inventories(tokens, context):
            draft.scene.metrics = (metric_named("~inventory_days"),)
        elif quantity.is_amount:
            last = metric


def _is_of_inventories(tokens: list[Token], context: Context) -> bool:
    """ "That is 9 days' worth", of inventories and no other account but their cost."""
    named = {token.value.accounts[0] for token in tokens if token.kind == "metric"}
    stated = {each.metric.accounts[0] for each in context.recent[-2:] if each.metric}
    return "inventories" in named | stated and named | stated <= {"inventories", "cost_of_sales"}


def _spelt_out(tokens: list[Token], pair: list[Draft]) -> tuple[Metric, ...]:
    """The terms of a ratio, in "a margin of 13% ($43B on $333B)"."""
    metric = pair[0].scene.metric
    if not metric or len(pair) < 2 or at(tokens, pair[0].index + 1).text != "on":
        return ()
    are_bare_amounts = all(each.token.value.is_amount and "metric" not in each.named for each in pair)
    return (terms_of(metric) or ()) if are_bare_amounts else ()


def return_from_revenue(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """After "a profit of $1B on sales of $9B", a bare amount is of the one whose size it has."""
    for number, draft in enumerate(drafts):
        quantity = draft.token.value
        if "metric" in draft.named and quantity.is_amount:
            lead = at(tokens, step(tokens, min(draft.index, draft.metric_at), -1))
            first = drafts[number - 1]
            first = drafts[number - 2] if number > 1 and first.token.value.kind == "percent" else first
            is_set_on = number and lead.text == "on" and draft.scene.metric == REVENUE
            is_a_pair = is_set_on and first.scene.metric and first.token.value.is_amount
            context.on_revenue = (first.token.value, first.scene.metrics[-1], quantity) if is_a_pair else None
        elif context.on_revenue and quantity.is_amount and draft.scene.metric == REVENUE:
            profit, account, revenue = context.on_revenue
            if quantity.size**2 < profit.size * revenue.size and profit.size < revenue.size:
                draft.scene.metrics = (account,)


def _moves(tokens: list[Token], rate: Draft) -> bool:
    word = beside(tokens, rate.index, 1 if at(tokens, rate.index + 1).korean else -1)
    return rate.token.value.kind == "percent" and word.kind in {"up", "down"}


def take_both_accounts(tokens: list[Token], draft: Draft, context: Context) -> None:
    """ "Both rose 5%" is said of the last two accounts, where they are one company's."""
    last = context.recent[-2:]
    is_bare = draft.metric_at < 0 and not draft.named and not has(tokens, "each")
    if is_bare and len({each.metric for each in last}) == 2 and len({each.company for each in last}) == 1:
        draft.scene.metrics = tuple(each.metric for each in last if each.metric)


def repeat_accounts(drafts: list[Draft], context: Context) -> None:
    """Figures alone, of another company or period, come in the order of the last sentence's."""
    above = context.last_stated
    if len(drafts) != len(above) or len({metric for metric, _ in above}) < 2:
        return
    pairs = list(zip(drafts, above, strict=True))
    bare = [pair for pair in pairs if pair[0].metric_at < 0 or pair[1][1] != "percent"]  # but for a margin
    is_alike = all(draft.token.value.kind == kind for draft, (_, kind) in pairs)
    if is_alike and len(bare) > 1 and all(draft.metric_at < 0 for draft, _ in bare):
        for draft, (metric, _) in bare:
            draft.scene.metrics = (metric,) if metric else ()
            draft.named.add("metric")
