"""Looking around a token in its sentence."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import pairwise

from dartlab.checker.reading.korean import ends_as_a_verb
from dartlab.checker.reading.tokens import Token


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NOTHING = Token("", " ", 0, 0)
REACH = 40  # tokens; keeps the work linear in a sentence that never ends
NEIGHBOURS = 12  # figures on either side that may take part in one comparison
SKIPPABLE = frozenset({"glue", "cite", "just"})
SCOPES = frozenset({"consolidated", "separate"})
BOUNDS = frozenset({"over", "at_least", "under", "at_most", "near", "band"})
DIRECTIONS = frozenset({"up", "down", "better", "worse", "higher", "lower"})
MOVES = DIRECTIONS - {"higher", "lower"}
METRICS = frozenset({"metric", "profit", "margin", "cash_flow"})
SIGNS = frozenset({"loss", "negative", "positive"})
TOPICS = ("은", "는", "도", "이", "가")
_HEDGES = frozenset({"negation", "forecast", "assume"})
_FARTHEST = 13
_BEFORE_A_PARTICLE = SIGNS | {"glue", "cite", "close", "whole", "band"}
_CONNECTIVE = re.compile(
    r"(?:[고며]|지만|는데|은데|인데|면서|으나|으니|[어아여해]서|므로|이라|라서|니까|고요|[다라]면|[하되으이]면)$"
)
_ends_as_a_connective = lru_cache(maxsize=8192)(lambda word: bool(_CONNECTIVE.search(word[-3:])))


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def step(tokens: list[Token], index: int, by: int, skipping: Container[str] = SKIPPABLE) -> int:
    """The index of the nearest token on one side that is not skipped; out of range if there is none."""
    position, size = index + by, len(tokens)
    while 0 <= position < size and tokens[position].kind in skipping and position != index + _FARTHEST * by:
        position += by
    return position


def beside(tokens: list[Token], index: int, by: int, skipping: Container[str] = SKIPPABLE) -> Token:
    if (position := index + by) < 0 or position >= len(tokens):
        return NOTHING
    nearest = tokens[position]
    return at(tokens, step(tokens, index, by, skipping)) if nearest.kind in skipping else nearest


def past_brackets(tokens: list[Token], index: int, depth: int) -> int:
    """The first index from this one on that is no deeper in brackets than `depth`."""
    farthest = index + 16
    while at(tokens, index).depth > depth and index < farthest:
        index += 1
    return index


def has(tokens: Iterable[Token], kind: str) -> bool:
    for token in tokens:  # noqa: SIM110 (twice as fast as `any`, and called for nearly every word)
        if token.kind == kind:
            return True
    return False


def has_any(tokens: Iterable[Token], kinds: Container[str]) -> bool:
    for token in tokens:  # noqa: SIM110
        if token.kind in kinds:
            return True
    return False


def says_any(tokens: Iterable[Token], texts: Container[str]) -> bool:
    for token in tokens:  # noqa: SIM110
        if token.text in texts:
            return True
    return False


def kinds_of(tokens: list[Token]) -> set[str]:
    return {token.kind for token in tokens}


def texts_of(tokens: list[Token]) -> set[str]:
    return {token.text for token in tokens}


def is_hedged(tokens: list[Token]) -> bool:
    return has_any(tokens, _HEDGES)


def particle_of(tokens: list[Token], index: int) -> str:
    """A particle may come after a citation, an aside in brackets or a word such as 수준."""
    if tokens[index].particle:
        return tokens[index].particle
    depth = tokens[index].depth
    for token in tokens[index + 1 : index + 14]:
        inside = token.depth > depth
        if not inside and token.kind not in _BEFORE_A_PARTICLE:
            break
        if token.kind == "number" and inside:
            continue
        if token.particle and (not inside or (token.kind == "close" and token.depth == depth + 1)):
            return token.particle
    return ""


def is_interval(tokens: list[Token], length: Token) -> bool:
    """2년 만에 says when a thing last happened, and covers no stretch of years."""
    return length.particle == "만에" or any(
        token is length and after.text == "만에" for token, after in pairwise(tokens)
    )


def is_verb(token: Token) -> bool:
    return ends_as_a_verb((token.text + token.particle)[-12:])


def ends_clause(token: Token) -> bool:
    return token.kind == "stop" or _ends_as_a_connective(token.text + token.particle)
