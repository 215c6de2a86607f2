"""How far the words of a baseline reach: onward from "than" or "from", and back from 보다 or 대비."""

from itertools import pairwise, takewhile

from dartlab.checker.reading.neighbours import (
    BOUNDS,
    METRICS,
    NOTHING,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    at,
    beside,
    has,
    says_any,
    step,
)
from dartlab.checker.reading.tokens import Token

NOUN_PHRASE = (
    SKIPPABLE
    | SCOPES
    | METRICS
    | SIGNS
    | BOUNDS
    | {"company", "period", "variant", "of", "at", "open", "close", "whole"}
)


def mark_following(tokens: list[Token], index: int) -> None:
    depth = tokens[index].depth
    seen: set[str] = set()
    is_share = tokens[index].kind == "number"
    for position, token in enumerate(tokens[index + 1 : index + 16], index + 1):
        known = (
            token.kind in NOUN_PHRASE
            or token.kind == "number"
            or (token.kind == "owners" and tokens[position - 1].kind in METRICS)
            or (token.kind in {"plain", "vague", "colon", "earned"} and "number" not in seen)
            or (token.kind == "word" and "number" not in seen and _describes_a_figure(tokens, position))
            or ("number" in seen and _says_when_or_whose(tokens, position, seen))
        )
        # In "up from 2023, revenue" or "from $5B in 2023 at" a second noun of one kind starts something new.
        if (
            token.kind == "period"
            and ("company" in seen or (seen & METRICS and beside(tokens, position, -1).kind == "at"))
            and ("number" not in seen or tokens[position - 2].kind == "close")
            and not (
                token.value.relative
                or any(each.kind == "period" and not each.value.length for each in tokens[:index])
            )
        ):
            return  # "twice as much as Kia in 2024" dates both
        again = (
            token.kind in seen
            and token.kind
            in ({"number", "period", "company", "metric"} if is_share else {"number", "period", "company"})
            and token.depth == depth
        )
        if token.text == "at" and seen <= {"period", "glue"} and _stands_at(tokens, position):
            return  # "little changed from a year earlier at $47B"
        if token.kind == "colon" and (
            token.text == "="
            or beside(tokens, position, 1).kind != "number"
            or ("company" in seen and has(tokens[position : position + 9], "against"))
        ):
            return
        if token.kind == "and" and {"number", "period"} <= seen and _lists_another(tokens, position):
            seen -= {"number", "period"}
            token.baseline = True
            continue
        if token.kind == "and" and "number" in seen and has(tokens[position : position + 4], "each"):
            seen.discard("number")
            token.baseline = True
            continue
        if token.kind in {"comma", "open"} and "number" in seen and _restates_as_a_share(tokens, position):
            for each in tokens[position : position + 3]:
                each.baseline = True
            return
        if token.kind == "comma" and "number" in seen and _restates_per_share(tokens, position):
            for each in takewhile(
                lambda each: each.kind not in {"stop", "and"}, tokens[position : position + 9]
            ):
                each.baseline = True
                if each.kind == "period":
                    break
            return
        if (
            is_share
            and token.kind == "at"
            and "metric" in seen
            and beside(tokens, position, 1).kind in {"period", "company"}
            and not (tokens[position - 2].text == "it" and has(tokens[:index], "period"))
        ):
            return  # "23% of revenue in 2025" dates both
        if "number" not in seen and "metric" in seen and _states_its_own_change(tokens, position):
            for each in tokens[index + 1 : position]:
                each.baseline = False  # "against revenue growth of 11%"
            return
        explains = "number" in seen and "metric" in seen and has(tokens[position : position + 3], "metric")
        again = again or (token.kind == "open" and (explains or at(tokens, position + 2).kind == "against"))
        if not known or again or token.depth < depth or (token.kind == "close" and token.depth == depth):
            return
        if (
            token.kind == "number"
            and token.value.kind in {"percent", "points"}
            and (token.value.sign or token.depth > depth)
            and ("number" in seen or (token.value.sign > 0 and token.depth > depth and "metric" not in seen))
        ):
            return
        token.baseline = True
        seen.add("" if token.text == "cumulative" else token.kind)


def _stands_at(tokens: list[Token], index: int) -> bool:
    kinds = beside(tokens, index - 1, -1).kind, tokens[index - 1].kind, beside(tokens, index, 1).kind
    return kinds == ("from", "period", "number")


def _lists_another(tokens: list[Token], index: int) -> bool:
    """ "$4B in 2023 and $33B in 2022"."""
    index += 3 * ([token.text for token in tokens[index + 1 : index + 4 : 2]] == ["a", "of"])  # "a peak of"
    return [token.kind for token in tokens[index + 1 : index + 4]] == ["number", "at", "period"]


def _restates_per_share(tokens: list[Token], index: int) -> bool:
    """ "$933 million, or $1.08 a share, a year earlier"."""
    kinds = [token.kind for token in tokens[index + 2 : index + 4]]
    return at(tokens, index + 1).text == "or" and kinds in (["number", "per_share"], ["number", "diluted"])


def _restates_as_a_share(tokens: list[Token], index: int) -> bool:
    """ "$61B, or 15% of revenue, against Apple's $35B, or 8%", and the same in brackets."""
    position = index + 1 + (at(tokens, index + 1).text == "or")
    figure, ends = (
        at(tokens, position),
        at(tokens, position + 1).kind in {"", "cite", "comma", "stop", "close"},
    )
    is_a_share = figure.kind == "number" and figure.value.kind == "percent" and not figure.value.sign and ends
    lead = tokens[:index][-16:]
    follows_one = any(first.kind == "number" and link.kind == "of" for first, link in pairwise(lead))
    return (
        (position > index + 1 or tokens[index].kind == "open")
        and is_a_share
        and follows_one
        and not has(lead, "from")
    )


def _states_its_own_change(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.kind == "number":
        return token.value.kind == "percent" and token.value.sign > 0 and tokens[index - 1].kind == "metric"
    return (
        token.kind in {"change", "up", "down"} and beside(tokens, index, 1, ("of", "glue")).kind == "number"
    )


def _describes_a_figure(tokens: list[Token], index: int) -> bool:
    return beside(tokens, index, 1, ("word", "plain", "glue", "of")).kind in {"number", "period"}


def _says_when_or_whose(tokens: list[Token], index: int, seen: set[str]) -> bool:
    """ "The $44B reported by its rival, Apple", "the 40% it posted in 2023"."""
    token = tokens[index]
    if "period" in seen:
        return False
    if "company" in seen:  # "the 51% Marvell posted in 2026"
        is_its_verb = tokens[index - 1].kind == "company" and tokens[index - 2].kind == "number"
        return is_its_verb and beside(tokens, index, 1, ("at", "glue")).kind == "period"
    if token.kind == "by" or "by" in seen:
        return has(tokens[index : index + 7], "company") and token.kind not in {"number", "stop"}
    if says_any(tokens[index - 1 : index + 2], ("spent", "paid")) and "metric" not in seen:
        return token.kind in {"plain", "vague", "on"} and has(tokens[index : index + 4], "metric")
    link = step(tokens, index, 1, ("plain", "earned", "profit", "loss"))
    return token.kind in {"plain", "earned"} and (
        at(tokens, link).kind == "by"
        or beside(tokens, link - 1, 1, ("at", "glue")).kind in {"period", "company"}
    )


def mark_preceding(tokens: list[Token], index: int) -> None:
    depth, position = tokens[index].depth, index - 1
    seen: set[str] = set()
    while (token := at(tokens, position)) is not NOTHING and index - position < 14:
        kind = "metric" if token.kind in METRICS else token.kind
        outside = token.depth <= depth + (token.kind == "close")
        if token.particle == "만":
            return  # 3분기만 비교하면
        if outside and position < index - 1 and token.particle not in {"", "의", "인"}:
            return
        if (
            token.kind == "company"
            and "period" in seen
            and token.particle == "의"
            and tokens[position + 1].kind == "period"
            and tokens[position + 1].value.relative
        ):
            return  # 기아의 전년 대비 증가율
        if (
            token.kind in {"company", "period"}
            and at(tokens, position - 1).particle in {"와", "과"}
            and not seen
        ):
            return  # A와 B를 비교하면 compares equals
        if kind in {"word", "plain"} and not token.particle and at(tokens, position - 1).kind == "period":
            kind = "glue"  # 2021년 호황기
        if token.depth < depth or (kind not in NOUN_PHRASE and kind != "number") or kind in {"of", "at"}:
            return
        if token.depth == depth and kind in {"number", "metric", "period", "company"}:
            nearer = seen & {"metric", "period", "company"}
            is_its_amount = (
                kind == "number"
                and seen == {"metric"}
                and token.value.is_amount
                and has(tokens[:position][-8:], "number")
            )
            if kind in seen or (
                nearer
                and not is_its_amount
                and (kind in {"number", "metric"} or not _is_second(tokens, position))
            ):
                return
            is_alone = not (token.particle or has(tokens[index : index + 16], "number"))
            if kind == "metric" and "number" in seen and not (is_alone or _is_second(tokens, position)):
                return
            seen.add(kind)
        token.baseline = True
        position -= 1


def _is_second(tokens: list[Token], index: int) -> bool:
    """Whether the sentence already has a subject of this kind, so that this can be the baseline's."""
    token = tokens[index]
    if token.kind == "period" and (token.value.relative or token.value.from_today or token.text == "연간"):
        return True
    if (
        index == 0
        and token.kind == "company"
        and tokens[1].kind == "metric"
        and not has(tokens[2:16], "metric")
    ):
        return True  # 카카오 영업이익의 두 배다 goes on about another company
    kinds = METRICS if token.kind in METRICS else {token.kind}
    return any(
        earlier.kind in kinds
        or earlier.kind == "number"
        or earlier.text.startswith(("합치", "합쳐", "합하", "더하", "이는"))
        for earlier in tokens[max(index - 30, 0) : index]
    )
