"""Words that change what a figure means. We cannot know every noun, so we look at where a word stands:
one that modifies the account, follows the figure or is the clause's subject must be a word we know.
"""

import re
from collections.abc import Iterator

from dartlab.checker.reading.figures import is_round
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.roles import (
    METRICS,
    SCOPES,
    SIGNS,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    ends_clause,
    is_verb,
    particle_of,
    step,
)
from dartlab.checker.reading.tokens import Token

_REACH = 40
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
_COPULAS = frozenset(["is", "are", "was", "were", "stood", "stands", "totaled", "totalled", "reached", "hit"])
_POINTING_BACK = frozenset(
    [
        "it",
        "that",
        "this",
        "they",
        "these",
        "those",
        "there",
        "both",
        "figure",
        "figures",
        "number",
        "numbers",
        "result",
        "results",
        "ratio",
        "rate",
        "level",
        "balance",
        "value",
        "amount",
        "metric",
        "measure",
        "answer",
        "company",
        "peak",
        "high",
        "low",
        "trough",
        "has",
        "have",
        "had",
        "then",
        "now",
        "again",
        "actually",
        "line",
        "이",
        "그",
        "이는",
        "이것",
        "그것",
        "것",
        "수치",
        "숫자",
        "값",
        "비율",
        "지표",
        "잔액",
        "실적",
        "결과",
        "회사",
        "동사",
        "답",
        "최고치",
        "최대치",
        "최저치",
        "정점",
        "저점",
        "고점",
        "때",
        "경우",
        "당시",
        "실제",
        "사실",
        "공시",
    ]
)
_COMPANIES_DO = frozenset(
    [
        "reported",
        "reports",
        "posted",
        "had",
        "has",
        "generated",
        "recorded",
        "booked",
        "delivered",
        "saw",
        "also",
        "did",
    ]
)
_HEARSAY = (
    "라는",
    "이라는",
    "라고",
    "이라고",
    "다는",
    "이란",
    "인지",
    "일까요",
    "인가요",
    "입니까",
    "였다면",
    "이었다면",
)


def is_unknown(token: Token) -> bool:
    if token.kind == "part":
        return not token.passing
    return token.kind == "word" and not is_verb(token) and not token.text.endswith("ly")


def stranger(tokens: list[Token], index: int) -> bool:
    """Whether this word names a company or a business that we do not know, as what the text is about."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.kind not in ("word", "part") or token.depth:
        return False
    if token.korean or after.korean:
        named = (
            _COMPANY_LIKE.search(token.text)
            or token.text.isascii()
            or token.text in ("부문", "사업부", "자회사", "법인")
        )
        leads = after.kind in ("period", "colon", "", *METRICS) and not token.particle
        return bool(named) and (
            token.particle in ("은", "는", "도")
            or leads
            or (token.particle in ("의", "이", "가") and after.kind in ("period", *METRICS))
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
    subject = before.kind in ("", "comma", "stop", "period", "colon")
    return subject and after.kind in (
        "plain",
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


def unknown_words(tokens: list[Token], draft: Draft) -> tuple[str, ...]:
    found = [
        *_before(tokens, draft.index, draft.metric_at),
        *_after(tokens, draft.index),
        *_subjects(tokens, draft),
    ]
    lead = tokens[max(draft.index - _REACH, 0) : draft.index]
    found += (
        token
        for token in lead
        if token.kind == "part" and token.text.lower() in _RESTATING and not token.depth
    )
    if "metric" not in draft.named:
        found += _new_subject(tokens, draft)
    if 0 <= draft.metric_at < len(tokens):
        found += (*_modifiers(tokens, draft.metric_at), *_after(tokens, draft.metric_at))
    return tuple(dict.fromkeys(token.text for token in found))


def _before(tokens: list[Token], index: int, metric_at: int) -> Iterator[Token]:
    """Nouns between the figure and its account, or the start of its clause."""
    depth = tokens[index].depth
    waiting: list[Token] = []
    for position in range(index - 1, max(index - _REACH, metric_at if metric_at < index else -1, -1), -1):
        token = tokens[position]
        if token.depth > depth and token.kind != "part":
            continue
        if token.kind in ("comma", "stop", "number") or ends_clause(token):
            break
        if token.kind == "aside" or (token.kind == "on" and waiting and not token.text.startswith("with")):
            waiting.clear()  # "revenue rose on strong demand to $5B"
        elif (
            token.korean
            and (is_verb(token) or token.particle in ("로", "으로", "에", "에도", "을", "를"))
            and token.kind in ("word", "plain", "part", "up", "down", "better", "worse")
        ):
            if token.kind == "part" and is_verb(token):
                waiting.append(token)
            break
        elif token.kind == "word" and position == index - 1 and at(tokens, position - 1).text in ("a", "an"):
            continue  # "a paltry $93 million"
        elif is_unknown(token) and not (
            token.kind == "word" and token.text.endswith("ed") and token.text.islower()
        ):
            waiting.append(token)
    yield from waiting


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
        if token.kind == "colon":  # a label counts if it names a part, or says nothing that we know
            label = [each for each in tokens[max(position - 4, 0) : position] if each.kind not in _FRAME]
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
            or token.kind == "vague"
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
    for token in tokens[index + 1 : index + 10]:
        if token.kind in ("of", "at", "from", "open"):
            linked = True
        elif (
            token.kind == "vague" and not is_verb(token) and (linked or head.kind != "number" or token.korean)
        ):
            if token.text.lower() not in ("paid", "spent", "returned", "invested"):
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
            and beside(tokens, tokens.index(token, index), -1).kind == "from"
        ):
            yield token
        elif (
            token.kind not in _FRAME - {"colon"}
            and not (token.kind in METRICS and head.kind == "number")
            and token.text not in ("중", "가운데")
        ):
            return
        if token.particle not in ("", "의", "'s"):
            return


def _subjects(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """A subject that we do not know, with no company named after it: 파운드리는, "For the cloud unit,"."""
    crossed = verb = False
    for position in range(draft.index - 1, max(draft.index - _REACH, -1), -1):
        token = tokens[position]
        if token.kind == "company" and not token.passing and not token.baseline:
            return
        crossed, verb = (
            crossed or ends_clause(token),
            verb or is_verb(token) or token.particle in ("로", "으로", "에"),
        )
        if (
            token.korean
            and token.particle in TOPICS
            and is_unknown(token)
            and token.depth <= draft.token.depth
        ):
            if not crossed and (token.particle in ("은", "는", "도") or not verb):
                yield token
        elif (
            token.kind == "part"
            and not crossed
            and token.particle in ("에서", "에서는", "에서만", "만", "만의")
            and not verb
        ):
            yield token


_RESTATING = frozenset(
    [
        "adjusted",
        "non-gaap",
        "excluding",
        "pro forma",
        "combined",
        "together",
        "average",
        "averaged",
        "averaging",
        "constant currency",
        "calendar",
        "제외",
        "빼면",
        "빼고",
        "합산",
        "합쳐",
        "합치",
        "더하면",
        "합하",
        "환산",
        "평균",
    ]
)


def _governing(tokens: list[Token], draft: Draft, kind: str) -> bool:
    """Whether a word of this kind rules the figure: from before it in English, from after it in Korean."""
    index, depth = draft.index, draft.token.depth
    for token in reversed(tokens[max(index - _REACH, 0) : index]):
        if token.kind == kind and token.depth <= depth + (kind == "forecast"):
            if token.korean and (
                kind == "negation"
                or (is_verb(token) and not (token.text + token.particle).endswith(("된", "는", "한")))
            ):
                break
            return True
        if ends_clause(token) or (
            kind == "negation" and token.kind in ("comma", "and", "colon") and token.depth <= depth
        ):
            break
    if ends_clause(draft.token) and kind != "assume":
        return False
    korean = False
    for position, token in enumerate(tokens[index + 1 : index + _REACH], index + 1):
        korean = korean or token.korean
        if token.kind == kind and (
            token.korean or kind != "negation" or at(tokens, position - 1).kind == "plain"
        ):
            return True
        new_subject = (
            token.particle in TOPICS
            and token.kind in ("word", "plain", "part", "up", "down", "better", "worse")
            and not is_verb(token)
        )
        pause = token.kind == "comma" and (
            (not korean and not draft.token.korean)
            or at(tokens, position - 1).particle.endswith("로")
            or beside(tokens, position, -1).particle.endswith("로")
        )
        parts = kind == "negation" and token.kind in ("higher", "lower", "word", "number", "comma", "metric")
        if (
            (new_subject and token.text not in ("것", "사실"))
            or pause
            or parts
            or ends_clause(token)
            or (not korean and token.kind in ("and", "aside", "against", "to", "on"))
        ):
            break
    return False


def is_forecast(tokens: list[Token], draft: Draft) -> bool:
    return _governing(tokens, draft, "forecast")


def is_denied(tokens: list[Token], draft: Draft) -> bool:
    hearsay = particle_of(tokens, draft.index) in _HEARSAY and beside(tokens, draft.index, 1).kind != "assume"
    return (
        hearsay and any(token.kind == "negation" for token in tokens[draft.index : draft.index + _REACH])
    ) or _governing(tokens, draft, "negation")


def is_assumed(tokens: list[Token], draft: Draft) -> bool:
    index = draft.index
    move = beside(tokens, index, 1)
    if move.kind in ("up", "down") and move.particle.endswith("면"):  # 금리가 1%p 오르면
        return True
    for token in reversed(tokens[max(index - _REACH, 0) : index]):
        if token.kind == "assume" and not (
            token.korean and is_verb(token) and token.text not in ("예를 들어",)
        ):
            return True
        # What follows from an assumption is not assumed: "assuming 9%, the value is 80,000".
        if ends_clause(token) or (
            token.kind == "comma" and not any(other.kind == "and" for other in tokens[index - 4 : index + 6])
        ):
            break
    for token in tokens[index + 1 : index + _REACH]:
        if token.kind == "assume" and (
            token.korean or beside(tokens, index, 1, SKIPPABLE | METRICS | {"plain", "change"}) is token
        ):
            return True
        if is_verb(token) or (ends_clause(draft.token) and not draft.token.particle.endswith("라고")):
            break
    return draft.token.particle.endswith("라면")


def is_rule_of_thumb(tokens: list[Token], draft: Draft, follows_a_figure: bool) -> bool:
    """A round ratio, said of no company or period, in a clause that speaks in general."""
    quantity, index = draft.token.value, draft.index
    if quantity.kind not in ("percent", "times", "bare") or quantity.scale > 1 or not is_round(quantity):
        return False
    start = next(
        (
            at
            for at in range(index - 1, max(index - _REACH, -1), -1)
            if ends_clause(tokens[at]) or (tokens[at].kind == "number" and not is_round(tokens[at].value))
        ),
        max(index - _REACH, -1),
    )
    end = next(
        (
            at
            for at in range(index + 1, min(index + _REACH, len(tokens)))
            if tokens[at].kind in ("stop", "company", "number")
            or (tokens[at].kind == "comma" and not draft.token.korean)
        ),
        min(index + _REACH, len(tokens)),
    )
    clause = tokens[start + 1 : end]
    if any(
        token.kind in ("company", "period") or token.text.lower() in ("its", "their", "동사")
        for token in clause
    ):
        return False
    kinds = {token.kind for token in clause}
    conditional = (
        any((token.text + token.particle).endswith("면") for token in tokens[index : index + 4])
        or "assume" in kinds
    )
    named_limit = at(tokens, step(tokens, index, -1, ())).text == "기준" or at(
        tokens, step(tokens, index, -1, ("open",))
    ).text in ("기준", "limit")
    if quantity.bound and follows_a_figure and not conditional and "metric" not in draft.named:
        return False  # "243%, well above the usual 100%" says something of the company
    return "threshold" in kinds or named_limit or (bool(quantity.bound) and ("rule" in kinds or conditional))
