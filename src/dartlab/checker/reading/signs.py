"""Verbs that give a figure its sign: cash is used, and a profit is earned."""

from msgspec.structs import replace

from dartlab.checker.reading.lexicon import Metric, is_a_balance, metric_of
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import SKIPPABLE, at, beside
from dartlab.checker.reading.tokens import Token

_EARNING = ("벌어들", "벌었", "남겼", "남기", "made", "make", "making", "earning")
_USING = (
    *("used", "uses", "using", "consum", "absorb", "drain", "spent", "bled", "ate", "swallow"),
    *("사용", "소진", "소요", "썼", "나갔", "지출", "태웠", "샜"),
)
_NET_FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")
_COSTS = ("cost_of_sales", "sga", "rnd", "operating_expenses", "interest_expense")
_AROUND_A_FIGURE = SKIPPABLE | {"over", "under", "near"}


def is_earned(tokens: list[Token], draft: Draft) -> bool:
    """What is earned is no longer the loss that was spoken of before."""
    verb = beside(tokens, draft.index, 1 if draft.token.korean else -1, _AROUND_A_FIGURE)
    if at(tokens, draft.index + 1).text == "it" and at(tokens, draft.index + 2).text in {"earned", "made"}:
        return True
    return verb.text.lower().startswith(_EARNING) and draft.token.value.kind != "percent"


def as_earned(metric: Metric | None, profit: Metric | None, *, stated: bool) -> Metric:
    """Nobody earns a balance, and what is made of sales is a profit."""
    if metric is None or is_a_balance(metric) or (metric.accounts[0] == "revenue" and stated):
        return replace(profit or metric_of("net_income"), loose=True)
    return replace(metric, loss=False)


def is_cash_used(tokens: list[Token], draft: Draft) -> bool:
    """ "Investing activities used $5B" is a negative flow."""
    metric = draft.scene.metric
    if metric is None or metric.loss or metric.accounts[0] not in _NET_FLOWS:
        return False
    korean = draft.token.korean
    verb = beside(tokens, draft.index, 1 if korean else -1, _AROUND_A_FIGURE)
    is_a_source = (
        not korean
        and draft.metric_at > draft.index
        and tokens[draft.index + 1].kind == "of"
        and tokens[draft.metric_at].text != "cash"
    )
    return verb.text.startswith(_USING) and not is_a_source  # "used $5B of operating cash flow for"


def is_a_deduction(draft: Draft) -> bool:
    """A statement shows a cost in brackets because it is taken off, and not because it is negative."""
    token, metric = draft.token, draft.scene.metric
    bracketed = token.value.sign < 0 and token.text[0].isdigit() and token.end - token.start > len(token.text)
    return bracketed and metric is not None and metric.accounts[0] in _COSTS


def is_called_a_loss(tokens: list[Token], draft: Draft) -> bool:
    """-4,217억 원으로 전년보다 적자 폭이 커졌다."""
    following = tokens[draft.index + 1 : draft.index + 10]
    word = next(
        (each for each in following if not each.baseline and each.kind not in {"than", "glue", "comma"}), None
    )
    return word is not None and word.kind == "loss" and word.text.endswith("폭")
