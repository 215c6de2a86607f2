"""A company or a line of business that is not in the directory, where it becomes what the text is about."""

import re
from functools import lru_cache

from dartlab.checker.reading.korean import sounds_foreign
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    METRICS,
    at,
    beside,
    has,
    is_verb,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

_COMPANY_LIKE = re.compile(
    r".(?:전자|전기|화학|바이오|제약|산업|중공업|건설|증권|은행|보험|생명|화재|금융|지주|홀딩스|테크|에너지"
    r"|통신|자동차|제철|철강|해운|항공"
    r"|물산|상사|식품|제과|유통|소프트|시스템즈?|솔루션|반도체|디스플레이|그룹|부문|사업부|법인|모터스|뱅크"
    r"|페이|엔터|모빌리티)$"
)
_ORDINARY = re.compile(r"(?:ly|ing|ed|[ts]ions?|ments?|ness|ity|[ae]nce|ive|ous|ful|able|ship|ism|wise)$")
_ABSTRACT = re.compile(r"[율률량액값]$|..[성세력비가금점화도폭감권책]$")
# Common subjects of a remark between two figures.
_EVERYDAY = words(
    "믹스 에너지 이슈 포인트 리스크 데이터 브랜드 마케팅 트렌드 사이클 스프레드 밸류 "
    "volume price supply output mix inflation currency weather labor strategy credit guidance"
)
TRADES = words(
    "정유 조선 방산 철강 화학 건설 금융 유통 식품 물류 패션 통신 보험 생보 손보 은행 증권 "
    "상사 전장 음반 공연 여객 화물 면세 제약 항공 해운 전자 전지 주택 토목 발전 검색 음료 "
    "주류 의류 차량 기계 철도 석화 광학 기판 제과"
)
_COMPANIES_DO = words("reported reports posted had has generated recorded booked delivered saw also did")
_OTHER_DEEDS = words(
    "is was stood hit grew rose fell made brought took sold lost spent paid kept held swung shrank slid now"
)
_AFTER_A_SUBJECT = words("plain glue earned open up down colon period vague loss") | {""}
_UNITS = words("부문 사업부 자회사 법인")
_LINES = words("사업 부문 사업부 사업부문 business segment division unit arm")
_REASONS = words("때문 결과 영향 탓 덕분")
_RELATED = words("자회사 계열사 경쟁사")
_SEGMENT_WORDS = _LINES | _RELATED
_OWNED = METRICS | {"period", "loss", "number"}


def strangers(tokens: list[Token], texts: set[str]) -> list[int]:
    may_name_a_segment = not _SEGMENT_WORDS.isdisjoint(texts)
    return [
        index
        for index, token in enumerate(tokens)
        if token.kind == "described"
        or (
            token.kind in {"word", "part"}
            and (
                (_may_be_a_name(token.text) and is_a_stranger(tokens, index))
                or (may_name_a_segment and _is_a_segment(tokens, index))
            )
        )
    ]


def _is_a_segment(tokens: list[Token], index: int) -> bool:
    """As the subject: 반도체 사업은, 자회사 하만도, "its data center business boomed"."""
    token, head = tokens[index], at(tokens, index + 1)
    if token.depth:
        return False
    if at(tokens, index - 1).text in _RELATED and not tokens[index - 1].particle:
        return token.kind == "word" and token.particle in {"은", "는", "도", "이", "가"}
    if head.text not in _LINES or token.particle:
        return False
    after = at(tokens, index + 2)
    if head.korean:
        is_a_topic = head.particle in {"은", "는"} or after.text.startswith(
            ("경우", "살펴", "보면", "보겠", "보자")
        )
        return is_a_topic and may_be_a_business(token)
    owner = beside(tokens, index, -1, ("word", "part"))
    opens = step(tokens, index, -1, ("word", "part", "glue", "company", "stop")) < 0
    return opens and (owner.particle == "'s" or owner.text in {"Its", "The"}) and after.text.islower()


@lru_cache(maxsize=8192)
def _may_be_a_name(word: str) -> bool:
    return not "가" <= word[-1] <= "힣" or bool(_COMPANY_LIKE.search(word)) or word in _UNITS


def is_a_stranger(tokens: list[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind not in {"word", "part"} or token.depth or (after.kind == "metric" and after.value.loose):
        return False
    if token.korean or after.korean:
        owns = after.kind == "period" or after.kind in METRICS
        leads = (
            token.particle in {"은", "는", "도"}
            or (owns and token.particle in {"", "의", "이", "가"})
            or (after.kind in {"colon", ""} and not token.particle)
        )
        return leads and bool(
            _COMPANY_LIKE.search(token.text) or token.text.isascii() or token.text in _UNITS
        )
    first = index
    while at(tokens, first - 1).kind in {"word", "part"} and index - first < 4:
        first -= 1
    before = beside(tokens, first, -1, ("glue",))
    proper = (
        len(token.text) > 1 and not token.text.islower() and (first > 0 or not _ORDINARY.search(token.text))
    )
    if not (proper or token.text.lower().rstrip("s") in {"segment", "division", "unit", "subsidiary"}):
        return False
    if token.particle == "'s":
        owned = tokens[index + 1 : index + 3]
        owns = any(each.kind in _OWNED or each.text in {"results", "figures", "numbers"} for each in owned)
        return owns and before.kind not in {"aside", "on", "to", "against", "from"}
    if before.kind == "at":
        return first <= 2 and after.kind == "comma"
    if first == 0 and token.kind == "word" and after.kind in ("plain", "glue", "vague", *DIRECTIONS):
        verb = beside(tokens, index, 1).text.lower()  # any word has a capital here
        return verb in _COMPANIES_DO or verb in _OTHER_DEEDS or verb.endswith("ed")
    subject = before.kind in {"", "comma", "stop", "period", "colon"} or (
        before.kind == "company" and not before.particle and after.kind == "plain"
    )
    return subject and after.kind in _AFTER_A_SUBJECT


def takes_over(tokens: list[Token], index: int) -> bool:
    """Whether a stranger is still the subject in the next sentence. A capital alone says too little."""
    token, after = tokens[index], beside(tokens, index, 1)
    if token.kind == "described":
        return True
    explains = has(tokens[:index], "number") or tokens[-1].text in _REASONS
    if (token.particle == "의" and explains) or (token.text in _UNITS and after.kind == "profit"):
        return False  # it only explains a figure
    if (
        not token.particle
        and after.kind == "metric"
        and not after.particle
        and has(tokens[:index], "company")
    ):
        return False  # 할부금융 자산 증가가
    acts = after.text in _LINES or after.text.lower() in _COMPANIES_DO or after.kind == "earned"
    return (
        token.korean
        or after.korean
        or token.particle == "'s"
        or acts
        or token.text.islower()
        or after.text.lower() in {"inc", "inc.", "corp", "corp."}
    )


def new_topic(tokens: list[Token]) -> str:
    """The opening subject of a remark, unless it is plainly no name: 르노는 달랐다, "Renault struggled"."""
    if len(tokens) < 3 and all(token.kind == "part" for token in tokens):
        return tokens[0].text  # a title, with no mark of one
    index = step(tokens, -1, 1, ("stop", "comma", "period", "glue"))
    token = at(tokens, index)
    if token.kind == "plain" and not token.particle and token.korean:
        index += 1  # 반대로, 참고로
        token = at(tokens, index)
    if token.kind != "word" or token.text.lower() in _EVERYDAY:
        return ""
    if token.korean:
        sets_apart = token.particle in {"은", "는", "도"} and (index > 0 or len(tokens) < 6)
        named = (
            sets_apart and sounds_foreign(token.text) and not (is_verb(token) or _ABSTRACT.search(token.text))
        )
    else:
        verb = at(tokens, index + 1).text
        acts = verb.islower() and (verb.endswith("ed") or verb in {"was", "is", "fell"})
        named = (
            acts and token.text[0].isupper() and not (token.text[-1] == "s" or _ORDINARY.search(token.text))
        )
    return token.text if named else ""


def may_be_a_business(token: Token) -> bool:
    """배터리 and 정유 may; 자금 and 분위기 are neither a name nor a line of business."""
    text = token.text
    if token.kind == "part" or text.isascii() or text in TRADES or _COMPANY_LIKE.search(text):
        return True
    return text not in _EVERYDAY and (sounds_foreign(text) or (len(text) > 3 and not _ABSTRACT.search(text)))
