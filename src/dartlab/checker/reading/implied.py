"""Accounts that a sentence points to without naming them: "46% of that", 둘을 합치면, 100원을 팔아 12원."""

from decimal import Decimal
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import Metric, combined, metric_of, ratio_of, terms_of
from dartlab.checker.reading.mentions import MARGINS, Draft
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    METRICS,
    NOTHING,
    REACH,
    SKIPPABLE,
    at,
    beside,
    has,
    step,
    texts_of,
    words,
)
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.tokens import Token

SUMMING = words("combined together 합산 합산액 합계 합계액 합쳐 합치 합친 합하 더하면") | {
    "add those up",
    "add them up",
    "add the two",
    "added together",
}
SUBTRACTING = ("빼", "뺀", "차감", "제하")
_WHOLES = words("that it this that's it's")
_KEEPING = ("kept", "keep", "남")
_LEAVING = words("leaving leaves left")
_TOTALLING = frozenset({"total", "add up", "adds up", "added up"})
_LACKING = ("부족", "모자", "shortfall", "hole")
_SPENT = words("capex dividends_paid buybacks cost_of_sales sga rnd income_tax")
DAILY = words("하루 일평균 매일") | {"a day", "per day"}
_DAYS = 365
_FILLERS = ("plain", "glue", "just")
_REVENUE = metric_of("revenue")
_TOO_LARGE_FOR_A_SHARE = 10**8


def name_implied(tokens: list[Token], context: Context) -> None:
    """Before the sentence is walked."""
    for index, token in enumerate(tokens):
        if token.kind == "of" and at(tokens, index - 1).kind == "number":
            _name_whole(tokens, index, context)
        elif token.kind == "of" and token.text.lower().startswith("as a"):
            _name_share_of(tokens, index, context)
        elif token.kind == "than" and at(tokens, index + 1).text in {"비중", "비율"}:
            _name_share(tokens, index, context)
        elif token.kind == "part" and token.text.lower() in SUMMING:
            _name_sum(tokens, index, context)


@lru_cache(maxsize=8192)
def tells_of_a_remainder(word: str) -> bool:
    return (
        word in _LEAVING
        or word in _TOTALLING
        or word in {"spare", "plus", "gap", "총"}
        or word.startswith(("남", "=", *_LACKING, *SUBTRACTING))
    )


def name_remainders(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """ "Leaving $73B", 988억 달러가 남는다: the account before last, less the last."""
    remainder: tuple[Metric, ...] = ()
    for number, draft in enumerate(drafts):
        remainder = () if "metric" in draft.named else remainder
        draft.scene.metrics = remainder or draft.scene.metrics
        before, after = beside(tokens, draft.index, -1), beside(tokens, draft.index, 1)
        lacks = (
            after.text.startswith(_LACKING)
            or beside(tokens, draft.index, -1, ("glue", "of")).text == "shortfall"
        )
        remains = (
            before.text in _LEAVING
            or _follows_a_subtraction(tokens, draft)
            or (after.text.startswith("남") and draft.token.particle in {"이", "가"})
        )
        gap = next(
            (each for each in (after, beside(tokens, draft.index, -1, ("glue", "of"))) if each.text == "gap"),
            None,
        )
        is_of_accounts = len({(each.company, each.when) for each in context.recent[-2:]}) < 2
        remains = (
            remains
            or bool(gap and is_of_accounts and not draft.named)
            or beside(tokens, draft.index, 1, ("to",)).text == "spare"
        )
        adds = before.text in {"=", "to"} and any(
            each.text in {"plus", "+"} and each.kind != "glue" for each in tokens[: draft.index][-7:]
        )
        adds = adds or (_is_called_a_total(tokens, draft.index) and not draft.named and is_of_accounts)
        if (
            not (remains or lacks or adds)
            or not draft.token.value.is_amount
            or ("metric" in draft.trailing and not lacks)
        ):
            continue
        stated = [each.metric for each in context.recent[-2:] if each.metric]
        here = [
            each.scene.metric
            for each in drafts[max(number - 3, 0) : number]
            if each.token.baseline
            and each.token.value.is_amount
            and "metric" in each.named
            and "period" not in each.named
        ]
        parts = list(
            dict.fromkeys([*stated, *_accounts_before(tokens, draft.index), *filter(None, here)][::-1])
        )[1::-1]
        if len(parts) == 2 and parts[0].accounts[0] in _SPENT and parts[1].accounts[0] not in _SPENT:
            parts.reverse()
        is_named = beside(
            tokens, draft.index, -1, ("glue", "plain", "of", "close", "loss")
        ).kind in METRICS and not (before.kind == "plain" and before.korean)
        if (
            len(parts) == 2
            and parts[0] != parts[1]
            and parts[0].unit == parts[1].unit == "amount"
            and not is_named
        ):
            draft.scene.metrics, draft.sign = (combined(parts[0], "+" if adds else "-", parts[1]),), -lacks
            remainder = draft.scene.metrics
        elif before.text in _LEAVING and draft.metric_at < 0:
            draft.scene.metrics = ()  # what is left of an account is not that account


def _is_called_a_total(tokens: list[Token], index: int) -> bool:
    """ "For a total of", "add up to", 등 총."""
    if at(tokens, index - 1).text == "총":
        return at(tokens, index - 2).text in {"등", ","} and at(tokens, index - 3).kind == "number"
    link = step(tokens, index, -1)
    return at(tokens, link).kind in {"of", "to"} and at(tokens, link - 1).text in _TOTALLING


def _follows_a_subtraction(tokens: list[Token], draft: Draft) -> bool:
    """A − B = C, A에서 B를 빼면 C."""
    if "metric" in draft.named and beside(tokens, draft.index, -1).kind == "metric":
        return False
    position = step(tokens, draft.index, -1, ("glue", "plain", "cite", "comma"))
    if any(token.text.startswith(SUBTRACTING) for token in tokens[max(position, 0) : draft.index]):
        return True
    lead = tokens[max(position - 5, 0) : position]
    return at(tokens, position).text == "=" and any(
        token.text in {"−", "-", "minus", "less"} for token in lead
    )


def _accounts_before(tokens: list[Token], index: int) -> list[Metric]:
    lead = tokens[max(index - REACH, 0) : index]
    return [token.value for token in lead if token.kind == "metric" and not (token.passing or token.baseline)]


def _name_whole(tokens: list[Token], index: int, context: Context) -> None:
    figure, whole = tokens[index - 1], beside(tokens, index, 1)
    if figure.value.kind != "percent":
        return
    if _is_of_the_rivals(tokens, index, whole, context):
        return
    if whole.text in _WHOLES:
        before = _accounts_before(tokens, index)
        is_restated = beside(tokens, index - 1, -1).text == "or"  # "$1B, or 18% of that"
        named = before[: len(before) - is_restated][-1:] or list(context.metrics)
        if len(named) != 1 or named[0].unit != "amount":
            return
        whole.kind, whole.value, whole.baseline = "metric", named[0], True
    if figure.baseline and whole.kind == "metric" and _become_one_ratio(tokens, index - 1, whole):
        return
    verb, rest = beside(tokens, index - 1, -1), at(tokens, step(tokens, index, 1) + 1)
    # What is "kept" of revenue is net income, unless the sentence goes on to say what it was kept as.
    if (
        verb.text.startswith(_KEEPING)
        and whole.value == _REVENUE
        and rest.kind in {"", "comma", "stop", "cite"}
    ):
        verb.kind, verb.value = "metric", metric_of("net_income")


def _is_of_the_rivals(tokens: list[Token], index: int, whole: Token, context: Context) -> bool:
    """ "Out-earned its rival on a third of the revenue": its own revenue, as a share of the rival's."""
    link = beside(tokens, index - 1, -1, SKIPPABLE | BOUNDS)
    if link.kind != "on" or at(tokens, index + 1).text != "the" or whole.value != _REVENUE:
        return False
    named = [each for each in tokens[:index][-REACH:] if each.kind == "company"]
    own = next((each.value for each in tokens[:4] if each.kind == "company"), context.companies)
    others = (
        {company for each in named for company in each.value} | set(context.companies) | set(context.rivals)
    )
    if len(own) == 1 and len(rivals := others - set(own)) == 1:
        link.kind, link.value, tokens[index + 1].baseline = "metric", _REVENUE, True
        whole.kind, whole.value = "company", tuple(rivals)
        return True
    return False


def _name_share(tokens: list[Token], index: int, context: Context) -> None:
    """매출 대비 비중, of the account that is being spoken of."""
    whole, share = at(tokens, index - 1), tokens[index + 1]
    parts = [each for each in _accounts_before(tokens, index) if each != whole.value][-1:]
    parts = parts or list(context.metrics)
    if _make_a_ratio(parts, whole):
        share.kind, share.value = "metric", ratio_of(parts[0], whole.value)
        for token in takewhile(lambda each: each.baseline or each.kind == "than", tokens[index::-1]):
            token.baseline = False
        whole.kind = tokens[index].kind = "glue"


def _name_share_of(tokens: list[Token], index: int, context: Context) -> None:
    """ "As a share of assets, it fell to 29%"."""
    whole = beside(tokens, index, 1)
    parts = _accounts_before(tokens, index)[-1:] or list(context.metrics)
    if (
        _make_a_ratio(parts, whole)
        and at(tokens, index - 1).kind in {"", "stop", "comma", "and"}
        and beside(tokens, step(tokens, index, 1), 1, ("comma",)).text in _WHOLES
    ):
        whole.value, tokens[index].kind = ratio_of(parts[0], whole.value), "glue"


def _make_a_ratio(parts: list[Metric], whole: Token) -> bool:
    return (
        whole.kind == "metric"
        and len(parts) == 1
        and parts[0] != whole.value
        and parts[0].unit == whole.value.unit == "amount"
    )


def _become_one_ratio(tokens: list[Token], index: int, whole: Token) -> bool:
    """In "liabilities rose from 89% of equity to 115%" both figures are of the one ratio."""
    lead = reversed(tokens[max(index - 8, 0) : index])
    part = next((token for token in lead if token.kind in {"metric", "number"}), whole)
    if (
        part.kind != "metric"
        or part.value == whole.value
        or {part.value.unit, whole.value.unit} != {"amount"}
    ):
        return False
    part.value = ratio_of(part.value, whole.value)
    whole.kind = tokens[index + 1].kind = "glue"
    return True


def _name_sum(tokens: list[Token], index: int, context: Context) -> None:
    """Of the last two accounts, if they are one company's."""
    clause = takewhile(
        lambda each: (
            not (tokens[each].kind == "comma" and has(tokens[index:each], "number"))
            and not (tokens[each].kind == "number" and tokens[each].particle in {"은", "는"})
        ),
        range(index, min(index + REACH, len(tokens))),
    )
    if any(_states_an_account(tokens, each) for each in clause):
        return
    parts = _accounts_before(tokens, index)[-2:]
    stated = [each for each in context.recent[-4:] if each.when == context.when][-2:]
    if not parts and len({each.company for each in stated}) == 1:
        parts = [each.metric for each in stated if each.metric]
    if len(parts) == 2 and parts[0] != parts[1] and parts[0].unit == parts[1].unit == "amount":
        tokens[index].kind, tokens[index].value = "metric", combined(parts[0], "+", parts[1])


def _states_an_account(tokens: list[Token], index: int) -> bool:
    return tokens[index].kind in METRICS and not (tokens[index].baseline or at(tokens, index + 1).baseline)


def read_illustration(tokens: list[Token], context: Context) -> None:
    """After "for every $100 of sales", $12 is 12% of sales."""
    start = next(index for index, token in enumerate(tokens) if token.kind == "illustration")
    base: Quantity = tokens[start].value
    beside_it = (beside(tokens, start, -1), beside(tokens, start, 1, ("glue", "of", "at")))
    whole = next((token for token in beside_it if token.kind == "metric"), None)
    tokens[start].kind, tokens[start].value = "code", "the round sum of an illustration"
    of = whole.value if whole else _REVENUE
    large = [
        index
        for index, token in enumerate(tokens)
        if token.kind == "number" and token.value.size >= 10 * base.size and token.value.is_amount
    ]
    first = max((index for index in large if index < start), default=-1)
    first = (
        next((index for index in range(first, start) if tokens[index].kind in {"comma", "stop"}), first)
        if first >= 0
        else 0
    )
    clause = tokens[first : min((index for index in large if index > start), default=len(tokens))]
    parts = [
        token
        for token in clause
        if token.kind == "number" and token.value.kind == "money" and token.value.size < 10 * base.size
    ]
    for token in parts:
        _as_percent_of(token.value, base.size)
    named = False
    anchor = at(tokens, tokens.index(parts[0]) - 1) if parts else NOTHING
    is_one = len([each for each in parts if not each.baseline]) == 1
    for token in clause if parts else ():
        if token.kind == "metric" and token.value.accounts == of.accounts:
            token.kind, token.baseline = "plain", False
        elif token.kind in {"metric", "profit"}:
            part = token.value if token.kind == "metric" else context.profit or metric_of("net_income")
            token.kind, token.value, named = (
                "metric",
                ratio_of(part, of) if part.unit == "amount" else part,
                True,
            )
            if is_one and token.start > parts[0].start and not token.korean and anchor.kind in _FILLERS:
                anchor.kind, anchor.value, token.kind = "metric", token.value, "plain"
    if (
        parts
        and not named
        and of.accounts == _REVENUE.accounts
        and any(token.text.startswith(_KEEPING) for token in clause)
    ):
        earlier = [each for each in _accounts_before(tokens, first) if each.accounts[0] in MARGINS]
        profit = earlier[-1] if earlier else context.profit
        if profit and anchor.kind in _FILLERS and not context.ratio:
            anchor.kind, anchor.value = "metric", ratio_of(profit, of)


def _as_percent_of(quantity: Quantity, base: Decimal) -> None:
    quantity.kind, quantity.currency = "percent", None
    quantity.size, quantity.step = quantity.size * 100 / base, quantity.step * 100 / base
    quantity.upper = quantity.upper and quantity.upper * 100 / base


def name_parts_of_a_year(tokens: list[Token], drafts: list[Draft]) -> None:
    """In "Q4 made up 30% of annual sales" the part is sales too."""
    for draft in drafts:
        if draft.metric_at < 0 and "period" in draft.named and at(tokens, draft.index + 1).kind == "of":
            position = step(tokens, draft.index + 1, 1)
            period, whole = at(tokens, position), at(tokens, position + 1)
            if period.kind == "period" and whole.kind == "metric" and whole.baseline:
                draft.scene.metrics = (whole.value,)
                draft.named.add("metric")


def spread_over_days(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "That is $307M a day" gives the year's amount, in 365ths."""
    for draft in drafts:
        quantity, when = draft.token.value, draft.scene.subject().when
        near = (
            tokens[max(draft.index - 4, 0) : draft.index]
            if draft.token.korean
            else tokens[draft.index + 1 : draft.index + 2]
        )
        is_of_a_year = when and when.year and not (when.quarter or when.since or when.month)
        if (
            quantity.is_amount
            and is_of_a_year
            and not DAILY.isdisjoint(texts_of(near))
            and not has(near, "number")
        ):
            quantity.size, quantity.step = quantity.size * _DAYS, quantity.step * _DAYS
            quantity.upper = quantity.upper and quantity.upper * _DAYS
            for token in near:
                token.kind = "glue" if token.text in DAILY or token.text == "평균" else token.kind


def put_per_share(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "Per share, that is a profit of 5,439 won"."""
    for draft in drafts if tokens[0].kind == "per_share" and at(tokens, 1).kind == "comma" else ():
        if (metric := draft.scene.metric) and metric.accounts[0].startswith("net_income"):
            draft.scene.metrics = (Metric(("eps_basic", "eps_diluted"), "per_share", metric.loss),)
            draft.named.add("metric")


def leave_per_share(drafts: list[Draft], context: Context) -> None:
    """In "$19B, or 78 cents a share, from $9B" the last figure is an amount again."""
    amounts = context.metrics
    for draft in drafts:
        metrics, quantity = draft.scene.metrics, draft.token.value
        if not (metrics and metrics[-1].unit == "per_share"):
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
        elif metric and metric.unit == "percent" and quantity.is_amount and "metric" not in draft.named:
            draft.scene.metrics = (last or next(iter(terms_of(metric) or ()), metric),)
            for rate in drafts[max(number - 1, 0) : number + 2]:  # "grew 21% to $15B"
                if abs(rate.index - draft.index) < 3 and not rate.named & {"metric"} and _moves(tokens, rate):
                    rate.scene.metrics = draft.scene.metrics
        elif quantity.is_amount:
            last = metric


def return_from_revenue(tokens: list[Token], drafts: list[Draft], context: Context) -> None:
    """After "a profit of $1B on sales of $9B", a bare amount is of the one whose size it has."""
    for number, draft in enumerate(drafts):
        quantity = draft.token.value
        if "metric" in draft.named and quantity.is_amount:
            lead = at(tokens, step(tokens, min(draft.index, draft.metric_at), -1))
            first = drafts[number - 1]
            is_set_on = number and lead.text == "on" and draft.scene.metric == _REVENUE
            is_a_pair = is_set_on and first.scene.metric and first.token.value.is_amount
            context.on_revenue = (first.token.value, first.scene.metrics[-1], quantity) if is_a_pair else None
        elif context.on_revenue and quantity.is_amount and draft.scene.metric == _REVENUE:
            profit, account, revenue = context.on_revenue
            if quantity.size**2 < profit.size * revenue.size and profit.size < revenue.size:
                draft.scene.metrics = (account,)


def _moves(tokens: list[Token], rate: Draft) -> bool:
    word = beside(tokens, rate.index, 1 if at(tokens, rate.index + 1).korean else -1)
    return rate.token.value.kind == "percent" and word.kind in {"up", "down"}


def repeat_accounts(drafts: list[Draft], context: Context) -> None:
    """Figures alone, of another company or period, come in the order of the last sentence's."""
    above = context.last_stated
    if len(drafts) != len(above) or len({metric for metric, _ in above}) < 2:
        return
    pairs = list(zip(drafts, above, strict=True))
    if all(draft.metric_at < 0 and draft.token.value.kind == kind for draft, (_, kind) in pairs):
        for draft, (metric, _) in pairs:
            draft.scene.metrics = (metric,) if metric else ()
            draft.named.add("metric")
