"""Words that change what a figure means. We cannot know every noun, so we look at where a word stands:
one that modifies the account, follows the figure or is the clause's subject must be a word we know.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from dartlab.checker.reading.heads import is_a_verb_of_size
from dartlab.checker.reading.korean import may_be_a_verb, sounds_foreign
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    METRICS,
    REACH,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    ends_clause,
    is_interval,
    is_verb,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

_FRAME = (
    SKIPPABLE
    | SCOPES
    | SIGNS
    | {"period", "whole", "units", "owners", "diluted", "per_share", "variant", "code", "colon"}
)
_COMPANY_LIKE = re.compile(
    r".(?:전자|전기|화학|바이오|제약|산업|중공업|건설|증권|은행|보험|생명|화재|금융|지주|홀딩스|테크|에너지"
    r"|통신|자동차|제철|철강|해운|항공"
    r"|물산|상사|식품|제과|유통|소프트|시스템즈?|솔루션|반도체|디스플레이|그룹|부문|사업부|법인|모터스|뱅크"
    r"|페이|엔터|모빌리티)$"
)
_ORDINARY = re.compile(r"(?:ly|ing|ed|[ts]ions?|ments?|ness|ity|[ae]nce|ive|ous|ful|able|ship|ism|wise)$")
_ABSTRACT = re.compile(
    r"[율률량액값]$|..[성세력비가금점화도폭감권책]$|감사|의견|공시|보고|(?:사항|내용|계획|여부|비중|일정)$"
)
# Common subjects of a remark between two figures.
_EVERYDAY = words(
    "판매 생산 공급 가격 단가 원가 물량 수주 재고 경기 시장 경쟁 규제 관세 정책 전략 비결 동력 관건 변수 "
    "과제 우려 분위기 사정 여건 방향 속도 차이 효과 충격 타격 전망 성장 출발 시작 마무리 요점 요지 반응 "
    "믹스 원자재 신제품 신차 고객 소비 소비자 투자자 주주 경영진 이야기 얘기 그림 계산 공식 "
    "volume price supply output mix inflation currency weather labor strategy progress credit guidance "
    "nothing everything something little none"
)
_TRADES = words(
    "정유 조선 방산 철강 화학 건설 금융 유통 식품 물류 패션 통신 보험 생보 손보 은행 증권 "
    "상사 전장 음반 공연 여객 "
    "화물 면세 제약 항공 해운 전자 전지 주택 토목 발전 검색 음료 주류 의류 차량 기계 철도 석화 광학 기판 제과"
)
_THE_ACCOUNT_ITSELF = words(
    "총액 총계 자체 성적 성적표 성과 추이 흐름 추세 현황 상황 덩치 체급 부담 면 측면 쪽 등 확정"
)
_COPULAS = frozenset(["is", "are", "was", "were", "stood", "stands", "totaled", "totalled", "reached", "hit"])
_POINTING_BACK = words(
    "it that this they these those there both figure figures number numbers "
    "result results ratio rate level balance value amount metric measure "
    "answer company peak high low trough has have had then now again "
    "actually line 이 그 이는 이것 그것 것 수치 숫자 값 비율 지표 잔액 실적 결과 회사 동사 답 최고치 최대치 "
    "최저치 정점 저점 고점 때 경우 당시 실제 사실 공시"
)
_OBLIQUE = words("로 으로 에 에도 을 를 에게 처럼")
_PAYING = words("paid spent returned invested cost costs 집행 지급 지출 투입 쓴")
_SUBJECTS = words("it It they They company")
_CAUSING = words(
    "pushed drove lifted left leaving sent helped dragged propelled tipped pulled swung fueled fuelled"
)
_COMPANIES_DO = words("reported reports posted had has generated recorded booked delivered saw also did")
_IRREGULAR_PASTS = words(
    "grew rose fell made brought took sold lost spent paid kept held swung shrank slid has now"
)
AVERAGES = words("평균 average averaged avg mean")
_RESTATING = words(
    "adjusted non-gaap excluding combined together average averaged "
    "averaging calendar 제외 빼면 빼고 합산 합쳐 합치 더하면 합하 환산 평균"
) | {"constant currency", "pro forma"}
# Harmless elsewhere, but not as the word before an account.
_NARROWING = words("other lost korea korean 본사 단독")


def is_unknown(token: Token) -> bool:
    if token.kind == "part":
        return not token.passing
    return token.kind == "word" and not is_verb(token) and not token.text.endswith("ly")


def stranger(tokens: list[Token], index: int) -> bool:
    """Whether this word names a company or a business that we do not know, as what the text is about."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind not in ("word", "part") or token.depth or (after.kind == "metric" and after.value.loose):
        return False
    if token.korean or after.korean:
        owns = after.kind == "period" or after.kind in METRICS
        leads = (
            token.particle in ("은", "는", "도")
            or (owns and token.particle in ("", "의", "이", "가"))
            or (after.kind in ("colon", "") and not token.particle)
        )
        return leads and bool(
            _COMPANY_LIKE.search(token.text)
            or token.text.isascii()
            or token.text in ("부문", "사업부", "자회사", "법인")
        )
    first = index
    while at(tokens, first - 1).kind in ("word", "part") and index - first < 4:
        first -= 1
    before = beside(tokens, first, -1, ("glue",))
    proper = not token.text.islower() and (first > 0 or not _ORDINARY.search(token.text))
    if not (proper or token.text.lower().rstrip("s") in ("segment", "division", "unit", "subsidiary")):
        return False
    if token.particle == "'s":
        return before.kind not in ("aside", "on", "to", "against", "from")
    if before.kind == "at":
        return first <= 2 and after.kind == "comma"
    subject = before.kind in ("", "comma", "stop", "period", "colon") or (
        before.kind == "company" and not before.particle and after.kind == "plain"
    )
    if len(token.text) == 1:
        return False
    if first == 0 and token.kind == "word" and after.kind in ("plain", "glue", "vague", *DIRECTIONS):
        return _acts(beside(tokens, index, 1))  # any word has a capital here
    return subject and after.kind in (
        "plain",
        "glue",
        "earned",
        "open",
        "up",
        "down",
        "colon",
        "period",
        "",
        "vague",
        "loss",
    )


def _acts(verb: Token) -> bool:
    word = verb.text.lower()
    return word in _COMPANIES_DO or word in _COPULAS or word in _IRREGULAR_PASTS or word.endswith("ed")


def takes_over(tokens: list[Token], index: int) -> bool:
    """Whether a stranger is still the subject in the next sentence. A capital alone says too little."""
    token, after = tokens[index], beside(tokens, index, 1)
    acts = after.text.lower() in _COMPANIES_DO or after.kind == "earned"
    return (
        token.korean
        or after.korean
        or token.particle == "'s"
        or acts
        or token.text.islower()
        or after.text.lower() in ("inc", "inc.", "corp", "corp.")
    )


def new_topic(tokens: list[Token]) -> str:
    """The opening subject of a remark, unless it is plainly no name: 르노는 달랐다, "Renault struggled"."""
    index = step(tokens, -1, 1, ("stop", "comma", "period", "glue"))
    if at(tokens, index).kind == "plain" and not tokens[index].particle and tokens[index].korean:
        index += 1  # 반대로, 참고로
    token, after = at(tokens, index), at(tokens, index + 1)
    if token.kind != "word" or token.text.lower() in _EVERYDAY:
        return ""
    if token.korean:
        sets_apart = token.particle in ("은", "는", "도") and (index > 0 or len(tokens) < 6)
        named = (
            sets_apart and sounds_foreign(token.text) and not (is_verb(token) or _ABSTRACT.search(token.text))
        )
    else:
        acts = after.text.islower() and (after.text.endswith("ed") or after.text in ("was", "is", "fell"))
        named = (
            acts and token.text[0].isupper() and not (token.text[-1] == "s" or _ORDINARY.search(token.text))
        )
    return token.text if named else ""


def unknown_words(tokens: list[Token], draft: Draft) -> tuple[str, ...]:
    found = [token for token in _after(tokens, draft.index) if not (token.baseline and token.kind == "word")]
    lead = tokens[max(draft.index - REACH, 0) : draft.index]
    if suspects := [
        token for token in lead if token.kind == "part" or (token.kind == "word" and is_unknown(token))
    ]:
        causes = (
            is_a_verb_of_size(draft.token) and draft.metric_at > draft.index
        )  # "Orders tripled its revenue"
        found = [
            *(() if causes else _before(tokens, draft.index, draft.metric_at)),
            *found,
            *_subjects(tokens, draft),
        ]
        found += (
            token
            for token in suspects
            if token.kind == "part" and token.text.lower() in _RESTATING and not token.depth
        )
    if at(tokens, draft.metric_at).kind == "vague":
        found.append(tokens[draft.metric_at])
    if "metric" not in draft.named and not draft.token.baseline:
        found += _new_subject(tokens, draft)
    if 0 <= draft.metric_at < len(tokens):
        found += (*_modifiers(tokens, draft.metric_at), *_after(tokens, draft.metric_at))
    return tuple(dict.fromkeys(token.text for token in found)) if found else ()


def is_average(tokens: list[Token], index: int, headers: tuple[str, ...]) -> bool:
    lead = takewhile(
        lambda token: token.kind not in ("number", "comma"), reversed(tokens[max(index - 6, 0) : index])
    )
    named = (*headers, *(token.text for token in (*lead, *_after(tokens, index))))
    return not AVERAGES.isdisjoint(" ".join(named).lower().replace(")", " ").split())


def spans_years(tokens: list[Token], draft: Draft) -> bool:
    """3년간 영업이익, "net income over three years": a sum or an average, and no one year's figure."""
    if draft.token.baseline or draft.metric_at < 0 or draft.named & {"period", "placed"}:
        return False
    sides = [beside(tokens, draft.metric_at, -1)]
    if not tokens[draft.metric_at].korean:
        sides += [beside(tokens, each, 1, ("at", "glue")) for each in (draft.metric_at, draft.index)]
    return any(
        side.kind == "period"
        and side.value.length > 1
        and not (side.value.year or side.text.endswith("year"))
        and not is_interval(tokens, side)
        for side in sides
    )


def unknown_move(tokens: list[Token], draft: Draft, operation: str) -> str:
    """A verb that we do not know, where only a rise or a fall can stand: 9% 깎였다, "tanked 9%"."""
    figure = draft.token
    if at(tokens, draft.index + 1).korean:
        verb = beside(tokens, draft.index, 1)
        moves = not figure.particle and is_verb(verb)
    else:
        verb = beside(tokens, draft.index, -1, ("glue", "by"))
        moves = operation == "change" and verb.text.endswith("ed")
    return f'"{verb.text}" may be a rise or a fall' if moves and verb.kind == "word" else ""


def _before(tokens: list[Token], index: int, metric_at: int) -> Iterator[Token]:
    """Nouns between the figure and its account, or the start of its clause."""
    depth = tokens[index].depth
    waiting: list[Token] = []
    first = max(index - REACH, metric_at if metric_at < index else -1, -1)
    # With its account in its own clause, an English figure has only verbs and adjectives before it.
    in_one_clause = 0 <= metric_at == first and not tokens[metric_at].korean and not tokens[index].korean
    for position in range(index - 1, first, -1):
        token = tokens[position]
        if token.depth > depth and token.kind != "part":
            continue
        if token.kind in ("comma", "stop", "number") or ends_clause(token):
            in_one_clause = False
            break
        if token.baseline and token.kind == "word":
            continue  # "vs. an impairment-hit 15%"
        if token.kind == "colon" and tokens[position + 1].kind == "company":
            break
        if token.text == "and" and tokens[position + 1].kind == "plain":
            break  # a second verb
        in_one_clause = in_one_clause and token.kind not in ("and", "colon", "open") and token.text != "with"
        if token.kind == "aside" or (token.kind == "on" and waiting and not token.text.startswith("with")):
            waiting.clear()  # "revenue rose on strong demand to $5B"
        elif (
            token.korean
            and (
                is_verb(token)
                or token.particle in _OBLIQUE
                or token.text == "덕에"
                or _is_taken_for_a_verb(token)
            )
            and token.kind in ("word", "plain", "part", *DIRECTIONS)
        ):
            if token.kind == "part" and is_verb(token):
                waiting.append(token)
            break
        elif not token.korean and (
            token.text in _SUBJECTS or (metric_at > index and token.kind == "company")
        ):
            in_one_clause = metric_at > first
            break
        elif token.text in _CAUSING and (metric_at > index or at(tokens, index + 1).kind == "loss"):
            break  # its subject is a cause, and does not own the figure
        elif token.kind == "company" and token.korean and not (token.passing or token.baseline):
            waiting += (
                each
                for each in tokens[max(position - 3, 0) : position]
                if each.particle.startswith("에서") and each.kind == "part"
            )
            break
        elif (
            token.kind == "word"
            and at(tokens, position - 1).text in ("a", "an")
            and tokens[position + 1].kind in DIRECTIONS | {"plain"}
        ):
            continue  # "a partial recovery"
        elif token.kind == "word" and token.text.islower() and tokens[position + 1].kind == "company":
            continue  # "Google parent Alphabet"
        elif token.kind == "word" and position == index - 1 and at(tokens, position - 1).text in ("a", "an"):
            continue  # "a paltry $93 million"
        elif is_unknown(token) and not (
            token.kind == "word" and token.text.endswith(("ed", "ing")) and token.text.islower()
        ):
            waiting.append(token)
    yield from (token for token in waiting if token.kind == "part" or not in_one_clause)


def _is_taken_for_a_verb(token: Token) -> bool:
    return token.kind == "plain" and may_be_a_verb(token.text + token.particle, governed=False)


def _new_subject(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """An account carries on only to a clause whose subject, if it has one, points back: "it", 이 수치."""
    for position in range(
        draft.index - 1,
        max(draft.index - 12, draft.metric_at if draft.metric_at < draft.index else -1, -1),
        -1,
    ):
        token, after = tokens[position], tokens[position + 1]
        if token.kind in ("comma", "stop", "number") or ends_clause(token):
            return
        is_subject = (
            token.particle in ("은", "는", "이", "가") if token.korean else after.text.lower() in _COPULAS
        )
        if (
            is_subject
            and token.kind in ("plain", "numbered")
            and not is_verb(token)
            and token.text.lower() not in _POINTING_BACK
        ):
            yield token


def _modifiers(tokens: list[Token], index: int) -> Iterator[Token]:
    """반도체 부문의 2024년 매출, "adjusted operating income"."""
    for position in range(index - 1, max(index - 10, -1), -1):
        token = tokens[position]
        narrows = token.text.lower() in _NARROWING or (token.text.lower() == "new" and token.kind == "plain")
        if narrows and not token.particle and position == index - 1:
            yield token
        if (
            token.kind == "open"
            and at(tokens, index + 1).kind == "close"
            and tokens[position - 1].kind == "word"
        ):
            return  # the bracket says what the words before it are
        if token.kind == "colon":  # a label counts if it names a part, or says nothing that we know
            label = [each for each in tokens[max(position - 4, 0) : position] if each.kind not in _FRAME]
            is_a_sentence = (
                position > 5 and not tokens[position - 1].korean and tokens[position - 1].kind != "part"
            )
            if not is_a_sentence:
                yield from (each for each in label if each.kind == "part" or all(map(is_unknown, label)))
            return
        if token.kind == "part" and (
            token.particle in ("", "의", "'s", "에서", "에서의", "향") or is_verb(token)
        ):
            yield token
        elif token.particle not in ("", "의", "'s", "향") and token.kind not in ("period", *SCOPES, "glue"):
            if (
                token.kind == "plain"
                and is_verb(token)
                and at(tokens, position - 1).particle in ("에서", "로부터")
            ):
                yield from filter(is_unknown, tokens[position - 1 : position])  # 미국에서 올린 매출
            return
        elif (
            is_unknown(token)
            or (token.kind == "vague" and not is_verb(token) and token.text not in _PAYING)
            or (token.kind == "company" and token.passing and token.particle == "향")
        ):
            yield token
        elif (
            token.kind == "metric"
            and position == index - 1
            and tokens[index].kind == "metric"
            and token.value.accounts != tokens[index].value.accounts
            and not token.baseline
        ):
            yield token  # "inventory sales" is not revenue
            return
        elif token.text.endswith("사") and token.kind == "code":
            return  # 손보 3사
        elif (
            token.kind not in _FRAME
            and token.kind not in ("open", "close")
            and not (token.kind == "plain" and token.text in ("사업", "business", "net"))
        ):
            return


def _after(tokens: list[Token], index: int) -> Iterator[Token]:
    """ "Revenue from services", "$5B in iPhone sales", 매출 비중, 매출(국내)."""
    head = tokens[index]
    if head.particle not in ("", "의"):
        return
    linked = False
    for position, token in enumerate(tokens[index + 1 : index + 10], index + 1):
        if token.kind == "open" and _opens_an_explanation(tokens, position):
            return
        if token.kind in ("of", "at", "from", "open"):
            linked = True
        elif (
            token.kind == "vague" and not is_verb(token) and (linked or head.kind != "number" or token.korean)
        ):
            if token.text.lower() not in _PAYING:
                yield token
        elif (linked and head.kind != "number" and token.text == "Korea") or (
            head.kind == "metric" and token is tokens[index + 1] and _heads_a_compound(token)
        ):
            yield token
        elif is_unknown(token):
            acts = (
                token.kind == "word"
                and not linked
                and token.text.islower()
                and token.text.endswith(("ed", "ing"))
            )
            if acts:
                return
            yield token
        elif (
            token.kind == "company"
            and linked
            and head.kind != "number"
            and beside(tokens, position, -1).kind == "from"
        ):
            yield token
        elif (
            (token.kind == "colon" or token.kind not in _FRAME)
            and not (token.kind in METRICS and head.kind == "number")
            and token.text not in ("중", "가운데")
        ):
            return
        if token.particle not in ("", "의", "'s"):
            return


def _opens_an_explanation(tokens: list[Token], index: int) -> bool:
    """53조 원(물건을 팔아 들어온 돈)."""
    inside = takewhile(lambda token: token.kind != "close", tokens[index + 1 : index + 12])
    return any(token.korean and (_is_taken_for_a_verb(token) or token.text == "돈") for token in inside)


def _heads_a_compound(token: Token) -> bool:
    """영업이익 한계는 is about a limit, however harmless the word is elsewhere."""
    return (
        token.kind == "plain"
        and token.particle in TOPICS
        and not is_verb(token)
        and token.text not in _POINTING_BACK
        and token.text not in _THE_ACCOUNT_ITSELF
    )


def _subjects(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """A subject that we do not know, with no company named after it: 파운드리는, "For the cloud unit,"."""
    verb = False
    for position in range(draft.index - 1, max(draft.index - REACH, -1), -1):
        token = tokens[position]
        if (token.kind == "company" and not token.passing and not token.baseline) or ends_clause(token):
            return
        if token.kind in DIRECTIONS and token.particle.endswith("서"):  # 연료값은 내려서
            return
        verb = verb or is_verb(token) or token.particle in ("로", "으로", "에")
        verb = verb or _is_taken_for_a_verb(token)
        if token.particle in TOPICS and is_unknown(token) and token.depth <= draft.token.depth:
            before_its_account = position < draft.metric_at and _is_an_ordinary_noun(token)
            if (token.particle in ("은", "는", "도") or not verb) and not before_its_account:
                yield token
        elif (
            token.kind == "part" and token.particle in ("에서", "에서는", "에서만", "만", "만의") and not verb
        ):
            yield token


def _is_an_ordinary_noun(token: Token) -> bool:
    """자금 and 재원 are neither a name nor a line of business."""
    text = token.text
    return (
        token.kind == "word"
        and len(text) == 2
        and not (sounds_foreign(text) or text in _TRADES or text.isascii())
    )
