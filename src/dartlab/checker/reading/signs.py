"""Verbs that give a figure its sign: cash is used, and a profit is earned."""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.lexicon import Metric, is_a_balance, metric_of
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.movements import PROFITS
from dartlab.checker.reading.neighbours import METRICS, SKIPPABLE, at, beside, is_hedged
from dartlab.checker.reading.tokens import Token

_EARNING = ("벌어들", "벌었", "남겼", "남기", "made", "make", "making")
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
_COSTS = ("cost_of_sales", "sga", "rnd", "operating_expenses", "interest_expense")
_OF_A_RESULT = (
    "전환",
    "돌아",
    "지속",
    "유지",
    "이어",
    "되찾",
    "기조",
    "행진",
    "확대",
    "축소",
    "기록",
    "냈",
    "폭",
    "지켰",
    "돌렸",
)
_AROUND_A_FIGURE = SKIPPABLE | {"over", "under", "near"}


def is_earned(tokens: list[Token], draft: Draft) -> bool:
    """What is earned is no longer the loss that was spoken of before."""
    verb = beside(tokens, draft.index, 1 if draft.token.korean else -1, _AROUND_A_FIGURE)
    if [token.text for token in tokens[draft.index + 1 : draft.index + 3]] in (
        ["it", "earned"],
        ["it", "made"],
    ):
        return True
    return verb.text.startswith(_EARNING) and draft.token.value.kind != "percent"


def as_earned(metric: Metric, profit: Metric | None, *, stated: bool) -> Metric:
    """Nobody earns a balance, and what is made of sales is a profit."""
    if is_a_balance(metric) or (metric.accounts[0] == "revenue" and stated):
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


def doubt_opposite_results(tokens: list[Token], drafts: list[Draft], claims: list[Claim]) -> None:
    """순손실 69억 원으로 흑자 지속: the word must fit some profit that its sentence has stated."""
    stated: set[int] = set()
    for draft, claim in zip(drafts, claims, strict=True):
        metric = draft.scene.metric
        if draft.token.baseline or claim.operation != "level" or not metric:
            continue
        if metric.accounts[0] not in PROFITS or draft.token.value.bound:
            continue
        follows = draft.token.particle.endswith("로")  # so the word after it is a remark, and not its sign
        account = at(tokens, draft.metric_at)
        is_a_loss = metric.loss or (account.kind == "metric" and account.value.loss)
        stated.add(draft.token.value.sign or (not follows and draft.sign) or (-1 if is_a_loss else 1))
        end = next(
            (each.index for each in drafts if each.index > draft.index and not each.token.baseline), None
        )
        word = _result_after(tokens, draft.index + 1, end or len(tokens))
        if word and (-1 if "적자" in word.text else 1) not in stated:
            claim.doubt = claim.doubt or "it is called both a loss and a profit"


def _result_after(tokens: list[Token], start: int, end: int) -> Token | None:
    for index in range(start, min(end, start + 12)):
        token, after = tokens[index], at(tokens, index + 1)
        if token.baseline or token.depth > tokens[start - 1].depth:
            continue
        if token.text.startswith(("적자", "흑자")):
            is_stated = len(token.text) > 2 or after.text.startswith(_OF_A_RESULT) or not after.kind
            is_its_own = end == len(tokens) or end > index + 2
            return (
                token
                if is_stated and is_its_own and token.particle != "에서" and not is_hedged(tokens)
                else None
            )
        is_elsewhere = token.kind == "period" and not (token.value.length or token.value.part == "year")
        if is_elsewhere or token.kind in (*METRICS, "company", "word", "part", "stop", "separate", "owners"):
            break
    return None
