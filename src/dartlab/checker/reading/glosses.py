"""Explaining a term names other accounts without meaning them: "net margin (profit over sales)"."""

import re
from itertools import takewhile

from dartlab.checker.reading.korean import may_be_a_verb
from dartlab.checker.reading.neighbours import METRICS, SCOPES, at, beside, is_verb, words
from dartlab.checker.reading.tokens import Token

_TERMS = METRICS | SCOPES | {"loose"}
_FRAMING = SCOPES | words("number numeral period units cite code variant forecast negation owners diluted")
_EXPLAINING = METRICS | words("loose vague earned loss")
_EXPLAINING_WORDS = words("what that it you itself so etc like within just 돈 몫 것 값 비율 등 뜻")
_PARTS_OF_ANY_BUSINESS = words("core per subsidiaries products services ads 자회사 계열사 제품 상품")
_OPENERS = words("meaning which or the a an i.e. that")
_DIGIT = re.compile(r"\d")
_LONGEST = 16  # tokens


def without_glosses(tokens: list[Token]) -> list[Token]:
    dropped: set[Token] = set()
    for index, token in enumerate(tokens):
        if token.kind == "open" and _follows_a_term(tokens, index):
            gloss = list(
                takewhile(
                    lambda each: each.kind not in {"open", "close"}, tokens[index + 1 : index + _LONGEST]
                )
            )
            closed = at(tokens, index + len(gloss) + 1).kind == "close"
        elif (
            token.kind == "comma"
            and at(tokens, index - 1).kind in METRICS
            and at(tokens, index + 1).text in _OPENERS
        ):
            gloss = list(takewhile(lambda each: each.kind != "comma", tokens[index + 1 : index + _LONGEST]))
            closed = at(tokens, index + len(gloss) + 1).kind == "comma"
        else:
            continue
        if closed and _explains(gloss):
            last = tokens[index + len(gloss) + 1]
            dropped.update((token, *gloss, last))
            tokens[index - 1].take_particle(tokens[index - 1].particle or last.particle)
    return [token for token in tokens if token not in dropped] if dropped else tokens


def _follows_a_term(tokens: list[Token], index: int) -> bool:
    term = beside(tokens, index, -1, ("glue", "cite"))
    return term.kind in _TERMS or term.text == "영업활동"


def _explains(gloss: list[Token]) -> bool:
    """It says what the term is, and neither narrows it nor dates it."""
    content = [token for token in gloss if token.kind not in {"glue", "comma"}]
    if len(content) < 2 or any(_frames(token) or _DIGIT.search(token.text) for token in gloss):
        return False
    gives_examples = content[-1].text in {"on", "etc", "등"} or content[0].text in {"like", "such as", "e.g."}
    if any(_narrows(token) for token in content) and not gives_examples:
        return False
    return gives_examples or any(
        token.kind in _EXPLAINING
        or token.text in _EXPLAINING_WORDS
        or (token.korean and (is_verb(token) or may_be_a_verb(token.text, governed=False)))
        for token in content
    )


def _frames(token: Token) -> bool:
    return token.kind in _FRAMING and not (token.kind == "period" and token.value.length)


def _narrows(token: Token) -> bool:
    if token.kind == "part":
        return token.text.lower() not in _PARTS_OF_ANY_BUSINESS
    return token.kind == "word" and token.text.isascii() and not token.text.islower()
