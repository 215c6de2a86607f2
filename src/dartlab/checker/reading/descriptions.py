"""A company that is only described, where the text has named several: "the lender", 철강사는."""

from dartlab.checker.reading.neighbours import TOPICS, at, beside, has, step, words
from dartlab.checker.reading.tokens import Token

KINDS_OF_FIRM = (
    *("maker", "airline", "carrier", "bank", "insurer", "lender", "shipper", "retailer", "giant", "designer"),
    *("specialist", "refiner", "utility", "publisher", "supplier", "issuer", "pick"),
)
_KOREAN = words(
    "부품사 철강사 해운사 항공사 보험사 손보사 정유사 게임사 제조사 통신사 선사 완성차 공기업 지주사"
)
_GENERAL = words("company company's group's firm one 회사 기업 업체")
_PLACES = words("first second third")
DESCRIBING = _KOREAN | _GENERAL | _PLACES
_OPENING = ("", "comma", "stop", "and")


def describes_a_company(tokens: list[Token], index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.korean:
        is_a_subject = token.particle in (*TOPICS, "의") and after.kind != "company"
        is_specific = token.text in _KOREAN or (
            token.text in _GENERAL and before.kind in {"word", "part"} and not before.particle
        )
        return is_a_subject and is_specific and _opens_its_clause(tokens, index)
    article = step(tokens, index, -1, ("word", "plain", "part", "higher", "lower"))
    is_specific = (
        token.text.endswith(KINDS_OF_FIRM)
        or (token.text in _GENERAL and article < index - 1)
        or (token.text in _PLACES and after.text in {"made", "lost", "earned", "had", "posted"})
    )
    return (
        is_specific
        and at(tokens, article).text.lower() in {"the", "its", "our"}
        and index - article < 4
        and beside(tokens, index, 1, ("comma",)).kind != "company"
        and at(tokens, article - 1).kind in (*_OPENING, "end", "period")
    )


def _opens_its_clause(tokens: list[Token], index: int) -> bool:
    lead = tokens[max(index - 3, 0) : index]
    return not has(lead, "company") or has(lead, "end")
