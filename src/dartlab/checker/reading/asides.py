"""Companies, periods and accounts that a sentence mentions in passing, and is not about."""

from itertools import pairwise, takewhile

from dartlab.checker.reading.neighbours import (
    BOUNDS,
    DIRECTIONS,
    METRICS,
    NOTHING,
    SIGNS,
    TOPICS,
    at,
    beside,
    has,
    has_any,
    is_verb,
    says_any,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

_COMPARING = BOUNDS | DIRECTIONS | {"than"}
_DEALS = ("편입", "인수", "합병", "매각", "분할", "포함", "지분", "상장", "합쳐", "합친", "합한", "더한")
_ENGLISH_DEALS = words(
    "merger merged deal partnership alliance tie-up acquisition purchase takeover sale stake consolidation "
    "spin-off acquired acquiring absorbed absorbing bought buying owns include includes "
    "consolidates addition inclusion integration"
)
_REASONS = words("효과 영향 여파 탓 덕 덕분 덕에 때문")
_CAUSES = _REASONS | words("부담 부진 둔화 기저 축적")
_VERBS = DIRECTIONS | {"plain", "word"}
_REACHING = ("달하는", "이르는", "넘는", "가까운", "육박하는", "달한", "달했던")
_BECAUSE = ("며", "면서", "어", "아", "서", "져", "돼", "해", "쳐", "자")
_DEAL_NOUNS = words("deal deals acquisition acquisitions merger takeover purchase stake transaction")
_RELATIONS = words("supplier customer partner rival competitor")
_STATING = METRICS | {"number", "period", "loss", "earned"}
_DESCRIBING = words("a an the which whose one part its")
_TELLING_WHEN = words("after following before")
_RELATIVES = words("계열사 자회사 모회사 지주사 지주회사 협력사 고객사 경쟁사 공급사")
_BEING = ("이", "입", "다", "예", "로", "였")
_SUPERLATIVES = words("largest biggest main")
_COMPARATIVES = words("strong stronger weak weaker soft softer heavy heavier record solid robust")


def is_passing(tokens: list[Token], index: int) -> bool:
    kind = tokens[index].kind
    return (_company if kind == "company" else _period if kind == "period" else _account)(tokens, index)


def introduce_period(tokens: list[Token]) -> None:
    """A text's first period is its subject, even in "I upgraded it after Q3 2025"."""
    named = [index for index, token in enumerate(tokens) if token.kind == "period"]
    if (
        len(named) == 1
        and not tokens[named[0]].value.day
        and (
            beside(tokens, named[0], -1).text in {"after", "following"}
            or beside(tokens, named[0], -1, ("glue", "plain")).text in {"despite", "like", "amid"}
        )
    ):
        tokens[named[0]].passing = False
    if len(named) == 1 and at(tokens, named[0] - 1).text == "over" and not has(tokens, "number"):
        tokens[named[0]].baseline = False  # "Liquidity improved over 2025"


def introduce_company(tokens: list[Token]) -> None:
    """A text's first company is its subject, even as an object: 불황이 현대제철을 덮쳤다."""
    named = [index for index, token in enumerate(tokens) if token.kind == "company"]
    if len(named) == 1:
        token = tokens[named[0]]
        token.baseline = token.baseline and has(tokens, "number") and not has(tokens[named[0] :][:3], "colon")
        if (
            token.particle in {"을", "를", "에게"}
            or (token.particle == "처럼" and not has(tokens, "number"))
            or beside(tokens, named[0], -1).kind in {"to", "plain"}
            or beside(tokens, named[0], -1).text in {"like", "Before", "After"}
        ):
            token.passing = at(tokens, named[0] + 1).text.startswith(_DEALS)


def _company(tokens: list[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    deal = at(tokens, index + 2) if after.text == "등" else after
    if token.particle not in {"은", "는", "도"} and deal.text.startswith(_DEALS):
        return True
    if token.particle == "에" and after.kind not in _COMPARING:  # a customer, if there is a seller
        return has(tokens[max(index - 12, 0) : index], "company")
    if token.particle in {"향", "에게", "처럼", "로부터", "을", "를"} and after.kind not in _COMPARING:
        return after.kind != "plain"
    if after.kind == "passing" or (after.text == "등" and deal.kind in {"part", "consolidated"}):
        return True
    if index and _is_set_aside(tokens, index):
        return True
    if token.particle == "'s":
        return False
    if _is_a_reader(tokens, index) or _is_a_relative(tokens, index):
        return True
    last = index + 1 + 2 * (after.text == "and")
    if at(tokens, last).text in _RELATIONS and beside(tokens, last, 1).kind not in {"number", "company"}:
        return True  # "the Nvidia supplier"
    if says_any(takewhile(_is_in_a_name, tokens[index + 1 : index + 5]), _DEAL_NOUNS):
        return True  # "the Inphi and Cavium deals"
    return index > 0 and _is_an_object(tokens, index)


def _is_set_aside(tokens: list[Token], index: int) -> bool:
    link, before = tokens[index - 1], at(tokens, index - 2)
    follows_one = link.text == "and" and before.kind == "company" and before.passing
    return (
        (follows_one and beside(tokens, index - 2, -1).kind == "to")
        or (link.text == "not" and before.kind == "comma")
        or _describes_another(tokens, index)
    )


def _is_an_object(tokens: list[Token], index: int) -> bool:
    if tokens[index - 1].text == "the" and at(tokens, index + 1).kind == "of":
        return True  # "the TSMC of biotech"
    dealt_with = beside(tokens, index, -1, ("glue", "on", "of", "at")).text.lower() in _ENGLISH_DEALS
    return dealt_with or beside(tokens, index, -1, ("glue",)).kind in {"aside", "to"}


def _is_a_reader(tokens: list[Token], index: int) -> bool:
    """ "Dana, a quick one on Alphabet": some first names are companies too."""
    if index or at(tokens, 1).kind != "comma" or not tokens[0].text.istitle():
        return False
    rest = takewhile(lambda each: each.kind not in _STATING | {"and", "comma"}, tokens[2:12])
    return any(link.text in {"on", "about", "re"} and each.kind == "company" for link, each in pairwise(rest))


def _describes_another(tokens: list[Token], index: int) -> bool:
    """ "Kia, an affiliate of Hyundai, posted" and "SK hynix gained from Nvidia's boom, and"."""
    if tokens[index].particle not in {"", "'s"} or not has(tokens[:index][-16:], "company"):
        return False
    lead = list(takewhile(lambda each: each.kind != "comma", reversed(tokens[:index][-10:])))
    rest = list(takewhile(lambda each: each.kind not in {"comma", "stop"}, tokens[index + 1 : index + 10]))
    if has_any(rest, _STATING) or at(tokens, index + len(rest) + 1).kind != "comma":
        return False
    if tokens[index].particle == "'s":
        return bool(rest) and beside(tokens, index, -1).kind in {"at", "on", "from", "by", "to"}
    is_set_off = at(tokens, index - len(lead) - 2).kind == "company" and not has(lead, "number")
    return is_set_off and bool(lead) and lead[-1].text in _DESCRIBING


def _is_a_relative(tokens: list[Token], index: int) -> bool:
    """현대모비스는 현대차그룹의 부품 계열사다."""
    following = tokens[index + 1 : index + 6]
    if not says_any(following, _RELATIVES):
        return False
    rest = takewhile(lambda each: each.kind not in {"number", *METRICS}, following)
    return (
        tokens[index].particle in {"", "의"}
        and any(each.text in _RELATIVES and each.particle.startswith(_BEING) for each in rest)
        and any(each.kind == "company" and each.particle in TOPICS for each in tokens[:index][-8:])
    )


def _is_in_a_name(token: Token) -> bool:
    return token.kind in {"and", "company", "word"}


def _account(tokens: list[Token], index: int) -> bool:
    """A cause: 판관비 증가로, "on higher revenue"."""
    token, after = tokens[index], at(tokens, index + 1)
    if not (token.korean or after.korean):
        before = at(tokens, index - 1)
        if before.text in _SUPERLATIVES and has(tokens[max(index - 6, 0) : index], "metric"):
            return True  # "R&D is its largest operating expense"
        if (
            (beside(tokens, index, -1).kind == "aside" or _says_which_balance(tokens, index))
            and after.kind == "comma"
            and at(tokens, index + 2).text != "which"
        ):
            return True  # "After taxes, profit was"
        lead = takewhile(
            lambda each: each.kind not in {"number", "comma", "stop"},
            reversed(tokens[max(index - 8, 0) : index]),
        )
        if beside(tokens, index, -1).text == "with" and after.kind == "comma" and has(lead, "metric"):
            return True  # "Receivables kept pace with sales, ending at"
        if after.kind in DIRECTIONS and at(tokens, index + 2).kind == "comma":
            opener = beside(tokens, index, -1, ("word", "plain", "glue"))
            if opener.text == "as" and has(tokens[:index][-16:], "metric"):
                return True  # "Profit fell as margins weakened, from"
        described = before.kind in DIRECTIONS or before.text in _COMPARATIVES
        has_figure = (
            beside(tokens, index, 1, ("glue", "of", "open", "at", "by", "to", "plain")).kind == "number"
        )
        return described and not has_figure and beside(tokens, index - 1, -1).kind in {"on", "aside"}
    if _is_led_up_to(tokens, index):
        return False
    if token.kind == "loss" and (
        after.text == "기간" or (after.text == "낸" and at(tokens, index + 2).kind == "period")
    ):
        return at(tokens, index - 1).kind != "number"  # 적자를 낸 2023년 only says when
    if token.particle not in TOPICS and _is_within_a_cause(tokens, index):
        return True
    if after.text == "기준" and not token.particle:  # ROE는 기말 자본 기준 36%
        return any(
            "metric" in (tokens[each].kind, beside(tokens, each, -1, ("close",)).kind)
            and tokens[each].particle in TOPICS
            for each in range(max(index - 3, 0), index)
        )
    if token.particle in {"로", "으로"} and after.text.startswith(("나눈", "나누", "나눠")):
        return True  # 주식 수로 나눈
    if token.particle in {"이", "가"}:
        return _is_an_inner_subject(tokens, index)
    if (token.particle == "의" and after.text in _CAUSES) or after.text.startswith(("힘입", "덕에")):
        return True
    if token.kind == "profit" and after.text == "누적" and after.particle in {"으로", "과"}:
        return True
    if token.kind == "vague" and after.kind == "vague":
        return _account(tokens, index + 1)  # 세금 비용의 영향으로
    if token.particle or not (after.kind in DIRECTIONS or after.kind == "word" or after.text in _CAUSES):
        return False
    return after.particle in {"로", "으로", "에", "에도"} or at(tokens, index + 2).text in _CAUSES


def _says_which_balance(tokens: list[Token], index: int) -> bool:
    """ "Using year-end equity,"."""
    return index == 2 and tokens[0].text == "Using" and tokens[1].text in {"year-end", "closing", "average"}


def _is_led_up_to(tokens: list[Token], index: int) -> bool:
    """16조 원에 달하는 설비투자 부담."""
    position = step(tokens, index, -1, ("glue", "consolidated", "separate"))
    link = at(tokens, position)
    if link.kind == "number":
        return "의" in (link.particle, tokens[index - 1].particle) and link.value.is_amount
    if not (link.text + link.particle).endswith(_REACHING):
        return False
    figure = beside(tokens, position, -1)
    return figure.kind == "number" and figure.value.is_amount


def _is_within_a_cause(tokens: list[Token], index: int) -> bool:
    """EPS는 자사주 매입으로 주식 수가 줄어든 덕분에 20달러가 됐다."""
    following = tokens[index + 1 : index + 7]
    if not says_any(following, _REASONS):
        return False
    lead, rest = (
        takewhile(lambda each: each.kind != "number", side)
        for side in (reversed(tokens[:index][-4:]), following)
    )
    has_a_topic = any(each.kind in METRICS and each.particle in {"은", "는"} for each in lead)
    return has_a_topic and says_any(rest, _REASONS)


def _is_an_inner_subject(tokens: list[Token], index: int) -> bool:
    """순이익은 이자비용이 늘면서 3조 원에 그쳤다."""
    verb = beside(tokens, index, 1)
    if verb.kind not in _VERBS or not (verb.text + verb.particle).endswith(_BECAUSE):
        return False
    for token in reversed(tokens[max(index - 6, 0) : index]):
        if token.kind in METRICS and token.particle in {"은", "는", "도"}:
            return True
        if token.kind == "number" or is_verb(token):
            break
    return False


def _period(tokens: list[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    before_index = step(tokens, index, -1, ("glue", "plain", "word"))
    before = at(tokens, before_index)
    if (
        token.value.since
        and token.value.month
        and before.kind == "open"
        and at(tokens, index - 2).kind == "period"
    ):
        return True  # 2024 회계연도(2023년 10월~2024년 9월)
    if (
        token.value.length
        and before.text == "in"
        and any(each.text.endswith(("first", "est")) for each in tokens[max(index - 6, 0) : index])
    ):
        return True  # "for the first time in four years"
    if token.value.part == "year" and after.text in {"가장", "최대", "최고"} and not token.value.year:
        return True  # 4분기는 그해 가장 좋았다
    if token.text == "연말" and token.particle == "에" and not has(tokens, "number"):
        return True  # late in the year
    if (
        token.particle == "에"
        and after.kind in SIGNS
        and after.particle.endswith("던")
        and at(tokens, index + 2).kind == "metric"
    ):
        return (
            not has(tokens[:index][-2:], "number") and at(tokens, index + 3).kind == "number"
        )  # 전년에 적자였던 순이익도 5억 원
    if token.particle == "'s" and token.value.from_today and before.kind == "of":
        # "Growth of 86% is an effect of last year's tax charge"
        return has(tokens[:index][-16:], "number") and not has(tokens[index : index + 12], "number")
    if token.particle in {"과는", "와는"} or at(tokens, index - 1).text == "not":
        return True
    if after.text in {"이후", "이래"} and token.value.year and _starts_a_change(tokens, index + 2):
        token.baseline = True
        return False
    if (
        after.kind == "passing"
        or before.kind == "filing"
        or beside(tokens, index, -1, ("colon", "on", "glue")).kind == "filing"
    ):
        return True
    if before.kind == "aside" and index - before_index < 4:
        return (
            before.text.lower() != "since"
            and (beside(tokens, before_index, -1).kind != "number" or before.text not in _TELLING_WHEN)
            and not has_any(tokens[index + 1 : index + 3], (*METRICS, "loss"))
        )
    if token.particle or token.value.year or token.value.from_today:
        return False
    # 하반기 부진으로: the period belongs to the cause.
    cause = next(
        (
            word
            for word in tokens[index + 1 : index + 4]
            if word.particle or word.kind not in {"word", "plain", "part"}
        ),
        NOTHING,
    )
    return (
        cause.kind in _VERBS
        and cause.particle in {"으로", "로", "에", "에도"}
        and cause.text not in {"실적", "결산", "보고서", "한 번"}
    )


def _starts_a_change(tokens: list[Token], index: int) -> bool:
    """2022년 이후 매출은 9% 늘었다, but not 2022년 이후 처음으로."""
    rest = tokens[index : index + 3]
    return bool(rest) and rest[0].kind in (*METRICS, "number", "cagr") and has(rest, "number")
