"""After "Samsung SDI", "Samsung" is that company, and not the best-known one of the name."""

from dartlab.checker.reading.korean import sounds_foreign
from dartlab.checker.reading.tokens import Token


def resolve_short_names(lines: list[list[Token]]) -> None:
    in_full: dict[str, list[Token]] = {}  # by the first word, or in Korean the first two letters
    in_their_own_right: set[str] = set()
    named = [
        token
        for tokens in lines
        for token in tokens
        if token.kind in {"company", "word"} or token.text == "당사"
    ]
    korean = list(
        {token.text: token for token in named if token.kind == "company" and token.korean}.values()
    )[:24]
    endings = " ".join(token.text for token in korean)
    for token in named:
        if token.text == "당사":  # the company that is speaking
            token.kind, token.value = ("company", korean[0].value) if korean else (token.kind, None)
        elif token.text not in in_their_own_right and (
            token.kind == "company" or token.text in in_full or token.text in endings
        ):
            longer = in_full.get(token.text, [])
            may_be_short = token.kind == "word" or token.text.isascii()
            if (
                may_be_short
                and len({each.value for each in longer}) == 1
                and not _is_set_beside(token, longer[-1])
            ):
                token.kind, token.value = "company", longer[0].value
            elif token.kind == "word":
                if (
                    len(found := {each.value for each in korean if each.text.endswith(token.text)}) == 1
                    and len(token.text) > 1
                    and sounds_foreign(token.text)
                ):
                    token.kind, token.value = "company", found.pop()  # 현대로템, 로템
            else:
                short = token.text.partition(" ")[0] if token.text.isascii() else token.text[:2]
                if short == token.text:
                    in_their_own_right.add(short)
                else:
                    in_full[short] = [*in_full.get(short, [])[-3:], token]


def _is_set_beside(short: Token, longer: Token) -> bool:
    """ "Kakao Bank and Kakao" are two."""
    return short.kind == "company" and 0 < short.start - longer.end < 12
