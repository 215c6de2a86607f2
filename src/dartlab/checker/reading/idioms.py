"""Turns of phrase that change what their words are. The phrases, and how to write one, are in idioms.txt."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct

from dartlab.checker.reading.lexicon import combined, metric_named, ratio_of
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.tokens import Token

_FILES = ("idioms.txt", "caveats.txt")
_MOST_REPEATS = 6
_PASSED_OVER = frozenset({"glue", "cite", "just", "near", "at_least", "over"})
_EXACT = frozenset({"metric", "company", "period", "loss", "negative", "positive"})  # no stem matches these
_TERMS = frozenset({"dividend", "divisor", "augend", "addend", "subtrahend"})
_PLACE = re.compile(r"(?P<negated>!)?(?P<options>[^?*>]+)(?P<count>[?*])?(?:>(?P<becomes>.+))?")
_Rewrites = list[tuple[Token, str]]


class _Place(Struct, frozen=True):
    """One position in a phrase, and the tokens that may fill it."""

    kinds: frozenset[str]
    details: frozenset[str]  # a metric's account, or the kind of a number
    words: frozenset[str]
    stems: tuple[str, ...]
    particles: frozenset[str]
    negated: bool
    most: int  # tokens; 0 for exactly one
    becomes: str

    def fits(self, token: Token) -> bool:
        return self.negated != (
            token.kind in self.kinds
            or "any" in self.kinds
            or token.particle in self.particles
            or (bool(self.words) and token.text.lower() in self.words)
            or (bool(self.stems) and self._has_its_stem(token))
            or (bool(self.details) and _detail(token) in self.details)
        )

    def _has_its_stem(self, token: Token) -> bool:
        if token.kind in _EXACT:
            return token.text in self.stems
        return (token.text + token.particle).startswith(self.stems)


_Phrase = tuple[list[_Place], _Place, list[_Place]]


def _detail(token: Token) -> str:
    if token.kind == "number":
        return "money" if token.value.is_amount else str(token.value.kind)
    return str(token.value.accounts[0]) if token.kind in {"metric", "loose"} else ""


def _place(written: str) -> _Place:
    found = _PLACE.fullmatch(written)
    assert found, written
    options = found["options"].split("|")

    def marked(mark: str) -> list[str]:
        return [option[1:] for option in options if option[0] == mark]

    spelt = [word.replace("_", " ") for word in marked("'")]

    return _Place(
        frozenset(option for option in options if option[0] not in ":'=+"),
        frozenset(marked(":")),
        frozenset([*(word for word in spelt if word < "가"), *marked("=")]),
        tuple(word for word in spelt if word >= "가"),
        frozenset(marked("+")),
        bool(found["negated"]),
        {None: 0, "?": 1, "*": _MOST_REPEATS}[found["count"]],
        found["becomes"] or "",
    )


@cache
def _phrases() -> dict[str, list[_Phrase]]:
    """By their key word: the places before it, nearest first, its own, and those after."""
    text = "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _FILES)
    lines = [line.partition("#")[0].strip() for line in re.sub(r"\n +", "", text).splitlines()]
    named = dict(line.split(" = ") for line in lines if " = " in line)
    found = defaultdict(list)
    for line in filter(None, (line for line in lines if " = " not in line)):
        before, key, after = re.split(r"[\[\]]", re.sub(r"\$\w+", lambda name: named[name[0]], line))
        place = _place(key)
        for opening in {*place.details, *map(_key, (*place.words, *place.stems))}:
            found[opening].append(
                ([*map(_place, before.split()[::-1])], place, [*map(_place, after.split())])
            )
    return dict(found)


def _key(word: str) -> str:
    return word.lower() if word.isascii() else word[0]


@lru_cache(maxsize=8192)
def _phrases_with(word: str, particle: str, account: str) -> list[_Phrase]:
    """Those whose key word this may be."""
    lower = word.lower()
    return [
        phrase
        for phrase in _phrases().get(_key(word), [])
        if lower in phrase[1].words
        or lower in phrase[1].details
        or (word + particle).startswith(phrase[1].stems)
    ] + _phrases().get(account, [])


def rewrite_idioms(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        if token.kind == "number" and _is_settled(token):
            continue
        account = token.value.accounts[0] if token.kind in {"metric", "loose"} else ""
        for before, key, after in _phrases_with(token.text, token.particle, account):
            if (
                (ahead := _match(after, tokens, index + 1, 1)) is not None
                and (behind := _match(before, tokens, index - 1, -1)) is not None
                and key.fits(token)
            ):
                _rewrite([*behind, (token, key.becomes), *ahead], token)


def _match(
    places: list[_Place], tokens: list[Token], index: int, by: int, taken: int = 0
) -> _Rewrites | None:
    if not places:
        return []
    place = places[0]
    if not 0 <= index < len(tokens):
        ends = place.most or place.negated != ("edge" in place.kinds)
        return _match(places[1:], tokens, index, by) if ends else None
    token = tokens[index]
    passed_over = token.kind in _PASSED_OVER
    if place.fits(token) and not (passed_over and (place.negated or "any" in place.kinds)):
        again = taken + 1 < place.most
        found = _match(places if again else places[1:], tokens, index + by, by, taken + 1 if again else 0)
        if found is not None:
            return [(token, place.becomes), *found]
    elif passed_over and taken < _MOST_REPEATS:
        return _match(places, tokens, index + by, by, taken + 1)
    return _match(places[1:], tokens, index, by) if place.most else None


def _rewrite(rewrites: _Rewrites, key: Token) -> None:
    while (
        rewrites[-1][0].kind in {"comma", "and"}
        and rewrites[-1][1] == "glue"
        and rewrites[-2][1].startswith((":~", "glue"))
    ):
        rewrites.pop()  # it ends a list, and parts it from what follows
    terms = {becomes: token for token, becomes in rewrites if becomes in _TERMS}
    if terms:
        if any(token.value.unit != "amount" for token in terms.values()):
            return
        first, last = sorted(terms.values(), key=lambda token: token.start)
        if "augend" in terms:
            last.value = combined(first.value, "+" if "addend" in terms else "-", last.value)
        else:
            last.value = ratio_of(terms["dividend"].value, terms["divisor"].value)
        first.kind, last.kind = "glue", "metric"
    for token, becomes in rewrites:
        if becomes.startswith(":") and token.kind != "company":
            token.kind, token.value = "metric", metric_named(becomes[1:].replace("_-_", " - "))
        elif becomes in {"unsure", "undated"}:
            token.caveat, token.undated = key.text, becomes == "undated"
        elif becomes == "baseline":
            token.baseline = True
        elif becomes == "illustration":
            base = token.value if token.kind == "number" else Quantity(Decimal(1), Decimal(1))
            if _is_a_round_sum(base):
                token.kind, token.value = becomes, base
        elif becomes and becomes not in terms and becomes[0] != ":" and not _is_settled(token):
            token.kind, token.value = becomes, None


def _is_settled(token: Token) -> bool:
    is_a_word = token.text.isalpha() or token.text.endswith(" quarter")
    return token.kind in {"cite", "described"} or (token.kind == "number" and not is_a_word)


def _is_a_round_sum(quantity: Quantity) -> bool:
    return quantity.size in (1, 10, 100, 1000, 10_000) and not (quantity.bound or quantity.sign)
