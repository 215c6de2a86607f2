"""Which numbers of a sentence are figures, and the signs, ranges and units that nearby words give them."""

from collections.abc import Iterator

from dartlab.checker.reading.neighbours import (
    NOTHING,
    SCOPES,
    TOPICS,
    at,
    beside,
    has,
    step,
)
from dartlab.checker.reading.quantities import Quantity, Units
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_BEFORE_A_VALUE = ("was", "were", "is", "of", "to", "from")
_PARTS_OF_A_BAND = {  # in tenths of it
    **dict.fromkeys(("초반", "low"), (0, 4)),
    **dict.fromkeys(("중반", "mid"), (3, 7)),
    **dict.fromkeys(("후반", "high"), (6, 10)),
    "초중반": (0, 7),
    "중후반": (3, 10),
}


def settle_numbers(tokens: list[Token]) -> list[Token]:
    """Turn list numbers and names into codes, and join ranges such as 8~9%."""
    if not has(tokens, "number"):
        if len(tokens) > 1 and _stands_for_a_value(tokens):
            tokens[-1].kind = "numeral"
        return tokens
    if has(tokens, "open"):
        _negate_values(tokens)
    kept: list[Token] = []
    for index, token in enumerate(tokens):
        if token.kind != "number":
            kept.append(token)
            continue
        if token.value.kind in {"bare", "days"} and (reason := _no_claim(tokens, index)):
            token.kind, token.value = "code", reason
        elif token.text[0] in "1십백KU" and _is_a_unit(tokens, index):
            token.kind, token.value = "units", Units("money", token.value.currency, int(token.value.size))
        elif token.value.upper:
            _narrow_band(token.value, at(tokens, index - 1), at(tokens, index + 1))
        link, first = (kept[-1], kept[-2]) if len(kept) > 1 else (NOTHING, NOTHING)
        if link.text == "/" and first.kind == "period" and _is_the_next_year(first.value, token):
            token.kind, token.value = "period", When(first.value.year + 1)  # FY23/24/25
        if token.kind != "number":
            kept.append(token)
            continue
        if first.kind == "number" and link.kind in {"dash", "to", "and", "comma"}:
            has_a_symbol = link.kind == "and" and not token.text[0].isdigit() and token.value.currency
            is_listed = (link.kind != "comma" or not first.particle) and not has_a_symbol
            if first.value.kind == "bare" and is_listed and (first.value.scale == 1 or token.value.is_amount):
                _share_unit(first.value, token.value)
                for earlier in _bare_run(kept):
                    _share_unit(earlier, token.value)
            if link.kind == "dash" or (link.kind == "and" and at(kept, len(kept) - 3).kind == "between"):
                _widen(first, token)
                kept.pop()
                continue
        kept.append(token)
    return kept if has(kept, "number") else settle_numbers(kept)


def _negate_values(tokens: list[Token]) -> None:
    """Those in brackets where a value is due: "was ($5B)"."""
    for index in [index for index, token in enumerate(tokens) if token.kind == "open" and index][::-1]:
        link = tokens[index - 1]
        if link.text in _BEFORE_A_VALUE or (
            link.kind == "colon"
            and (
                "$" in at(tokens, index + 1).text
                or (len(tokens) == index + 3 and tokens[index + 1].kind == "number")
            )
        ):
            negate_bracketed(tokens, index)


def _narrow_band(band: Quantity, before: Token, after: Token) -> None:
    """10%대 초반, "low single digits"."""
    word = after if after.korean else before
    if (part := _PARTS_OF_A_BAND.get(word.text)) and band.upper:
        width = (band.upper - band.size) / 10
        band.size, band.upper, word.kind = band.size + part[0] * width, band.size + part[1] * width, "glue"


def _is_a_unit(tokens: list[Token], index: int) -> bool:
    """단위는 10억 달러, 100만 원 단위."""
    label = beside(tokens, index, -1, ("colon", "glue")).text.lower()
    named = label in {"단위", "unit", "units"} or at(tokens, index + 1).text == "단위"
    return (
        named
        and tokens[index].value.is_amount
        and tokens[index].value.size.normalize().as_tuple().digits == (1,)
    )


def _is_the_next_year(when: When, token: Token) -> bool:
    return token.kind == "number" and when.year is not None and token.text == f"{(when.year + 1) % 100}"


def _stands_for_a_value(tokens: list[Token]) -> bool:
    """Digits that pass for a year or a name, but are all that is said of an account: EPS는 2015이다."""
    last = tokens[-1]
    if last.kind not in {"period", "code"} or last.text[0] not in "123456789":
        return False
    position = step(tokens, len(tokens) - 1, -1, ("glue", "numbered"))
    linked = at(tokens, position).text in {"is", "was", ":"}
    account = at(tokens, position - linked)
    if account.kind != "metric" or any(
        token.kind not in ("company", "period", "glue", *SCOPES) for token in tokens[: position - linked]
    ):
        return False
    if last.kind == "period":
        return last.text.isdigit() and (linked or account.particle in TOPICS)
    return last.value in {"part of a name", "a list or footnote number"} and "년물" not in last.text


def negate_bracketed(tokens: list[Token], index: int) -> bool:
    """Accountants' brackets, if they start here: (40%) is -40%."""
    three = tokens[index : index + 3]
    if (
        [token.kind for token in three] != ["open", "number", "close"]
        or three[0].text != "("
        or three[1].value.sign
    ):
        return False
    opening, figure, closing = three
    figure.value.sign, figure.depth = -1, figure.depth - 1
    figure.start, figure.end = opening.start, closing.end
    tokens[index : index + 3] = [figure]
    return True


def _no_claim(tokens: list[Token], index: int) -> str:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    quantity: Quantity = token.value
    if quantity.kind == "days" and _is_day_of_month(tokens, token):
        return "a date or period"
    if quantity.kind != "bare" or quantity.scale > 1 or quantity.sign or "," in token.text:
        return ""
    if quantity.size == 365 and (
        after.text.startswith(("곱", "나누", "나눈")) or before.text in {"by", "times"}
    ):
        return "a constant of a formula"
    small = quantity.size < 100
    opens = index == 0 or (index == 1 and before.kind == "open")
    if small and opens and after.kind == "close" and len(tokens) > index + 2 and quantity.step == 1:
        return "a list or footnote number"
    lists = (
        before.kind == "open"
        and after.kind == "close"
        and at(tokens, index - 2).kind in {"colon", "stop", "and", "comma"}
    )
    if (
        lists
        and quantity.size < 10
        and quantity.step == 1
        and (
            at(tokens, index + 2).kind not in {"", "comma", "stop", "number"}
            or any(each.kind == "code" and each.text == f"{quantity.size - 1}" for each in tokens[:index])
        )
    ):
        return "a list or footnote number"
    if (
        small
        and opens
        and after.text == "위"
        and beside(tokens, index + 1, 1, ("colon", "glue")).kind == "company"
    ):
        return "a list or footnote number"
    if quantity.size <= 20 and after.kind == "counter" and before.kind == "period" and before.value.latest:
        return "a count of periods or of the text's own points"
    if (before.kind == "numbered" or (small and before.text.lower() == "slide")) and after.kind != "units":
        return "a code" if not small else "a list or footnote number"
    is_name = before.kind in {"word", "part"} and before.text.isascii() and not before.text.islower()
    if is_name and not before.particle and quantity.step == 1 and quantity.size < 100:
        return "part of a name"
    return ""


def _is_day_of_month(tokens: list[Token], token: Token) -> bool:
    """News gives the day alone: 24일 밝혔다."""
    announced = any(other.text.startswith(("밝", "공시", "발표", "따르면")) for other in tokens)
    counts_days = any(other.kind == "metric" and other.value.unit == "days" for other in tokens)
    return announced and not (counts_days or token.particle) and token.value.size in range(1, 32)


def _bare_run(kept: list[Token]) -> Iterator[Quantity]:
    """The 5.85 of "5.85 / 5.86 / 5.91tn"."""
    for position in range(len(kept) - 4, max(len(kept) - 16, -1), -2):
        figure = kept[position]
        if figure.kind != "number" or figure.value.kind != "bare" or kept[position + 1].text != kept[-1].text:
            return
        yield figure.value


def _share_unit(first: Quantity, second: Quantity) -> None:
    first.kind, first.currency = second.kind, second.currency
    if first.scale == 1 and second.scale > 1 and first.size * second.scale < second.size * 100:
        first.scaled(second.scale)


def _widen(first: Token, second: Token) -> None:
    low, high = first.value, second.value
    if low.scale == 1 and high.scale > 1:
        low.scaled(high.scale)
    low.bound, low.upper, low.size = "band", high.size + high.step / 2, low.size - low.step / 2
    first.end = second.end
    first.take_particle(second.particle)
