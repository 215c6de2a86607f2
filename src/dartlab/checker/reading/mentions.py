"""What is being spoken of, and how the mention of a company, account, period or scope changes it."""

from typing import TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from dartlab.checker.reading.claims import Subject
from dartlab.checker.reading.lexicon import Metric, metric_of
from dartlab.checker.reading.neighbours import (
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    at,
    beside,
    has,
    has_any,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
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
_PROFITS = frozenset({"gross_profit", "operating_income", "pretax_income", "net_income", "net_income_parent"})
_OWNERS = {
    "net_income": "net_income_parent",
    "total_equity": "equity_parent",
    "roe": "roe_parent",
    "net_income_nci": "net_income_parent",
    "equity_nci": "equity_parent",
}
_NEVER_PER_SHARE = words("revenue operating_income total_assets")
_BEFORE_A_FIGURE = SKIPPABLE | words("comma colon plain stop loss of")
_BEFORE_ITS_WORDS = METRICS | words("comma on and close aside stop")
_RESULTS = _PROFITS | {*MARGINS, *MARGINS.values(), "net_income_nci"}
_KINSHIPS = words("affiliate rival sister peer")
_MOST_IN_A_LIST = 12
T = TypeVar("T")


class Scene(Struct, gc=False):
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


class Draft(Struct, gc=False):
    index: int
    token: Token
    tail: int  # where the words that follow it and belong to it end
    scene: Scene
    named: set[str] = field(default_factory=set)  # the kinds of mention since the figure before
    trailing: set[str] = field(default_factory=set)  # those of them that follow it
    metric_at: int = -1  # where its account is named, if in this sentence
    sign: int = 0
    dated_here: bool = False


def profit_in(scene: Scene) -> Metric:
    current = scene.metrics[-1] if scene.metrics else None
    if current and (current.accounts[0] in _RESULTS or current.unit == "per_share"):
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
    if metric and metric.accounts[0] in _PROFITS:
        scene.profit = replace(metric, loss=False)
    elif metric and metric.accounts == ("operating_margin",) and beside(tokens, index, -1).kind == "earned":
        scene.profit = metric_of("operating_income")
    return "metric"


def _metric(tokens: list[Token], index: int, scene: Scene, has_metric: bool) -> Metric | None:
    token = tokens[index]
    current = scene.metrics[-1] if scene.metrics else None
    account = current.accounts[0] if current else ""
    metric: Metric | None = None
    match token.kind:
        case "metric":
            is_cash = token.text.lower() in {"현금", "cash"}
            from_operations = is_cash and _is_operating(tokens, index)
            metric = metric_of("operating_cash_flow") if from_operations else token.value
            if token.depth and has_metric and current and current.accounts[0] in metric.accounts:
                metric = replace(current, loss=current.loss or metric.loss)  # 주당순손실(EPS)
            if is_cash and has_metric and account.endswith("cash_flow"):
                metric = current  # "operating activities provided $1B of cash"
            if (
                has_metric
                and account in _OWNERS.values()
                and beside(tokens, index, -1, SKIPPABLE | {"of", "at"}).kind == "number"
            ):
                metric = _modified(token.value, "owners")  # 지배주주 기준으로는 6,909억 원 순손실
        case "loss" if token.text == "lost" and (
            all(each.kind != "metric" or each.passing for each in tokens[max(index - 20, 0) : index])
            or at(tokens, index + 2).kind == "per_share"
        ):
            return metric_of("net_income", loss=True)
        case "loss":
            return replace(current if current and has_metric else profit_in(scene), loss=True)
        case "profit":
            nearby = (
                token.text == "earned"
                or (token.text == "profit" and account == "operating_income")
                or at(tokens, index - 1).text.lower() in {"a", ":", "that", "this"}
                or has_any(tokens[max(index - 20, 0) : index], ("metric", "loss"))
            )
            metric = (
                replace(profit_in(scene), loss=False) if token.korean or nearby else metric_of("net_income")
            )
            metric = metric if metric.unit == "amount" or token.text == "earned" else scene.profit
            if at(tokens, index - 1).kind == "number" and len(tokens) == 2 and current:
                metric = replace(current, loss=False)  # a cell: "6.8 profit"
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
            if account == "operating_income" and not has(tokens, "metric") and token.kind != "owners":
                current = metric_of("net_income", loss=current.loss)  # "a loss of $2 a share"
            return _modified(scene.profit if scene.profit and stale else current, form_of(token))
    for before in reversed(tokens[max(index - 5, 0) : index]):
        if before.kind in _BEFORE_ITS_WORDS or (before.kind == "number" and before is not tokens[index - 1]):
            break
        if (
            metric
            and before.kind in {"per_share", "diluted", "owners"}
            and before.particle in {"", "의", "에", "한", "하면"}
        ):
            metric = _modified(metric, form_of(before))
    return metric


def _leads_to_a_figure(tokens: list[Token], index: int) -> bool:
    return beside(tokens, index, 1, _BEFORE_A_FIGURE).kind == "number"


def _is_operating(tokens: list[Token], index: int) -> bool:
    return any(
        (other.kind == "plain" or other.text.endswith(("으로", "에서")))
        and other.text.lower().startswith(("영업", "본업", "operati"))
        for other in tokens[max(index - 5, 0) : index + 4]
    )


def form_of(token: Token) -> str:
    return "basic" if "basic" in token.text.lower() or "기본" in token.text else token.kind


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
            (f"eps_{by}",)
            if by in {"basic", "diluted"}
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
    while (
        (before := at(tokens, position)).depth > token.depth
        or before.kind
        in {
            "and",
            "comma",
            "glue",
            "whole",
        }
        or before.text in _KINSHIPS
    ):
        if before.kind == "number" or index - position > 10:
            return new
        linked = (
            linked
            or (before.depth == token.depth and before.kind in {"and", "comma"})
            or before.particle in {"와", "과"}
        )
        position -= 1
    alike = before.kind == token.kind or (before.kind in METRICS and token.kind in METRICS)
    if not (alike or (before.text == "It" and token.kind == "company")):
        return new
    if [each.text for each in tokens[position + 1 : position + 3]] == [",", "and"] and len(so_far) < 2:
        return new  # a new clause
    if token.kind == "period" and " ".join(each.text for each in tokens[position + 1 : index]) == ", and the":
        return new
    are_periods = token.kind == before.kind == "period" and beside(tokens, index, -1).kind == "comma"
    if are_periods and len(so_far) == 1 and token.value.quarter and before.value == When(token.value.year):
        return new  # "In 2025, Q1 revenue"
    if (linked or before.particle in {"와", "과", "랑", "이랑"}) and before.particle in {
        "",
        "와",
        "과",
        "랑",
        "이랑",
        "'s",
    }:
        passing = before.passing or before.baseline != token.baseline
        restates = (
            token.kind == "metric"
            and before.kind == "metric"
            and token.value.accounts == before.value.accounts
        )
        return new if passing or restates else tuple(dict.fromkeys((*so_far, *new)))[-_MOST_IN_A_LIST:]
    return new
