"""After "Samsung SDI", "Samsung" is that company, and not the best-known one of the name."""

from dartlab.checker.reading.korean import sounds_foreign
from dartlab.checker.reading.tokens import Token

_HOLDINGS = ("지주", "금융", "금융지주", "금융그룹")


def resolve_short_names(lines: list[list[Token]]) -> None:
    in_full: dict[str, list[Token]] = {}  # by the first word, or in Korean the first two letters
    in_their_own_right: set[str] = set()
    named = [
        token
        for tokens in lines
        for token in tokens
        if token.kind in {"company", "word"} or token.text == "당사"
    ]
    in_korean = [token for token in named if token.kind == "company" and token.korean]
    for token in in_korean:
        if len(token.value) > 1:  # GS의 is not a ticker abroad
            token.value = tuple(each for each in token.value if each.name == token.text) or token.value
    korean = list({token.text: token for token in in_korean}.values())[:24]
    endings = " ".join(token.text for token in korean)
    for token in named:
        if token.text == "당사":  # the company that is speaking
            token.kind, token.value = ("company", korean[0].value) if korean else (token.kind, None)
        elif token.text not in in_their_own_right and (
            token.kind == "company" or token.text in in_full or token.text in endings
        ):
            longer = in_full.get(token.text, [])
            is_its_group = any(each.text[len(token.text) :] in _HOLDINGS for each in longer)
            may_be_short = token.kind == "word" or token.text.isascii() or is_its_group
            if (
                may_be_short
                and len({each.value for each in longer}) == 1
                and not _is_set_beside(token, longer[-1])
            ):
                token.kind, token.value = "company", longer[0].value
            elif full := _ending_in(token, korean):
                token.kind, token.value = "company", full.value
            elif token.kind == "company":
                short = token.text.partition(" ")[0] if token.text.isascii() else token.text[:2]
                if short == token.text:
                    in_their_own_right.add(short)
                else:
                    in_full[short] = [*in_full.get(short, [])[-3:], token]


def _ending_in(short: Token, names: list[Token]) -> Token | None:
    """로템 is 현대로템 where that is named, and 모비스 is 현대모비스 though another company has the name."""
    if len(short.text) < 2 or short.text.isascii() or not sounds_foreign(short.text):
        return None
    found = [each for each in names if each.text.endswith(short.text) and each.text != short.text]
    return (
        found[0] if len({each.value for each in found}) == 1 and not _is_set_beside(short, found[0]) else None
    )


def _is_set_beside(short: Token, longer: Token) -> bool:
    """ "Kakao Bank and Kakao" are two."""
    return short.kind == "company" and 0 < short.start - longer.end < 12
