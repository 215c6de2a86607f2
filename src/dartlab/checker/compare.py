"""Whether a written figure is a fact's value, at the precision that it is written with."""

from decimal import Decimal

from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.quantities import Quantity
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Fact

_CLOSE = Decimal("0.1")  # "nearly" and "just over" mean within a tenth
_MOST_TIMES = 10  # "a current ratio above 1" is in times, and "above 100" in percent
_AS_MULTIPLES = frozenset(
    {
        "debt_ratio",
        "borrowings_to_equity",
        "current_ratio",
        "quick_ratio",
        "cash_ratio",
        "net_debt_to_equity",
        "capex_to_ocf",
    }
)
_LOWER_IS_BETTER = frozenset(
    [
        "debt_ratio",
        "borrowings_to_equity",
        "liabilities_to_assets",
        "borrowings_to_assets",
        "net_debt_to_equity",
        "net_debt_to_ebitda",
        "total_debt",
        "net_debt",
        "total_liabilities",
        "cost_of_sales",
        "cost_of_sales_ratio",
        "sga",
        "sga_ratio",
        "operating_expenses",
        "interest_expense",
        "receivable_days",
        "inventory_days",
        "cash_cycle",
        "unemployment",
    ]
)
# Filed as positive amounts, and written with or without a minus.
_PAID_OUT = frozenset(account.id for account in ACCOUNTS.values() if account.sign == "outflow")
_KINDS = {
    "amount": ("money", "bare"),
    "per_share": ("money", "bare"),
    "shares": ("shares", "bare"),
    "percent": ("percent", "bare"),
    "points": ("points", "bare"),
    "times": ("times", "bare"),
    "days": ("days", "bare"),
    "number": ("bare", "money", "percent", "days", "points"),
}


def values_of(quantity: Quantity, fact: Fact) -> list[Decimal]:
    """The fact's value in the figure's terms; none if they are not the same kind of thing."""
    if quantity.currency and (fact.currency or fact.unit != "number") and quantity.currency != fact.currency:
        return []
    values = [fact.value] if quantity.kind in _KINDS[fact.unit] else []
    as_multiple = fact.account in _AS_MULTIPLES or (
        "/" in fact.account and (quantity.kind == "times" or quantity.step < Decimal("0.1"))
    )
    if fact.unit == "percent" and as_multiple and quantity.kind in {"times", "bare"}:
        if quantity.bound and quantity.size < _MOST_TIMES:
            values = [fact.value / 100]
        elif not (quantity.bound and values):
            values.append(fact.value / 100)
    if fact.unit == "times" and quantity.kind == "percent":
        values.append(fact.value * 100)
    return values


def rising(claim: Claim, account: str, loss: bool) -> int:
    """Which way the words say that the signed value went. A loss that grows is a value that falls."""
    if claim.merit:
        return -claim.merit if account.partition(":")[0] in _LOWER_IS_BETTER else claim.merit
    return -claim.direction if loss else claim.direction


def orientations(claim: Claim, fact: Fact, loss: bool) -> tuple[int, ...]:
    """The signs that the value may have for the figure's size to be read as written."""
    assert claim.quantity is not None
    written = claim.quantity.sign
    if claim.operation in {"level", "sum"} and not fact.account.endswith(
        (":yoy", ":qoq", ":cagr", ":change")
    ):
        paid_out = fact.account in _PAID_OUT or fact.account == "shareholder_returns"
        worded = claim.sign or (-1 if loss and written <= 0 else 0)
        if written and worded and written != worded:
            return ()
        sign = written or worded or 1
        return (1,) if paid_out else (-1, 1) if fact.account == "max_drawdown" else (sign,)
    if claim.unsigned:
        return (-1, 1)
    if fact.account.endswith(":multiple") or claim.operation == "share":
        return (written,) if written else (-1, 1)  # a loss is a share of revenue by its size
    # A rate of change in a loss is already a rate of its size.
    of_size = loss and fact.unit == "percent"
    worded = -rising(claim, fact.account, loss) if of_size else rising(claim, fact.account, loss)
    worded = worded or (claim.sign if not loss else 0)
    if written and worded and written != worded and not loss:
        return ()
    return (worded or written or 1,)


def holds(quantity: Quantity, value: Decimal, sign: int) -> bool:
    size, half = quantity.size, quantity.step / 2
    if quantity.sign < 0 and quantity.bound in {"over", "at_least", "under", "at_most"}:
        size = -size
    else:
        value *= sign
    may_be_negative = size < 0 or sign > 0
    if quantity.by_far and abs(value - size) < min(half, abs(size) * _CLOSE):
        return False
    if quantity.bound and _is_on_record(quantity) and abs(value - size) > quantity.step:
        return False
    match quantity.bound:
        case "":
            return size - half <= value < size + half  # half up
        case "over":
            return value > size
        case "at_least":
            return value >= size
        case "under":
            return value < size and (value >= 0 or may_be_negative)
        case "at_most":
            return value <= size and (value >= 0 or may_be_negative)
        case "just_over":
            return size < value <= size + max(size * _CLOSE, min(half, size / 4))
        case "just_under":
            return size * (1 - _CLOSE) <= value < size
        case "near":
            return size * (1 - _CLOSE) <= value < size + min(half, size * _CLOSE / 2)
        case "band":
            return quantity.upper is not None and size <= value < quantity.upper


def _is_on_record(quantity: Quantity) -> bool:
    """Nobody picks 1조 4,870억 as a threshold: a bound so precise claims that very figure."""
    is_precise = (
        len(quantity.size.normalize().as_tuple().digits) > 3 and quantity.size >= 1000 * quantity.step
    )
    return quantity.bound != "band" and is_precise


def matches(claim: Claim, fact: Fact, loss: bool = False) -> bool:
    quantity = claim.quantity
    assert quantity is not None
    if fact.account.endswith(":multiple") and claim.direction and (fact.value > 1) != (claim.direction > 0):
        return False
    signs = orientations(claim, fact, loss)
    values = values_of(quantity, fact)
    if claim.unsigned and quantity.kind == "times" and fact.account.endswith(":multiple") and fact.value > 0:
        values = [max(fact.value, 1 / fact.value)]  # a gap is the larger over the smaller
    if claim.operation != "level" and quantity.bound in {"under", "at_most"} and signs == (1,):
        # A fall is no rise of "under 1%", and is a change of under 1% only by its size.
        values = [abs(value) for value in values if value >= 0 or not claim.direction]
    return any(holds(quantity, value, sign) for value in values for sign in signs)


def is_far_beyond(claim: Claim, value: Decimal, *, loose: bool) -> bool:
    """Nobody says "over $25B" of $54B, so the words are likely to be about some other amount."""
    quantity = claim.quantity
    if quantity is None or not quantity.bound or quantity.size <= 0:
        return False
    is_a_guess = not claim.lead and (loose or claim.operation == "share")  # its sentence names no account
    if quantity.bound in {"under", "at_most"}:
        return is_a_guess and not quantity.by_far and 2 * abs(value) <= quantity.size
    is_telling = is_a_guess or loose or (quantity.is_amount and not quantity.by_far)
    return quantity.bound in {"over", "at_least"} and is_telling and abs(value) >= 2 * quantity.size
