"""What is left of one account after another, or their total: "leaving $73B", 988억 달러가 남는다."""

from functools import lru_cache

from dartlab.checker.reading.claims import Context, Subject
from dartlab.checker.reading.implied import accounts_before
from dartlab.checker.reading.lexicon import Metric, combined, metric_of
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    METRICS,
    at,
    beside,
    says_any,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

SUBTRACTING = ("빼", "뺀", "차감", "제하")
_LEAVING = words("leaving leaves left")
_TOTALLING = frozenset({"total", "add up", "adds up", "added up"})
_TOTAL_LABELS = words("Total 합계")
_THE_REST = words("remaining 나머지")
_LACKING = ("부족", "모자", "shortfall", "hole")
_SPENT = words("capex dividends_paid buybacks cost_of_sales sga rnd income_tax")


@lru_cache(maxsize=8192)
def tells_of_a_remainder(word: str) -> bool:
    return (
        word in _LEAVING
        or word in _TOTALLING
        or word in _TOTAL_LABELS
        or word in _THE_REST
        or word in {"spare", "plus", "gap", "총"}
        or word.lower().startswith(("남", "=", *_LACKING, *SUBTRACTING))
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
            or beside(tokens, draft.index, -1, ("glue", "of", "colon")).text.lower() == "shortfall"
        )
        is_the_rest = before.text in _THE_REST and "metric" not in draft.named
        remains = (
            before.text in _LEAVING
            or is_the_rest
            or _follows_a_subtraction(tokens, draft)
            or (after.text.startswith("남") and draft.token.particle in {"이", "가"})
        )
        gap = next(
            (each for each in (after, beside(tokens, draft.index, -1, ("glue", "of"))) if each.text == "gap"),
            None,
        )
        last = _listed(context) if tokens[0].text in _TOTAL_LABELS else context.recent[-2:]
        is_of_accounts = len({(each.company, each.when) for each in last}) < 2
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
        stated = [each.metric for each in (context.recent[-3:] if is_the_rest else last) if each.metric]
        here = [
            each.scene.metric
            for each in drafts[max(number - 3, 0) : number]
            if each.token.baseline
            and each.token.value.is_amount
            and "metric" in each.named
            and "period" not in each.named
        ]
        parts = list(
            dict.fromkeys([*stated, *accounts_before(tokens, draft.index), *filter(None, here)][::-1])
        )[1::-1]
        if after.text.startswith("남") and [each.accounts for each in parts[1:]] == [("capex",)]:
            parts[0] = metric_of("operating_cash_flow")  # what is left after investing is free cash flow
        if len(parts) == 2 and parts[0].accounts[0] in _SPENT and parts[1].accounts[0] not in _SPENT:
            parts.reverse()
        is_named = beside(
            tokens, draft.index, -1, ("glue", "plain", "of", "close", "loss")
        ).kind in METRICS and not (before.text in _LEAVING or (before.kind == "plain" and before.korean))
        if (
            len(parts) == 2
            and parts[0] != parts[1]
            and parts[0].unit == parts[1].unit == "amount"
            and not is_named
        ):
            draft.scene.metrics, draft.sign = (combined(parts[0], "+" if adds else "-", parts[1]),), -lacks
            if gap and not draft.token.value.sign:  # it is the same either way round
                both = (*draft.scene.metrics[0].accounts, *combined(parts[1], "-", parts[0]).accounts)
                gap.kind, draft.scene.metrics = "plain", (Metric(both, "amount", loose=True),)
            remainder = draft.scene.metrics
        elif before.text in _LEAVING and draft.metric_at < 0:
            draft.scene.metrics = ()  # what is left of an account is not that account


def _listed(context: Context) -> list[Subject]:
    """What a list's total is of, if that is two figures. The earlier periods beside them do not count."""
    stated = [each for each in context.recent if each.when == context.when]
    return stated if len(stated) == 2 else []


def _is_called_a_total(tokens: list[Token], index: int) -> bool:
    """ "For a total of", "add up to", 등 총."""
    if at(tokens, index - 1).text == "총":
        verb = at(tokens, index - 2)
        is_listed = verb.text in {"등", ","} or (verb.kind in {"vague", "plain"} and verb.korean)
        return is_listed and at(tokens, index - 3).kind == "number"
    link = step(tokens, index, -1)
    if link == 1 and tokens[link].kind == "colon":
        return tokens[0].text in _TOTAL_LABELS
    return at(tokens, link).kind in {"of", "to"} and at(tokens, link - 1).text in _TOTALLING


def _follows_a_subtraction(tokens: list[Token], draft: Draft) -> bool:
    """A − B = C, A에서 B를 빼면 C."""
    if "metric" in draft.named and beside(tokens, draft.index, -1).kind == "metric":
        return False
    position = step(tokens, draft.index, -1, ("glue", "plain", "cite", "comma"))
    between = tokens[max(position, 0) : draft.index]
    if any(token.text.startswith(SUBTRACTING) for token in between):
        return all(token.text != "전" for token in between)
    lead = tokens[max(position - 5, 0) : position]
    return at(tokens, position).text == "=" and says_any(lead, ("−", "-", "minus", "less"))
