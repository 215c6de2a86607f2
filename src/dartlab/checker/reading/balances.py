"""A balance that is not the one at the period's end: "beginning equity", 평균 자본."""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Context
from dartlab.checker.reading.lexicon import Metric, is_a_balance
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at, beside, words
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

AVERAGE = "average "  # before an account's id: the mean of its opening and closing balances
_AVERAGES = words("average Average 평균")
OPENINGS = words("beginning Beginning opening Opening 기초")
_STARTS = words("began entered started opened start beginning")
_ENDS = words("ended closed finished exited")
BALANCE_WORDS = _AVERAGES | OPENINGS | _STARTS
_BEFORE_AN_ACCOUNT = words("whole owners consolidated separate")


def name_averages(tokens: list[Token], context: Context) -> None:
    """Before the walk."""
    for index, token in enumerate(tokens):
        if token.text not in _AVERAGES or token.kind != "part" or _is_over_years(tokens):
            continue
        account = beside(tokens, index, 1, _BEFORE_AN_ACCOUNT)
        if account.kind == "metric" and not token.particle:
            if is_a_balance(account.value) and at(tokens, index + 1).kind != "owners":
                token.kind, account.value = "glue", _averaged(account.value)
        elif account.kind in {"colon", "number"} and (balance := _given_twice(context)):
            token.kind, token.value = "metric", _averaged(balance)


def doubt_averages(drafts: list[Draft]) -> None:
    """After an average, a figure with no account of its own may as well be the closing balance."""
    for draft in drafts:
        metrics = draft.scene.metrics
        if metrics and "metric" not in draft.named and metrics[-1].accounts[0].startswith(AVERAGE):
            draft.scene.metrics = ()


def _is_over_years(tokens: list[Token]) -> bool:
    return any(each.kind == "period" and (each.value.length or each.value.since) for each in tokens)


def _given_twice(context: Context) -> Metric | None:
    """The balance that the text has just given for two years in a row."""
    last = context.recent[-2:]
    years = sorted(each.when.year or 0 for each in last if each.when and not each.when.quarter)
    is_one = len({replace(each, when=None) for each in last}) == 1 and is_a_balance(last[0].metric)
    return last[0].metric if is_one and len(years) == 2 and years[1] - years[0] == 1 else None


def _averaged(metric: Metric) -> Metric:
    return replace(metric, accounts=tuple(AVERAGE + account for account in metric.accounts))


def date_opening_balances(tokens: list[Token], drafts: list[Draft]) -> None:
    """ "Began 2025 with $5B of cash, and $9B of debt" are the balances at the end of 2024."""
    opening: tuple[When, ...] = ()
    start = 0
    for draft in drafts:
        for index in range(start, draft.index):
            token = tokens[index]
            if token.kind == "period" and token.value.year and not token.value.quarter:
                opens = beside(tokens, index, -1, ("glue", "of")).text in _STARTS
                opening = (When(token.value.year - 1, closing=True),) if opens else ()
            elif token.kind in {"period", "stop"} or token.text in _ENDS:
                opening = ()
        start = draft.index
        if not is_a_balance(draft.scene.metric):
            continue
        word, when = beside(tokens, draft.metric_at, -1, _BEFORE_AN_ACCOUNT), draft.scene.subject().when
        if opening and "period" not in draft.trailing:
            draft.scene.whens = opening
        elif (
            word.text in OPENINGS
            and "metric" in draft.named
            and when
            and when.year
            and not (when.quarter or when.closing)
        ):
            word.kind, tokens[draft.metric_at].caveat = "glue", ""
            draft.scene.whens = (When(when.year - 1, closing=True),)
