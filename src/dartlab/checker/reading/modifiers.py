"""The words that stand right before or after an account or a figure, and narrow it."""

from collections.abc import Iterator
from itertools import takewhile

from dartlab.checker.reading.korean import may_be_a_verb, sounds_foreign
from dartlab.checker.reading.neighbours import (
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    is_verb,
    step,
    words,
)
from dartlab.checker.reading.strangers import may_be_a_business
from dartlab.checker.reading.tokens import Token

FRAME = SKIPPABLE | SCOPES | SIGNS | words("period whole units owners diluted per_share variant code colon")
_THE_ACCOUNT_ITSELF = words(
    "장부가액 장부금액 장부가 계정 항목 "
    "총액 총계 자체 성적 성적표 성과 추이 흐름 추세 현황 상황 덩치 체급 부담 면 측면 쪽 등 확정 돈"
)
POINTING_BACK = words(
    "we group it that this they these those there both figure figures number numbers "
    "result results ratio rate level balance value amount metric measure "
    "answer company peak high low trough has have had then now again "
    "largest biggest smallest actually line haul tally equivalent "
    "이쪽 그쪽 몫 "
    "배수 비중 이 그 이는 이것 그것 것 수치 숫자 값 비율 지표 잔액 실적 결과 회사 동사 답 최고치 최대치 "
    "정답 최저치 정점 저점 고점 때 경우 당시 실제 사실 공시"
)
_PAYING = words(
    "paid spent returned invested cost costs owed outlay outlays "
    "집행 지급 지출 투입 쓴 지급액 집행액 지출액 매입액"
)
_TO_A_PARTY = words("to through via by")
_IN_A_NAME = words("word part company glue")
_AFTER_A_NAME = words("of at colon up down") | {""}
_EVERY_PARTY = words(
    "customers stockholders holders January February March April June July August September October "
    "November December"
)
_AMOUNTING = words("is are was were totaled totalled reached came hit")
SUBJECTS = words("it It they They company")
RESTATING = words(
    "adjusted non-gaap excluding combined together average averaged "
    "averaging calendar 제외 빼면 빼고 합산 합쳐 합치 더하면 합하 환산 평균"
) | {"constant currency", "pro forma", "between them"}
# Harmless elsewhere, but not as the word before an account.
_NARROWING = words("other lost korea korean term financial 본사 단독")


def is_unknown(token: Token) -> bool:
    if token.kind == "part":
        return not token.passing
    if token.kind != "word" or token.text.endswith("ly"):
        return False
    return not is_verb(token) or (
        token.particle == "는" and token.text[-1] == "이" and sounds_foreign(token.text)
    )


def is_a_predicate(token: Token) -> bool:
    written = token.text + token.particle
    return is_verb(token) or (token.kind == "plain" and may_be_a_verb(written, governed=False))


def modifiers(tokens: list[Token], index: int) -> Iterator[Token]:
    """반도체 부문의 2024년 매출, "adjusted operating income"."""
    for position in range(index - 1, max(index - 10, -1), -1):
        token = tokens[position]
        if (
            token.kind == "word"
            and token.depth > tokens[index].depth
            and _explains_a_period(tokens, position)
        ):
            continue
        if (
            token.text == "단독"
            and (period := at(tokens, position - 1)).kind == "period"
            and period.value.quarter
        ):
            continue  # the quarter alone
        if position == index - 1 and _narrows(token, tokens[index]):
            yield token
            return
        if (
            token.kind == "open"
            and at(tokens, index + 1).kind == "close"
            and tokens[position - 1].kind == "word"
        ):
            return  # the bracket says what the words before it are
        if (
            token.kind == "open"
            and position
            and tokens[position - 1].kind == "word"
            and not may_be_a_business(tokens[position - 1])
        ):
            return  # 자본 축적(순이익 4조 원)
        if token.text in {"the", "a", "an", "its"} and at(tokens, position - 1).kind == "word":
            return  # a noun phrase starts here
        if token.kind == "colon":
            yield from _label(tokens, position)
            return
        if token.kind == "part" and (
            token.particle in {"", "의", "'s", "에서", "에서의", "향"} or is_verb(token)
        ):
            yield token
        elif (
            token.particle not in {"", "의", "'s", "향"} and token.kind not in SCOPES and token.kind != "glue"
        ):
            if token.kind == "period" and at(tokens, position - 1).kind == "part":
                continue
            if (
                token.kind == "plain"
                and is_verb(token)
                and at(tokens, position - 1).particle in {"에서", "로부터"}
            ):
                yield from filter(is_unknown, tokens[position - 1 : position])  # 미국에서 올린 매출
            return
        elif token.kind == "word" and token.text.endswith("ed") and _follows_a_subject(tokens, position):
            return  # its verb
        elif (
            is_unknown(token)
            or (
                token.kind == "vague"
                and not is_verb(token)
                and token.text not in _PAYING
                and not token.text.endswith("ing")
            )
            or (token.kind == "company" and token.passing and token.particle == "향")
        ):
            yield token
        elif token.kind == "code" and token.text.endswith("사"):
            return  # 손보 3사
        elif (
            token.kind not in FRAME
            and token.kind not in {"open", "close"}
            and token.text not in {"사업", "business", "net"}
        ):
            return


def _explains_a_period(tokens: list[Token], index: int) -> bool:
    """1분기(연말 쇼핑 시즌)."""
    opening = step(tokens, index, -1, ("word", "plain", "glue", "period"))
    return at(tokens, opening).kind == "open" and at(tokens, opening - 1).kind == "period"


def _follows_a_subject(tokens: list[Token], index: int) -> bool:
    before = at(tokens, index - 1)
    return (
        before.text in SUBJECTS
        or before.text.endswith("ly")
        or before.text == "we"
        or (before.kind == "company" and not before.particle)
    )


def _narrows(token: Token, account: Token) -> bool:
    """A word that we know, but not as the one before an account: "other income", "inventory sales"."""
    if token.particle or account.text == "on":
        return False
    if token.kind == account.kind == "metric":
        return token.value.accounts != account.value.accounts and not (token.baseline or token.value.loose)
    word = token.text.lower()
    return word in _NARROWING or (word == "new" and token.kind == "plain")


def _label(tokens: list[Token], colon: int) -> Iterator[Token]:
    """What stands before a colon counts if it names a part, or says nothing that we know."""
    last = tokens[colon - 1]
    if colon <= 5 or last.korean or last.kind == "part":
        label = [each for each in tokens[max(colon - 4, 0) : colon] if each.kind not in FRAME]
        is_a_name = all(map(is_unknown, label)) and tokens[0].text != "The"
        yield from (
            each
            for each in label
            if is_a_name or (each.kind == "part" and each in label[-2:] and not last.text.endswith("ed"))
        )


def completions(tokens: list[Token], index: int) -> Iterator[Token]:
    """ "Revenue from services", "$5B in iPhone sales", 매출 비중, 매출(국내)."""
    head = tokens[index]
    if head.particle not in {"", "의"}:
        return
    linked, is_figure = False, head.kind == "number"
    if not is_figure and at(tokens, index + 1).text in _TO_A_PARTY:
        yield from _party(tokens, index + 2)
    for position, token in enumerate(tokens[index + 1 : index + 10], index + 1):
        if token.kind == "open" and _opens_a_remark(tokens, position):
            return
        if token.text in {"a", "an"} and not (linked or is_figure):
            return  # "and net income a token $1M"
        if token.kind in {"of", "at", "from", "open"}:
            linked = True
        elif token.kind == "vague" and not is_verb(token) and (linked or not is_figure or token.korean):
            if token.text.lower() not in _PAYING:
                yield token
        elif (linked and not is_figure and token.text == "Korea") or (
            head.kind == "metric" and position == index + 1 and _heads_a_compound(token)
        ):
            yield token
        elif is_unknown(token):
            is_its_verb = (
                token.kind == "word"
                and not linked
                and token.text.islower()
                and token.text.endswith(("ed", "ing"))
            )
            if is_its_verb:
                return
            yield token
        elif token.kind == "company" and not is_figure and beside(tokens, position, -1).kind == "from":
            yield token
        elif (
            (token.kind == "colon" or token.kind not in FRAME)
            and not (token.kind in METRICS and is_figure)
            and token.text not in {"중", "가운데"}
        ):
            return
        if token.particle not in {"", "의", "'s"}:
            return


def _party(tokens: list[Token], start: int) -> list[Token]:
    """ "Sales to distributors were", but not "raised capex to build plants, spending"."""
    names = list(takewhile(lambda token: token.kind in _IN_A_NAME, tokens[start : start + 4]))
    after = at(tokens, start + len(names))
    if after.kind == "number":  # not "$5B of sales to Kia's $4B", or "by a meagre 1%"
        is_closed = all(token.kind == "word" and not token.particle for token in names)
    else:
        is_closed = after.kind in _AFTER_A_NAME or after.text in _AMOUNTING
    named = (token for token in names if token.kind == "company" or is_unknown(token))
    narrowing = [token for token in named if token.text not in _EVERY_PARTY]
    return narrowing if is_closed else []


def _opens_a_remark(tokens: list[Token], index: int) -> bool:
    """53조 원(물건을 팔아 들어온 돈), "liabilities (largely deposits)"."""
    inside = list(takewhile(lambda token: token.kind != "close", tokens[index + 1 : index + 12]))
    if inside and inside[0].text in {"largely", "mostly", "mainly", "including", "대부분", "주로"}:
        return True
    predicates = (
        token.korean and (is_a_predicate(token) or token.text in {"돈", "반영", "영향"})
        for token in inside
        if token.kind != "part"
    )
    return any(predicates) and not any(token.text.lower() in RESTATING for token in inside)


def _heads_a_compound(token: Token) -> bool:
    """영업이익 한계는 is about a limit, however harmless the word is elsewhere."""
    return (
        token.kind == "plain"
        and token.particle in TOPICS
        and not is_verb(token)
        and token.text not in POINTING_BACK
        and token.text not in _THE_ACCOUNT_ITSELF
    )
