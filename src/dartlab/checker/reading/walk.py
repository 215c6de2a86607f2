"""Walks a sentence and gives each figure the company, account, period and scope in force where it stands."""

from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import Metric, metric_named, metric_of, terms_of
from dartlab.checker.reading.mentions import Draft, Scene, mention, profit_in
from dartlab.checker.reading.neighbours import (
    METRICS,
    SIGNS,
    TOPICS,
    at,
    beside,
    ends_clause,
    has,
    is_verb,
    step,
    words,
)
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.tails import MENTIONS, end_of_tail
from dartlab.checker.reading.tokens import Token

COUNT = Metric(("company_count", "tally"), "number")
_WHOLES = {"net_income_parent": "net_income", "equity_parent": "total_equity"}
_IN_A_WALK = MENTIONS | words("open close number vague earned comma stop than from against aside everyone")
_TURNS = ("흑전", "적전", "흑자 전환", "적자 전환", "흑자전환", "적자전환")
_PAYING = ("paid", "pay", "spen", "hand", "cost", "distribut", "outlay", "매입액", "지급", "집행")
_PAYING_OUT = ("paid", "distributed")
_DIVIDENDS = metric_named("~dividends_paid|total_dividends")
_AFTER_A_PAYMENT = words("comma stop cite open from against") | {""}
_SPENDING = ("Spending", "spending", "spend", "spent", "investment", "invested", "지출")


def walk(tokens: list[Token], context: Context) -> tuple[list[Draft], Scene]:
    scene = Scene(
        context.companies, context.metrics, context.whens, context.scope, context.profit, context.variants
    )
    carried_whens = scene.whens
    drafts: list[Draft] = []
    outer: list[tuple[Scene, int, int]] = []
    interrupted: tuple[tuple[Metric, ...], int] | None = None  # the account before "despite"
    named: set[str] = set()
    aside: list[int] = []  # mentions that belong to a baseline figure, if one follows
    metric_at, sign, dated, skip_until, looking_back = -1, 0, False, 0, False
    for index, token in enumerate(tokens):
        if looking_back and _ends_a_contrast(tokens, index - 1) and index >= skip_until:
            scene.whens, looking_back = carried_whens or scene.whens, False
        kind = token.kind
        if kind not in _IN_A_WALK:
            if token.text == "값" and token.particle[:1] == "이" and len(context.metrics) == 1 and drafts:
                scene.metrics, metric_at = context.metrics, -1  # A에서 B를 뺀 값이며, 배당의 2배다
            if token.text in {"group", "group's"} and scene.scope == "separate":
                scene.scope = None
            continue
        if kind in {"from", "against"}:
            aside = []
        elif kind == "aside":
            sign, interrupted = 0, (scene.metrics, metric_at) if drafts else None
        elif token.text == "when" and (then := beside(tokens, index, -1, ("comma",))).kind == "period":
            if then.value.year and (then.baseline or then.passing):  # "since 2020, when it was"
                scene.whens = (then.value,)
                named.add("period")
        elif token.text == "which" and _tells_of_the_base(tokens, index):
            scene.metrics, metric_at = (tokens[index - 2].value,), index - 2
        elif kind == "everyone":
            scene.metrics = tuple(map(_of_everyone, scene.metrics))
            scene.scope = None if scene.scope == "separate" else scene.scope  # only a group has other owners
        elif token.kind == "open":
            outer.append((replace(scene), len(drafts), metric_at))
            if at(tokens, index - 1).text in _TURNS:  # 흑전(1Q -190억)
                sign, scene.metrics = 0, tuple(replace(metric, loss=False) for metric in scene.metrics)
        elif token.kind == "close" and outer:
            before, count, named_at = outer.pop()
            if len(drafts) > count:
                scene, metric_at = before, named_at
        elif index < skip_until and token.kind != "number":
            continue
        elif token.kind == "number":
            has_metric = "metric" in named and not _is_past(tokens, metric_at, index)
            if token.baseline:
                has_metric = has_metric or any(tokens[each].kind in METRICS for each in aside)
            tail = end_of_tail(tokens, index, has_metric)
            before_it, whens_before = scene.metrics, scene.whens
            following = _mentions_after(tokens, index, tail) if tail > index + 1 else []
            goes_on = (
                token.baseline
                and drafts
                and (
                    at(tokens, index - 1).kind == "and"
                    or tokens[index - 1].text == "or"
                    or drafts[-1].index == index - 2
                )
                and tokens[index - 1].baseline
            )
            own = replace(drafts[-1].scene if goes_on else scene) if token.baseline else scene
            draft = Draft(index, token, tail, own, named, set(), metric_at, sign)
            for position in (*aside, *following) if token.baseline else following:
                _absorb(tokens, position, draft)
            heads_on = "metric" in draft.trailing and tokens[draft.metric_at].particle in TOPICS
            is_a_whole = token.baseline and (
                (drafts and beside(tokens, index, -1, ("glue", "plain")).kind == "of")
                or (not drafts and has(tokens[:3], "against") and _is_another(draft.scene, context))
                or (
                    token.particle == "의"
                    and context.last_claims
                    and beside(tokens, index, 1).kind == "number"
                )
            )
            if (
                token.baseline
                and "metric" in draft.named
                and ((metric_at < 0 and not is_a_whole) or heads_on)
            ):
                scene.companies = draft.scene.companies if heads_on else scene.companies
                scene.metrics, scene.profit, metric_at = (
                    draft.scene.metrics,
                    draft.scene.profit,
                    draft.metric_at,
                )
            elif not token.baseline:
                metric_at, draft.scene = draft.metric_at, replace(scene)
                if following and not token.korean and whens_before and _looks_back(tokens, following):
                    scene.whens = whens_before  # "after 5% the year before"
                if looking_back and any(
                    each.looks_back and each.particle == "'s" for each in tokens[max(index - 3, 0) : index]
                ):
                    scene.whens, looking_back = carried_whens or scene.whens, False  # "the prior year's $7M"
                per_share = scene.metrics is not before_it and is_per_share(scene.metrics) > is_per_share(
                    before_it
                )
                if per_share and beside(tokens, index, -1).text == "or":
                    scene.metrics = before_it  # "$58B, or $19.75 a share"
                elif draft.sign and "metric" not in draft.trailing:
                    scene.metrics = tuple(replace(metric, loss=False) for metric in scene.metrics)
            if (after := at(tokens, index + 1)).kind == "counter" or after.text == "companies":
                draft.scene, draft.metric_at = Scene(metrics=(COUNT,)), index + 1
            dated = dated or ("period" in draft.named and not token.baseline)
            draft.dated_here = dated or "period" in draft.named
            drafts.append(draft)
            named, aside, sign, skip_until = set(), [], 0, max(tail, skip_until)
            if tokens[tail - 1].kind == "company" and at(tokens, tail + 1).text in {"which", "whose"}:
                scene.companies = tokens[tail - 1].value
        elif token.passing or (token.kind == "period" and token.value.length and not token.value.year):
            continue
        elif token.baseline:
            aside += [index] if token.kind in MENTIONS and not is_comparison(token.text) else []
        elif token.kind in {"negative", "positive"} and beside(tokens, index, -1).kind != "number":
            is_said = ends_clause(token) or (
                token.particle in {"로", "를"} and is_verb(at(tokens, index + 1))
            )
            sign = 0 if is_said else -1 if token.kind == "negative" else 1
        elif token.kind == "vague" and token.text.startswith(_PAYING) and _is_paid_out(scene):
            continue  # "It pays a dividend, and handed out $7B"
        elif token.text in _PAYING_OUT and context.dividends and not _names_its_object(tokens, index):
            token.kind, token.value = "metric", _DIVIDENDS
            scene.metrics, metric_at = (_DIVIDENDS,), index
            named.add("metric")
        elif token.kind == "vague" and at(tokens, index + 1).kind == "comma":
            continue
        elif (
            token.kind == "vague"
            and token.text in _SPENDING
            and not is_verb(token)
            and not any(each.kind == "metric" and not each.baseline for each in tokens[index : index + 8])
            and (spent := _last_spent(tokens[:index][-24:], context))
        ):
            token.kind, token.value, scene.metrics, metric_at = "metric", spent, (spent,), index
            named.add("metric")
        elif (
            token.kind == "vague"
            and drafts
            and drafts[-1].tail >= index - 1
            and token.korean
            and (is_verb(token) or token.text == "쓴")
        ):
            continue  # 337억 달러를 투입했다
        elif kind == "earned" and is_per_share(scene.metrics) and is_a_small_sum(beside(tokens, index, 1)):
            # "It earned $12.09", after another year's earnings per share
            scene.metrics = tuple(replace(metric, loss=False) for metric in scene.metrics)
        elif token.kind in {"vague", "earned"} and "metric" not in named:
            earned = (
                scene.profit if _goes_on_about_the_profit(tokens, index, scene, context) else None
            ) or metric_of("net_income")
            scene.metrics = (earned,) if token.kind == "earned" else ()
            scene.profit, metric_at = scene.metrics[0] if scene.metrics else scene.profit, index
        elif token.kind in MENTIONS and (part := mention(tokens, index, scene, "metric" in named)):
            named.add(part)
            metric_at = index if part == "metric" and (kind in METRICS or metric_at < 0) else metric_at
            if part == "period" and not token.depth:
                looking_back = token.looks_back
                carried_whens = carried_whens if looking_back else scene.whens
        if token.kind == "comma" and interrupted and at(tokens, index + 1).text == "then":
            scene.metrics, metric_at = interrupted
        if token.kind in {"comma", "stop", "than"}:  # but "was negative, at $5B"
            aside = []
            sign = sign and sign * (at(tokens, index + 1).text == "at" and tokens[index - 1].kind in SIGNS)
    looked_back = scene.whens != carried_whens and any(
        token.looks_back and not token.baseline for token in tokens
    )
    return drafts, replace(scene, whens=carried_whens) if looked_back else scene


def _is_another(scene: Scene, context: Context) -> bool:
    """ "Against net income of $4B, that is 19%" goes on about the last sentence's account."""
    return bool(context.last_claims) and scene.metrics != context.metrics and scene.whens == context.whens


def _goes_on_about_the_profit(tokens: list[Token], index: int, scene: Scene, context: Context) -> bool:
    """ "Earned" is net income, unless a label or a remark has just named another profit."""
    lead = tokens[:index][-24:]
    is_labelled = any(first.kind == "metric" and second.kind == "colon" for first, second in pairwise(lead))
    is_of_the_year = any(when.part in {"", "year"} for when in scene.whens)
    is_elsewhere = scene.companies != context.companies or (
        scene.whens != context.whens and not is_of_the_year
    )
    is_announced = not context.last_stated and context.metrics == (context.profit,)
    is_announced = is_announced or (
        (tokens[index].text == "earn" or is_elsewhere)
        and context.profit == metric_of("operating_income")
        and (context.profit, "money") in context.last_stated
    )
    follows = tokens[index].text == "earning" or at(tokens, index - 1).text == "then"
    explains = follows and has(lead, "metric")
    return has(lead, "earned") or explains or is_labelled or is_announced


def _tells_of_the_base(tokens: list[Token], index: int) -> bool:
    """ "Faster than sales, which rose 5%"."""
    moves = beside(tokens, index, 1, ("plain",)).kind in {"up", "down"}
    return moves and at(tokens, index - 2).kind == "metric" and at(tokens, index - 3).kind == "against"


def _of_everyone(metric: Metric) -> Metric:
    return replace(metric, accounts=tuple(_WHOLES.get(account, account) for account in metric.accounts))


def _names_its_object(tokens: list[Token], index: int) -> bool:
    """ "Paid $3B in tax", "including buybacks, it paid"."""
    figure = step(tokens, index, 1, ("glue", "plain", "near", "over"))
    link = step(tokens, figure, 1, ("at", "glue", "period"))
    is_named = any(
        each.kind in {"metric", "vague"} for each in tokens[:index][-8:] if each.text != "dividend"
    )
    return (
        is_named
        or at(tokens, figure).kind != "number"
        or (at(tokens, link).kind not in _AFTER_A_PAYMENT and at(tokens, link).text != "out of")
    )


def _is_paid_out(scene: Scene) -> bool:
    return len(scene.metrics) == 1 and scene.metrics[0].accounts[0] in {
        "dividends_paid",
        "buybacks",
        "capex",
        "rnd",
    }


def _last_spent(lead: list[Token], context: Context) -> Metric | None:
    """What "spending" stands for, once capital expenditure or research has been spoken of."""
    named = [
        *(each.metric for each in context.recent[-4:]),
        *((terms_of(each) or (each,))[0] for each in context.metrics),
        *(each.value for each in lead if each.kind == "metric"),
    ]
    spent = {replace(each, loose=True) for each in named if each and each.accounts[0] in {"capex", "rnd"}}
    return spent.pop() if len(spent) == 1 else None


def is_a_small_sum(token: Token) -> bool:
    return (
        token.kind == "number"
        and token.value.kind == "money"
        and token.value.scale == 1
        and token.value.size < 10**6
    )


def is_per_share(metrics: tuple[Metric, ...]) -> bool:
    return any(metric.unit == "per_share" for metric in metrics)


def _ends_a_contrast(tokens: list[Token], index: int) -> bool:
    token = at(tokens, index)
    if token.text == "and":
        return at(tokens, index - 1).kind == "comma" and at(tokens, index + 1).kind == "metric"
    is_outdone = token.kind in {"over", "under"} and ends_clause(token)
    return (
        is_outdone
        or token.text == "but"
        or (token.text + token.particle).endswith(("는데", "지만", "으나", "으니", "으므로"))
    )


def _is_past(tokens: list[Token], metric_at: int, index: int) -> bool:
    """Whether the account was named in a clause that has ended, or is not the thing spent."""
    between = tokens[max(metric_at, index - 16) + 1 : index]
    return has(between, "stop") or (has(between, "vague") and has(between, "colon"))


def _looks_back(tokens: list[Token], positions: list[int]) -> bool:
    return any(tokens[each].looks_back for each in positions)


def _mentions_after(tokens: list[Token], index: int, tail: int) -> list[int]:
    return [position for position in range(index + 1, tail) if _belongs(tokens[position], tokens[index])]


def _belongs(token: Token, figure: Token) -> bool:
    floats = token.kind == "period" and (
        is_comparison(token.text) or (token.value.length and not token.value.year)
    )
    return (
        token.kind in MENTIONS
        and not token.passing
        and not floats
        and (figure.baseline or not token.baseline)
    )


def _absorb(tokens: list[Token], index: int, draft: Draft) -> None:
    token, follows = tokens[index], index > draft.index
    if token.kind in SIGNS and (follows or token.kind != "loss"):
        draft.sign = 1 if token.kind == "positive" else -1
        if token.kind == "loss" and "metric" not in draft.named:
            draft.scene.metrics = (replace(profit_in(draft.scene), loss=False),)
    elif kind := mention(tokens, index, draft.scene, "metric" in draft.named):
        draft.named.add(kind)
        draft.trailing |= {kind} if follows else set()
        draft.metric_at = index if token.kind in METRICS else draft.metric_at
