"""Words that stand for the companies named so far: 두 회사, "the latter", "its rival's"."""

from functools import lru_cache
from itertools import takewhile

from dartlab.checker.reading.descriptions import DESCRIBING, KINDS_OF_FIRM, describes_a_company
from dartlab.checker.reading.neighbours import REACH, at, has, words
from dartlab.checker.reading.tokens import Token
from dartlab.data.model import Entity

_FIRMS = words("회사 기업 종목 곳 업체 companies firms")
_COUNTS = {"두": 2, "both": 2, "two": 2, "세": 3, "three": 3}
_TIMES = words("year quarter period half")
_BOTH = ("양사", "양 사")
_PLACES = {"former": 0, "latter": 1, "전자": 0, "후자": 1}
_PRONOUNS = _FIRMS | {*_BOTH, *_PLACES, "their", "Their", "rival"}
_DEEDS = words("had has carries holds posted reported generated earned made")
_MOST_FOLLOWED = 4


def resolve_pronouns(lines: list[list[Token]]) -> None:
    written = {token.text for tokens in lines for token in tokens}
    stand_ins = set(filter(_may_stand_for_a_company, written))
    named: list[Entity] = []
    for tokens in lines if stand_ins else ():
        if len(named) < 2 and not has(tokens, "company"):
            continue
        for index, token in enumerate(tokens):
            if token.kind == "company":
                named += [each for each in token.value if each not in named]
                if len(named) >= _MOST_FOLLOWED:
                    return
            elif token.text not in stand_ins:
                continue
            elif len(named) > 1 and (meant := _meant(tokens, index, named)):
                token.kind, token.value = "company", tuple(meant)
            elif len(named) > 1 and token.kind in {"plain", "word"} and describes_a_company(tokens, index):
                token.kind = "described"
            elif token.text in {"former", "latter"} and at(tokens, index - 1).text == "The":
                is_an_account = token.text == "latter" and at(tokens, index + 1).text not in _DEEDS
                token.kind = token.kind if is_an_account else "part"  # of two that are not both known


@lru_cache(maxsize=8192)
def _may_stand_for_a_company(word: str) -> bool:
    return word in _PRONOUNS or word in DESCRIBING or word.endswith(KINDS_OF_FIRM)


def _contrasted(tokens: list[Token], index: int, named: list[Entity]) -> list[Entity]:
    """ "Alphabet's rose, whereas the memory maker's fell": the other one."""
    is_contrast = False
    for token in reversed(tokens[max(index - REACH, 0) : index]):
        if token.kind == "company":
            return [each for each in named if each not in token.value] if is_contrast else []
        if token.kind == "end":
            break
        is_contrast |= (
            token.kind == "against" or token.text in {"whereas", "while", ";"} or token.text.endswith("times")
        )
    return []


def _other_than_the_subject(lead: list[Token], named: list[Entity]) -> list[Entity]:
    sentence = takewhile(lambda token: token.kind != "end", reversed(lead))
    subject = [named[:1], *(token.value for token in sentence if token.kind == "company")][-1]
    return [each for each in named if each not in subject]


def _meant(tokens: list[Token], index: int, named: list[Entity]) -> list[Entity]:
    token, before = tokens[index], at(tokens, index - 1)
    if token.text in _FIRMS:
        return named if _COUNTS.get(before.text.lower()) == len(named) and token.kind != "counter" else []
    if len(named) != 2:
        return []
    if token.text in _PLACES and (
        (before.text == "the" and at(tokens, index + 1).text not in _TIMES)
        or (before.text == "The" and at(tokens, index + 1).text in _DEEDS)
        or token.particle in {"는", "가", "의"}
    ):
        return [named[_PLACES[token.text]]]
    is_owned = "its" in (before.text, at(tokens, index - 2).text)
    if token.text == "rival" and (token.particle == "'s" or is_owned):
        return (
            _other_than_the_subject(tokens[max(index - REACH, 0) : index], named)
            if at(tokens, index + 1).kind != "company"
            else []
        )
    if (token.particle == "'s" or before.text == "the") and token.text.endswith(KINDS_OF_FIRM):
        return _contrasted(tokens, index, named)
    return (
        named
        if token.text in _BOTH or (token.text.lower() == "their" and has(tokens[index : index + 16], "each"))
        else []
    )
