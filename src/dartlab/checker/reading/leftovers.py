"""A direction word beside a baseline, which no figure has taken: "that is down from $5B", 3조 원보다 낮다.

It is said of the last figure of the same account, in this sentence or the one before.
"""

from collections.abc import Iterator

from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    NEIGHBOURS,
    NOTHING,
    at,
    beside,
    has,
    is_hedged,
    is_verb,
    step,
)
from dartlab.checker.reading.rankings import ranking
from dartlab.checker.reading.tokens import Token

_ADVERB_ENDINGS = ("ly", "이", "히", "게")
_RANKS = {"over": 1, "under": -1}
_JOINING = ("comma", "and", "stop")
_LINKING = ("comma", "stop", "plain", "glue", "just", "cite", "and", "up", "down")


def leftovers(
    tokens: list[Token], drafts: list[Draft], claims: list[Claim], used: set[int], earlier: list[Claim]
) -> Iterator[Claim]:
    if is_hedged(tokens):
        return
    stated = list(earlier)
    for draft, claim in zip(drafts, claims, strict=True):
        if not draft.token.baseline:
            is_a_part = draft.token.depth and "metric" in draft.trailing
            stated = stated if is_a_part else [*stated[: len(earlier) + NEIGHBOURS], claim]
            continue
        word = (
            _after(tokens, draft)
            if any(each.korean for each in tokens[draft.index : draft.tail + 2])
            else _before(tokens, draft)
        )
        if not word.kind or word.start in used:
            continue
        if subject := _compared(stated, claim) or _only_amount(
            _amounts(stated[len(earlier) :]) or _amounts(earlier),
            claim,
            word,
            goes_on=beside(tokens, tokens.index(word), -1).kind in _JOINING,
        ):
            used.add(word.start)
            yield ranking(word, subject, claim)
        elif word.kind in {"against", "higher", "lower"}:
            yield Claim(word.start, word.end, doubt="it is not clear what is set against this figure")


def against_periods(
    tokens: list[Token], drafts: list[Draft], claims: list[Claim], baselines: list[Baseline], used: set[int]
) -> Iterator[Claim]:
    """ "…but remained below the 2022 result", 2022년 수준을 넘어섰다."""
    if not drafts or is_hedged(tokens):
        return
    base, levels = (
        baselines[-1],
        [claim for claim in claims if claim.operation == "level" and not claim.doubt],
    )
    when, between = base.subject.when, tokens[drafts[-1].tail : base.start]
    if (
        base.draft
        or base.start < drafts[-1].tail
        or base.subject != Subject(when=when)
        or not (when and when.year)
    ):
        return
    word = at(tokens, base.end) if tokens[base.start].korean else at(tokens, base.start - 1)
    direction = _RANKS.get(word.kind) or (word.value if word.kind == "against" else 0)
    is_plain = all(token.kind in _LINKING or token is word or token.text.endswith("ly") for token in between)
    if (
        direction
        and is_plain
        and word.start not in used
        and len(levels) == 1
        and len(levels[0].subjects) == 1
    ):
        subject = levels[0].subjects[0]
        yield Claim(
            word.start, word.end, subjects=(subject,), against=Subject(when=when), direction=direction
        )


def _before(tokens: list[Token], draft: Draft) -> Token:
    position = draft.index
    while at(tokens, position - 1).baseline and draft.index - position < 6:
        position -= 1
    link = at(tokens, position - 1)
    if link.kind == "against" and link.value and not link.text.startswith("beat"):
        word, position = link, position - 1
    elif link.kind == "from":
        position -= 2 + at(tokens, position - 2).text.endswith("ly")
        word = at(tokens, position) if at(tokens, position).kind in {"up", "down"} else NOTHING
    else:
        return NOTHING
    has_its_own = beside(tokens, position, -1, ("glue", "plain", "just")).kind in {
        "metric",
        "company",
        "number",
    }
    reaches = has(tokens[draft.index : draft.tail + 2], "to")
    return NOTHING if has_its_own or reaches else word


def _after(tokens: list[Token], draft: Draft) -> Token:
    position = step(tokens, draft.tail - 1, 1, ("close", "than", "glue", "just", "cite"))
    adverb = at(tokens, position)
    position += adverb.kind in {"plain", "word", "higher"} and (adverb.text + adverb.particle).endswith(
        _ADVERB_ENDINGS
    )
    word, lead = at(tokens, position), tokens[max(draft.index - 3, 0) : draft.index]
    leads_on = has(tokens[position + 1 : position + 3], "number") and word.particle.endswith(
        ("은", "는", "난", "든", "한")
    )
    has_its_own = any(
        token.kind in {"metric", "company"} and token.particle in {"은", "는", "이", "가"} for token in lead
    )
    is_a_noun = word.particle in {"은", "는"} and not is_verb(word) and word.kind in {"better", "worse"}
    return word if word.kind in DIRECTIONS and not is_a_noun and not (leads_on or has_its_own) else NOTHING


def _compared(stated: list[Claim], base: Claim) -> Claim | None:
    if not (base.quantity and len(base.subjects) == 1 and base.operation == "level") or base.quantity.bound:
        return None
    other = base.subjects[0]
    for claim in reversed(stated):
        if not claim.quantity or claim.operation not in {"level", "share"} or len(claim.subjects) != 1:
            continue
        subject = claim.subjects[0]
        is_a_share = claim.operation == "share" and base.quantity.kind == "percent"
        if is_a_share or (
            subject.metric and other.metric and subject.metric.accounts == other.metric.accounts
        ):
            is_later = subject.when and other.when and subject.when.order > other.when.order
            is_plain = claim.quantity.is_amount == base.quantity.is_amount and not claim.quantity.bound
            return claim if is_later and is_plain and subject.company == other.company else None
    return None


def _amounts(claims: list[Claim]) -> list[Claim]:
    return [each for each in claims if each.quantity and each.quantity.is_amount]


def _only_amount(amounts: list[Claim], base: Claim, word: Token, *, goes_on: bool) -> Claim | None:
    """ "…and less than the $2B of free cash flow": another account of the same company."""
    ranks = (
        word.kind in {"higher", "lower"}
        if word.korean
        else word.text.endswith(("than", "above", "below", " of")) or goes_on
    )
    pair = [
        each.subjects[0]
        for each in (*amounts, *_amounts([base]))
        if each.operation == "level"
        and len(each.subjects) == 1
        and not (each.quantity and each.quantity.bound)
    ]
    if not (ranks and len(amounts) == 1 and len(pair) == 2):
        return None
    return amounts[0] if pair[0].company == pair[1].company and pair[0].metric != pair[1].metric else None
