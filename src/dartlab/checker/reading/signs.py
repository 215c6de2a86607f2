"""Verbs that give a figure its sign: cash is used, and a profit is earned."""

from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import SKIPPABLE, beside
from dartlab.checker.reading.tokens import Token

_EARNING = ("벌어들", "벌었", "남겼", "남기", "made", "making")
_USING = (
    "used",
    "uses",
    "using",
    "consum",
    "absorb",
    "drain",
    "spent",
    "사용",
    "소진",
    "소요",
    "썼",
    "나갔",
    "지출",
)
_NET_FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")
_AROUND_A_FIGURE = SKIPPABLE | {"over", "under", "near"}


def is_earned(tokens: list[Token], draft: Draft) -> bool:
    """What is earned is no longer the loss that was spoken of before."""
    verb = beside(tokens, draft.index, 1 if draft.token.korean else -1, _AROUND_A_FIGURE)
    return verb.text.startswith(_EARNING) and "metric" not in draft.named


def is_cash_used(tokens: list[Token], draft: Draft) -> bool:
    """ "Investing activities used $5B" is a negative flow."""
    metric = draft.scene.subject().metric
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
