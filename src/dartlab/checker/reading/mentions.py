"""Walks a sentence and gives each figure the company, account, period and scope in force where it stands."""

from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from dartlab.checker.reading.claims import Context, Subject
from dartlab.checker.reading.lexicon import Metric, metric_of
from dartlab.checker.reading.neighbours import (
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    has,
    is_verb,
    words,
)
from dartlab.checker.reading.periods import When, is_comparison
from dartlab.checker.reading.tails import MENTIONS, end_of_tail
from dartlab.checker.reading.tokens import Token
from dartlab.data.model import Entity, Scope

MARGINS = {
    "gross_profit": "gross_margin",
    "operating_income": "operating_margin",
    "pretax_income": "pretax_margin",
    "net_income": "net_margin",
    "ebitda": "ebitda_margin",
    "operating_cash_flow": "ocf_margin",
    "free_cash_flow": "fcf_margin",
}
COUNT = Metric(("company_count", "tally"), "number")
_PROFITS = frozenset({"gross_profit", "operating_income", "pretax_income", "net_income", "net_income_parent"})
_OWNERS = {
    "net_income": "net_income_parent",
    "total_equity": "equity_parent",
    "roe": "roe_parent",
    "net_income_nci": "net_income_parent",
    "equity_nci": "equity_parent",
}
_WHOLES = {"net_income_parent": "net_income", "equity_parent": "total_equity"}
_IN_A_WALK = MENTIONS | words("open close number vague earned comma stop than from against aside everyone")
_NEVER_PER_SHARE = words("revenue operating_income total_assets")
_PAYING = ("paid", "pay", "spen", "hand", "cost", "지급", "집행")
_SPENDING = ("spending", "spend", "spent", "investment", "invested", "지출")
_MOST_IN_A_LIST = 12
T = TypeVar("T")


class Scene(Struct):
    """What is being spoken of. A list, as in 현대차와 기아, has several."""

    companies: tuple[Entity, ...] = ()
    metrics: tuple[Metric, ...] = ()
    whens: tuple[When, ...] = ()
    scope: Scope | None = None
    profit: Metric | None = None
    variants: frozenset[str] = frozenset()

    @property
    def metric(self) -> Metric | None:
        return self.metrics[-1] if self.metrics else None

    def subject(self) -> Subject:
        return Subject(
            self.companies[-1] if self.companies else None,
            self.metrics[-1] if self.metrics else None,
            self.whens[-1] if self.whens else None,
            self.scope,
        )


class Draft(Struct):
    index: int
    token: Token
    tail: int  # where the words that follow it and belong to it end
    scene: Scene
    named: set[str] = field(default_factory=set)  # the kinds of mention since the figure before
    trailing: set[str] = field(default_factory=set)  # those of them that follow it
    metric_at: int = -1  # where its account is named, if in this sentence
    sign: int = 0
    dated_here: bool = False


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
        if looking_back and _ends_a_contrast(at(tokens, index - 1)) and index >= skip_until:
            scene.whens, looking_back = carried_whens or scene.whens, False
        kind = token.kind
        if kind not in _IN_A_WALK:
            if token.text == "group" and scene.scope == "separate":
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
        elif kind == "everyone":
            scene.metrics = tuple(map(_of_everyone, scene.metrics))
        elif token.kind == "open":
            outer.append((replace(scene), len(drafts), metric_at))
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
            following = [at for at in range(index + 1, tail) if _belongs(tokens[at], token)]
            goes_on = (
                token.baseline
                and drafts
                and at(tokens, index - 1).kind == "and"
                and tokens[index - 1].baseline
            )
            own = replace(drafts[-1].scene if goes_on else scene) if token.baseline else scene
            draft = Draft(index, token, tail, own, named, set(), metric_at, sign)
            for position in (*aside, *following) if token.baseline else following:
                _absorb(tokens, position, draft)
            heads_on = "metric" in draft.trailing and tokens[draft.metric_at].particle in TOPICS
            is_a_whole = (
                token.baseline and drafts and beside(tokens, index, -1, ("glue", "plain")).kind == "of"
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
                if not token.korean and any(tokens[each].looks_back for each in following) and whens_before:
                    scene.whens = whens_before  # "after 5% the year before"
                if looking_back and any(
                    each.looks_back and each.particle == "'s" for each in tokens[max(index - 3, 0) : index]
                ):
                    scene.whens, looking_back = carried_whens or scene.whens, False  # "the prior year's $7M"
                per_share = scene.metrics is not before_it and _is_per_share(scene.metrics) > _is_per_share(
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
            sign = -1 if token.kind == "negative" else 1
        elif token.kind == "vague" and token.text.startswith(_PAYING) and _is_paid_out(scene):
            continue  # "It pays a dividend, and handed out $7B"
        elif token.kind == "vague" and at(tokens, index + 1).kind == "comma":
            continue
        elif (
            token.kind == "vague"
            and token.text in _SPENDING
            and not is_verb(token)
            and not has(tokens[index : index + 8], "metric")
            and (spent := _last_spent(tokens[:index][-24:], context))
        ):
            token.kind, token.value, scene.metrics, metric_at = "metric", spent, (spent,), index
            named.add("metric")
        elif (
            token.kind == "vague"
            and drafts
            and drafts[-1].tail >= index - 1
            and token.korean
            and is_verb(token)
        ):
            continue  # 337억 달러를 투입했다
        elif token.kind in {"vague", "earned"} and "metric" not in named:
            earned = (scene.profit if has(tokens[:index][-24:], "earned") else None) or metric_of(
                "net_income"
            )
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
        if token.kind in {"comma", "stop", "than"}:
            aside, sign = [], 0
    looked_back = scene.whens != carried_whens and any(
        token.looks_back and not token.baseline for token in tokens
    )
    return drafts, replace(scene, whens=carried_whens) if looked_back else scene


def _of_everyone(metric: Metric) -> Metric:
    return replace(metric, accounts=tuple(_WHOLES.get(account, account) for account in metric.accounts))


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
        *(each.value for each in lead if each.kind == "metric"),
    ]
    spent = {replace(each, loose=True) for each in named if each and each.accounts[0] in {"capex", "rnd"}}
    return spent.pop() if len(spent) == 1 else None


def _is_per_share(metrics: tuple[Metric, ...]) -> bool:
    return any(metric.unit == "per_share" for metric in metrics)


def _ends_a_contrast(token: Token) -> bool:
    return token.text == "but" or (token.text + token.particle).endswith(("는데", "지만", "으나"))


def _is_past(tokens: list[Token], metric_at: int, index: int) -> bool:
    """Whether the account was named in a clause that has ended, or is not the thing spent."""
    between = tokens[max(metric_at, index - 16) + 1 : index]
    return any(token.kind == "stop" or (token.kind == "vague" and has(between, "colon")) for token in between)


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
            draft.scene.metrics = (replace(_profit_in(draft.scene), loss=False),)
    elif kind := mention(tokens, index, draft.scene, "metric" in draft.named):
        draft.named.add(kind)
        draft.trailing |= {kind} if follows else set()
        draft.metric_at = index if token.kind in METRICS else draft.metric_at


def _profit_in(scene: Scene) -> Metric:
    current = scene.metrics[-1] if scene.metrics else None
    if current and (
        current.accounts[0] in (*_PROFITS, *MARGINS, *MARGINS.values()) or current.unit == "per_share"
    ):
        return current
    return scene.profit or metric_of("net_income")


def mention(tokens: list[Token], index: int, scene: Scene, has_metric: bool = False) -> str:
    """Let one word change the scene, and say which part it changed."""
    token = tokens[index]
    if token.kind == "company":
        same = (
            beside(tokens, index, -1, ("open", "plain", "colon", "numbered", "comma")).kind == "company"
            and token.depth
        )
        if same and set(token.value) & set(scene.companies):
            return "company"
        scene.variants -= {"median"}
        scene.companies = _listed(tokens, index, scene.companies, token.value)
        return "company"
    if token.kind == "period":
        scene.whens = _listed(tokens, index, scene.whens, (token.value,))
        return "period"
    if token.kind in SCOPES:
        scene.scope = "separate" if token.kind == "separate" else "consolidated"
        return "scope"
    if token.kind == "variant":
        joined = beside(tokens, index, -1, ("comma", "and", "open", "plain")).kind == "variant"
        scene.variants = frozenset({token.value}) | (scene.variants if joined else frozenset())
        return "variant"
    if token.kind in SIGNS and token.kind != "loss":
        return ""
    metric = _metric(tokens, index, scene, has_metric)
    if metric is None and token.kind not in METRICS:
        return ""
    scene.metrics = _listed(tokens, index, scene.metrics if has_metric else (), (metric,)) if metric else ()
    if (
        metric
        and metric.accounts[0].endswith("_parent")
        and not has(tokens[max(index - 4, 0) : index], "separate")
    ):
        scene.scope = None if scene.scope == "separate" else scene.scope  # only a group has other owners
    if metric and (metric.accounts[0] in _PROFITS or metric.accounts[0] in MARGINS):
        scene.profit = replace(metric, loss=False) if metric.accounts[0] in _PROFITS else scene.profit
    return "metric"


def _metric(tokens: list[Token], index: int, scene: Scene, has_metric: bool) -> Metric | None:
    token = tokens[index]
    current = scene.metrics[-1] if scene.metrics else None
    account = current.accounts[0] if current else ""
    metric: Metric | None = None
    match token.kind:
        case "metric":
            from_operations = token.text.lower() in {"현금", "cash"} and _is_operating(tokens, index)
            metric = metric_of("operating_cash_flow") if from_operations else token.value
            if token.depth and has_metric and current and current.accounts[0] in metric.accounts:
                metric = replace(current, loss=current.loss or metric.loss)  # 주당순손실(EPS)
            if token.text.lower() in {"현금", "cash"} and has_metric and account.endswith("cash_flow"):
                metric = current  # "operating activities provided $1B of cash"
            if (
                has_metric
                and account in _OWNERS.values()
                and beside(tokens, index, -1, SKIPPABLE | {"of", "at"}).kind == "number"
            ):
                metric = _modified(token.value, "owners")  # 지배주주 기준으로는 6,909억 원 순손실
        case "loss" if token.text == "lost" and (
            not has(tokens[max(index - 20, 0) : index], "metric") or at(tokens, index + 2).kind == "per_share"
        ):
            return metric_of("net_income", loss=True)
        case "loss":
            return replace(current if current and has_metric else _profit_in(scene), loss=True)
        case "profit":
            nearby = (
                token.text == "earned"
                or at(tokens, index - 1).text.lower() in {"a", ":", "that", "this"}
                or any(other.kind in {"metric", "loss"} for other in tokens[max(index - 20, 0) : index])
            )
            metric = (
                replace(_profit_in(scene), loss=False) if token.korean or nearby else metric_of("net_income")
            )
            metric = metric if metric.unit == "amount" else scene.profit
            if at(tokens, index - 1).kind == "owners":
                metric = metric_of("net_income")
        case "margin":
            source = (
                account
                if account in (*MARGINS, *MARGINS.values())
                else scene.profit.accounts[0]
                if scene.profit
                else ""
            )
            return metric_of(MARGINS.get(source, source)) if source in (*MARGINS, *MARGINS.values()) else None
        case "cash_flow":
            return (
                metric_of("operating_cash_flow")
                if _is_operating(tokens, index)
                else current
                if account.endswith("cash_flow")
                else None
            )
        case "owners" if current and account in _OWNERS and beside(tokens, index, 1).kind != "metric":
            return _modified(current, "owners")
        case "owners" if current and tokens[index - 1].kind in {"loss", "profit"}:
            return metric_of("net_income_parent", loss=current.loss)
        case "owners" if (
            not has_metric and account not in _OWNERS.values() and _leads_to_a_figure(tokens, index)
        ):
            return metric_of("net_income_parent")
        case "per_share" | "diluted" | "owners" if current and (
            has_metric or tokens[index - 1].kind == "number" or _leads_to_a_figure(tokens, index)
        ):
            earnings = scene.profit and scene.profit.accounts[0].startswith("net_income")
            stale = earnings and not has_metric and account in _NEVER_PER_SHARE
            return _modified(scene.profit if scene.profit and stale else current, token.kind)
    for before in reversed(tokens[max(index - 5, 0) : index]):
        if before.kind in ("comma", "on", "and", "close", "aside", "stop", *METRICS) or (
            before.kind == "number" and before is not tokens[index - 1]
        ):
            break
        if (
            metric
            and before.kind in {"per_share", "diluted", "owners"}
            and before.particle in {"", "의", "에", "한", "하면"}
        ):
            metric = _modified(metric, before.kind)
    return metric


def _leads_to_a_figure(tokens: list[Token], index: int) -> bool:
    return beside(tokens, index, 1, SKIPPABLE | {"comma", "colon", "plain"}).kind == "number"


def _is_operating(tokens: list[Token], index: int) -> bool:
    return any(
        (other.kind == "plain" or other.text.endswith(("으로", "에서")))
        and other.text.lower().startswith(("영업", "본업", "operati"))
        for other in tokens[max(index - 5, 0) : index + 4]
    )


def _modified(metric: Metric, by: str) -> Metric:
    account = metric.accounts[0]
    earnings = account in {"net_income", "net_income_parent", "eps_basic", "eps_diluted"}
    if by == "owners":
        fits = account in (*_OWNERS.values(), "eps_basic", "eps_diluted")
        return (
            metric if fits else replace(metric, accounts=(_OWNERS.get(account, f"{account} of the owners"),))
        )
    if earnings:
        return Metric(
            ("eps_diluted",)
            if by == "diluted"
            else metric.accounts
            if metric.unit == "per_share"
            else ("eps_basic", "eps_diluted"),
            "per_share",
            metric.loss,
        )
    if account in {"dividends_paid", "total_dividends"}:
        return metric_of("dividend_per_share")
    return (
        metric if metric.unit in {"per_share", "shares"} else Metric((f"{account} per share",), "per_share")
    )


def _listed(tokens: list[Token], index: int, so_far: tuple[T, ...], new: tuple[T, ...]) -> tuple[T, ...]:
    if not so_far:
        return new
    token, position, linked = tokens[index], index - 1, False
    while (before := at(tokens, position)).depth > token.depth or before.kind in {
        "and",
        "comma",
        "glue",
        "whole",
    }:
        if before.kind == "number" or index - position > 10:
            return new
        linked = (
            linked
            or (before.depth == token.depth and before.kind in {"and", "comma"})
            or before.particle in {"와", "과"}
        )
        position -= 1
    if [each.text for each in tokens[position + 1 : position + 3]] == [",", "and"] and len(so_far) < 2:
        return new  # a new clause
    alike = before.kind == token.kind or (before.kind in METRICS and token.kind in METRICS)
    alike = alike or (before.text == "It" and token.kind == "company")
    if (
        alike
        and (linked or before.particle in {"와", "과", "랑", "이랑"})
        and before.particle in {"", "와", "과", "랑", "이랑", "'s"}
    ):
        passing = before.passing or before.baseline != token.baseline
        return new if passing else tuple(dict.fromkeys((*so_far, *new)))[-_MOST_IN_A_LIST:]
    return new
