"""Words that say which of two stated figures is the larger: "down from", "short of", 웃돈다."""

from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    MOVES,
    NOTHING,
    at,
    beside,
    ends_clause,
    has,
    has_any,
    particle_of,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way

_RANKS = {"over": 1, "higher": 1, "under": -1, "lower": -1}
_BREAKS = words("stop aside negation forecast assume")
_AFTER_A_FIGURE = words("close glue just than cite")
_EVERY_YEAR = ("매년", "해마다", "꾸준히", "steadily", "every year", "each year")
_PACES = {"faster": "higher", "slower": "lower"}
_LONGEST = 48  # tokens of a sentence with a series
_MOST_BETWEEN = 16  # tokens
_MOST_BACK = 4  # figures


def rankings(
    tokens: list[Token], drafts: list[Draft], claims: list[Claim], used: set[int]
) -> Iterator[Claim]:
    """`used` holds the starts of the direction words that are taken, and gets these too."""
    for second in range(1, len(drafts)):
        first = _earlier_alike(drafts, claims, second)
        if first < 0:
            continue
        pair, stated = (drafts[first], drafts[second]), (claims[first], claims[second])
        between = tokens[pair[0].index + 1 : pair[1].index]
        if len(between) > _MOST_BETWEEN or has_any(between, _BREAKS):
            continue
        word: Token | None
        if winner := _named_winner(tokens, *pair):
            word, is_the_first = winner
            yield ranking(word, *(stated if is_the_first else reversed(stated)))
        elif word := _rank(tokens, *pair) or (_move_from(tokens, *pair) if _is_one_series(*stated) else None):
            yield ranking(word, *stated)
        elif _is_one_series(*stated) and (word := _move_to(tokens, *pair) or _every_year(tokens, *pair)):
            yield ranking(word, *reversed(stated))
        else:
            continue
        used.add(word.start)


def ranking(word: Token, subject: Claim, other: Claim) -> Claim:
    claim = Claim(word.start, word.end, subjects=subject.subjects, between=(subject, other))
    if word.kind in {"better", "worse"}:
        claim.merit = way(word)
    else:
        claim.direction = _RANKS.get(word.kind) or way(word) or word.value
    return claim


def _earlier_alike(drafts: list[Draft], claims: list[Claim], number: int) -> int:
    def is_exact(claim: Claim) -> bool:
        return bool(
            claim.quantity and not claim.quantity.bound and len(claim.subjects) == 1 and not claim.pace
        )

    def kind_of(each: int) -> tuple[str, bool]:
        metric = drafts[each].scene.metric
        quantity = drafts[each].token.value
        return "money" if quantity.is_amount else quantity.kind, bool(metric and metric.unit == "per_share")

    earlier = range(number - 1, max(number - _MOST_BACK, -1), -1) if is_exact(claims[number]) else ()
    found = next(
        (
            each
            for each in earlier
            if kind_of(each) == kind_of(number) and not _is_aside(drafts, each, number)
        ),
        -1,
    )
    return found if found >= 0 and is_exact(claims[found]) else -1


def _is_aside(drafts: list[Draft], earlier: int, later: int) -> bool:
    """A part that is given in brackets is not what the sentence goes on about."""
    draft = drafts[earlier]
    return draft.token.depth > drafts[later].token.depth and "metric" in draft.trailing


def _is_one_series(first: Claim, second: Claim) -> bool:
    one, other = first.subjects[0], second.subjects[0]
    if "change" in (first.operation, second.operation) or not (one.metric and other.metric):
        return False
    alike = one.metric.accounts == other.metric.accounts or "share" in (first.operation, second.operation)
    return alike and one.company == other.company and one.when != other.when


def _rank(tokens: list[Token], first: Draft, second: Draft) -> Token | None:
    between = tokens[first.index + 1 : second.index]
    if first.token.baseline:
        return None
    if signs := [token for token in between if token.text in {"<", ">"} and token.kind == "against"]:
        return signs[0]
    if not any(token.korean for token in (second.token, *between)):
        return _rank_between(tokens, first, second)
    position = step(tokens, second.tail - 1, 1, _AFTER_A_FIGURE)
    word = at(tokens, position)
    is_object = any(
        token.particle.startswith(("을", "를", "에", "보다")) or token.kind == "than"
        for token in tokens[second.index : position]
    )
    has_own_subject = any(
        token.particle in {"은", "는", "이", "가"} and token.kind in {"metric", "company"}
        for token in between
    )
    parted = has_own_subject or has(between, "and") or any(map(ends_clause, (first.token, *between)))
    return (
        word if word.kind in _RANKS and is_object and not (parted or _is_denied(tokens, position)) else None
    )


def _rank_between(tokens: list[Token], first: Draft, second: Draft) -> Token | None:
    for position in range(first.tail, second.index):
        word, rest = tokens[position], tokens[position + 1 : second.index]
        if word.text == "improvement on":
            return replace(word, kind="better")
        if word.text in _PACES and rest and rest[0].text == "than" and first.token.value.kind == "percent":
            return replace(word, kind=_PACES[word.text]) if has(tokens[: first.index][-4:], "up") else None
        if word.kind in _RANKS or (word.kind == "against" and word.value):
            is_a_comparative = word.kind in {"higher", "lower"} and not word.text.endswith(
                ("ed", "s", "ing", "beat")
            )
            if is_a_comparative and rest and rest[0].kind in {"vague", "metric", "word"}:
                return None  # "as higher costs outweighed"
            is_parted = (
                has(rest, "comma") or has(rest, "and") or (is_a_comparative and not second.token.baseline)
            )
            return None if is_parted else word
        is_a_level = word.kind == "number" and beside(tokens, position, -1).kind == "to"
        if word.kind in {"metric", "company", "number"} and not (word.baseline or is_a_level):
            break  # it has a subject of its own
    return None


def _named_winner(tokens: list[Token], first: Draft, second: Draft) -> tuple[Token, bool] | None:
    """A가 4조 원, B가 5조 원으로 A가 앞섰다: the word, and whether it is said of the first."""
    position = step(tokens, second.tail - 1, 1, ("comma", "cite"))
    named, word = at(tokens, position), beside(tokens, position, 1)
    if named.kind != "company" or named.particle not in {"이", "가"} or word.kind not in {"higher", "lower"}:
        return None
    sides = first.scene.companies, second.scene.companies
    is_alike = (first.scene.metrics, first.scene.whens) == (second.scene.metrics, second.scene.whens)
    if (
        not is_alike
        or sides[0] == sides[1]
        or named.value not in sides
        or _is_denied(tokens, tokens.index(word))
    ):
        return None
    return word, named.value == sides[0]


def _every_year(tokens: list[Token], first: Draft, second: Draft) -> Token | None:
    """Each step of a series that "rose steadily" or 매년 증가했다."""
    one, other = first.scene.subject().when, second.scene.subject().when
    said = [
        word
        for index, token in enumerate(tokens[:_LONGEST])
        if token.text in _EVERY_YEAR
        and (word := at(tokens, index + (1 if token.korean else -1))).kind in {"up", "down"}
    ]
    is_one = len(said) == sum(token.kind in MOVES for token in tokens[:_LONGEST]) == 1
    is_stated = not has_any(tokens[:_LONGEST], _BREAKS)
    return said[0] if is_one and is_stated and one and other and one.order < other.order else None


def _move_from(tokens: list[Token], first: Draft, second: Draft) -> Token | None:
    """ "$5B, down from $6B" and "fell to $5B from $6B"."""
    source = step(tokens, second.index, -1, ("glue", "period", "company", "metric", "loss", "of", "negative"))
    if at(tokens, source).kind != "from" or first.token.baseline:
        return None
    word = beside(tokens, source, -1)
    if word.kind not in MOVES and beside(tokens, first.index, -1).kind == "to":
        word = beside(tokens, step(tokens, first.index, -1), -1)
    return word if word.kind in MOVES else None


def _move_to(tokens: list[Token], first: Draft, second: Draft) -> Token | None:
    """A에서 B로 줄었다, and a series that ends so."""
    one, other = first.scene.subject().when, second.scene.subject().when
    if not (
        particle_of(tokens, second.index).endswith(("로", "까지"))
        and one
        and other
        and one.order < other.order
    ):
        return None
    position = step(tokens, second.tail - 1, 1, _AFTER_A_FIGURE)
    word = at(tokens, position) if not _is_denied(tokens, position) else NOTHING
    return (
        word if word.kind in MOVES and not any(map(ends_clause, tokens[first.index : second.index])) else None
    )


def _is_denied(tokens: list[Token], index: int) -> bool:
    return beside(tokens, index, 1).kind == "negation"
