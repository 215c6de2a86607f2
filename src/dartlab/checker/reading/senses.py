"""What a word with several senses means where it stands: "on", "over", 배당, an unknown word."""

from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.asides import is_passing
from dartlab.checker.reading.korean import may_be_a_verb, points_ahead
from dartlab.checker.reading.neighbours import (
    BOUNDS,
    DIRECTIONS,
    METRICS,
    MOVES,
    SCOPES,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    ends_clause,
    has,
    is_verb,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_GOVERNED = words("을 를 에 로 으로 만 까지 에게")
_IN_A_TITLE = words(
    "inc corp co ltd corporation company group financial results summary overview snapshot highlights review "
    "analysis performance balance income key recap update report reports posts financials at"
)
_ORDINARY_NOUNS = words(  # that are companies too
    "전방 대상 태양 신원 동방 진도 남성 서한 한창 배럴 레이 나노 화성 국보 선진 대교 신흥 동원 미래 만도"
)
_BEING = ("입니다", "이다")
_FIRMS = ("사", "업체", "기업", "은행")
_ARTICLES = words("its the a an their")
_EXTENTS = words("금액 액수 폭")
_RIVALS = ("rival", "peer", "competitor", "affiliate")
_MOVED = DIRECTIONS | {"change"}
_IN_A_LABEL = SCOPES | {"loose", "open", "close", "units", "period", "glue", "colon", "whole", "company"}
_AMBIGUOUS = BOUNDS | {
    "on",
    "dash",
    "cagr",
    "loss",
    "profit",
    "forecast",
    "part",
    "company",
    "units",
    "metric",
    "loose",
}
_MENTIONS = words("company period metric vague loss profit")
_WITH_A_ROLE = _AMBIGUOUS | _MENTIONS
_ADJECTIVES = {"높아": "higher", "낮아": "lower", "작아": "lower", "얇아": "plain", "좋아": "plain"}
_TELLING = _EXTENTS | {"것", "단독", *_ADJECTIVES}


def settle_senses(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        if token.kind in _WITH_A_ROLE or token.text in _TELLING:
            _assign(tokens, index)
        elif token.kind == "word":
            token.kind = _kind_of_unknown(tokens, index)


def _assign(tokens: list[Token], index: int) -> None:
    token = tokens[index]
    if token.kind == "company" and not token.particle:
        _read_after_a_name(tokens, index)
    if token.kind == "company" and not token.korean:
        _read_before_a_name(tokens, index)
    if token.kind == "word":
        token.kind = _kind_of_unknown(tokens, index)
    elif token.kind in _AMBIGUOUS:
        _disambiguate(tokens, index)
    if token.kind == "period" and token.text.isalpha() and _is_no_quarter(tokens, index):
        token.kind, token.value = "plain", None
    if token.kind in _MENTIONS:
        if token.kind == "period":
            token.value = _meant_by(tokens, index)
        token.passing = token.passing or is_passing(tokens, index)
    elif (
        token.text in _ADJECTIVES
        and token.particle in {"", "서", "요", "도"}
        and at(tokens, index + 1).text[0] not in "지졌진"
    ):
        is_a_comparative = at(tokens, index - 1).text.endswith("보다")
        token.kind = (
            token.kind if is_a_comparative else _ADJECTIVES[token.text]
        )  # 낮아 is "low", where 낮아졌다 is "fell"
    elif token.text == "단독":
        last = at(tokens, index - 1)
        is_a_basis = at(tokens, index + 1).text == "기준" and not (
            last.kind == "period" and last.value.quarter
        )
        token.kind = "separate" if is_a_basis else token.kind
    elif token.text == "것" and points_ahead(tokens[index - 1].text + tokens[index - 1].particle):
        token.kind = "forecast" if at(tokens, index + 1).kind != "open" else "plain"  # 갚을 것(부채)
    elif token.text in _EXTENTS and token.particle in TOPICS and at(tokens, index - 1).kind in MOVES:
        tokens[index - 1].value = "noun"  # 늘어난 금액은


def _disambiguate(tokens: list[Token], index: int) -> None:
    token = tokens[index]
    if token.kind == "metric" and token.text == "companies" and at(tokens, index - 1).kind != "number":
        token.kind = "plain"
        return
    if token.kind == "metric":
        is_equity = token.value.accounts == ("equity_parent",) and not token.particle
        token.kind = "owners" if is_equity and at(tokens, index + 1).text in {"기준", "귀속"} else "metric"
        return
    if token.kind == "company" and len(token.text) > 2 and token.text not in _ORDINARY_NOUNS:
        return
    before, after, word = at(tokens, index - 1), at(tokens, index + 1), token.text.lower()
    if token.kind == "on":
        when = beside(tokens, index, 1).value if word == "on" else None
        if (
            isinstance(when, When)
            and (when.relative or when.year or when.from_today or when.quarter)
            and not when.day
        ):
            moves = any(map(_is_a_move, tokens[max(index - 2, 0) : index]))
            token.kind = "against" if moves else "on"  # "up 5% on the year before"
    elif token.text == "us":
        token.kind = "plain"
    elif token.kind == "loose":
        token.kind = _loose_kind(tokens, index)
    elif token.kind == "dash":
        ranged = (
            before.kind == "number"
            and after.kind == "number"
            and (token.text != "-" or before.end == token.start)
        )
        token.kind = "dash" if ranged else "glue" if token.text in "~∼" else "colon"
    elif token.kind == "cagr" and word in {"a year", "연", "annually"}:
        near = after if word == "연" else beside(tokens, index, -1, SKIPPABLE | DIRECTIONS)
        if near.kind != "number" or near.value.kind != "percent":
            token.kind = "plain"
    elif token.kind in {"over", "under"} and token.korean and _follows_a_margin(tokens, index):
        token.kind = "higher" if token.kind == "over" else "lower"
    elif token.kind in {"over", "under"} and _is_a_figure_of_another(tokens, index):
        token.kind, token.value = "against", 1 if token.kind == "over" else -1
    elif token.kind in BOUNDS and not token.korean and beside(tokens, index, 1).kind != "number":
        if word == "over" and after.text in {"those", "these"}:
            token.kind = "at"
        elif word == "over" and beside(tokens, index, 1).kind == "period":
            when = beside(tokens, index, 1).value
            token.kind = (
                "at"
                if when.length
                or when.since
                or not (when.year or when.relative or when.from_today)
                or not any(map(_is_a_move, tokens[max(index - 2, 0) : index]))
                else "against"
            )
        elif beside(
            tokens,
            index,
            1,
            SKIPPABLE | {"at", "plain", "of"}
            if "than" in word or after.text in {"where", "what"}
            else SKIPPABLE,
        ).kind in ("company", "period", "loose", *METRICS) and word not in {"top", "clear"}:
            token.kind, token.value = "against", {"over": 1, "under": -1}.get(token.kind, 0)
        elif before.kind == "number" and (word.endswith("than") or _is_a_margin(before, token)):
            token.kind, token.value = "against", {"over": 1, "under": -1}[token.kind]
        elif after.kind not in BOUNDS and before.kind != "number":
            token.kind = "plain"
    elif (
        token.kind in {"loss", "profit"}
        and before.kind == "open"
        and after.kind == "close"
        and "전" not in word
    ):
        token.kind = "glue"  # 영업이익(손실), "income (loss)"
    elif token.kind == "forecast" and (
        beside(tokens, index, 1).kind in {"than", "over", "under"}
        and token.korean
        and token.particle in {"", "을", "를", "치를", "치"}
    ):
        token.kind = "plain"  # 예상을 웃돌았다
    elif (
        token.kind == "part"
        and word in {"평균", "average", "averaged", "averaging"}
        and (after.kind in {"cagr", "change"} or before.kind == "cagr")
    ):
        token.kind = "glue"
    elif (
        token.kind == "part"
        and word == "per"
        and beside(tokens, index, 1).kind in {"company", "code", "plain"}
    ):
        token.kind = "on"
    elif (
        token.kind == "company"
        and len(token.text) < 3
        and token.text.isascii()
        and _is_an_acronym(token, after)
    ):
        token.kind = "word"
    elif (
        token.kind == "company"
        and token.text in _ORDINARY_NOUNS
        and (
            token.particle in {"에서", "으로", "로", "에"}
            or (token.particle in _BEING and before.kind in {"word", "plain"} and not before.particle)
            or (not token.particle and after.kind in {"word", "plain", "part"})
        )
    ):
        token.kind = "word"  # 전방 수요
    elif (
        token.kind == "units"
        and token.text.isalpha()
        and token.value.scale == 1
        and not token.depth
        and len(tokens) > 6
    ):
        token.kind = "plain"


def _is_a_figure_of_another(tokens: list[Token], index: int) -> bool:
    """ "Exceeded the $112B Apple earned", "tops the $5B it made in 2024"."""
    article, figure, owner = (at(tokens, index + offset) for offset in (1, 2, 3))
    return (
        article.text == "the" and figure.kind == "number" and (owner.kind == "company" or owner.text == "it")
    )


def _is_no_quarter(tokens: list[Token], index: int) -> bool:
    """ "It was the third" is a quarter only where the sentence speaks of one."""
    is_an_answer = at(tokens, index - 2).text == "was" and tokens[index].value.part == "quarter"
    return is_an_answer and not any("quarter" in token.text for token in tokens[:index][-16:])


def _is_a_margin(figure: Token, word: Token) -> bool:
    """ "39% below it", "8 points shy of"."""
    return figure.value.kind in {"percent", "points"} and word.text in {
        "above",
        "below",
        "shy of",
        "short of",
    }


def _follows_a_margin(tokens: list[Token], index: int) -> bool:
    """현대차를 3.7%p 웃돌았다."""
    margin = at(tokens, index - 1)
    return (
        margin.kind == "number"
        and not margin.particle
        and at(tokens, index - 2).particle in {"을", "를"}
        and tokens[index].text[0] in "웃밑상하초"
    )


def _is_a_move(token: Token) -> bool:
    return token.kind in _MOVED or (token.kind == "number" and not token.value.is_amount)


def _meant_by(tokens: list[Token], index: int) -> When:
    token = tokens[index]
    when: When = token.value
    if token.text in {"cumulative", "누적"} and at(tokens, index + 1).kind in {"up", "down", "change"}:
        return When(part="same")  # a cumulative decline is over the years spoken of
    if when.part == "quarter" and not when.since:
        link = beside(tokens, index, -1).text.lower()
        link = "through" if link == "to" and at(tokens, index - 2).text == "up" else link
        if token.particle.startswith("까지") or link == "through" or (link == "by" and when.closing):
            return replace(when, part="ytd", closing=False)
    if when.month and at(tokens, index - 1).text in {"at", "At"}:
        return replace(when, closing=True)
    return when


def _read_after_a_name(tokens: list[Token], index: int) -> None:
    after, inside = at(tokens, index + 1), at(tokens, index + 2)
    is_coded = after.kind == "open" and inside.kind == "company" and at(tokens, index + 3).kind == "close"
    if is_coded and inside.text.upper() == inside.value[0].code and not _are_alike(tokens[index], inside):
        tokens[index].kind = inside.kind = "part"  # the name and the code are of two companies
    elif _extends_the_name(after, inside):
        tokens[index].kind = "word"
    elif after.text == "Group's":
        after.kind = "part"  # several listed companies
    elif _is_a_product(after):
        after.kind = "word"
    elif (
        after.kind == "open"
        and inside.kind == "word"
        and inside.text.isupper()
        and at(tokens, index + 3).kind == "close"
    ):
        inside.kind = "glue"  # its initials


def _are_alike(name: Token, code: Token) -> bool:
    """A code may say which company a short name means: Samsung (006400)."""
    is_short = (
        name.text.isascii() and " " not in name.text and name.value[0].market == code.value[0].market == "KR"
    )
    return (
        is_short or name.value[0].market != code.value[0].market or not set(name.value).isdisjoint(code.value)
    )


def _read_before_a_name(tokens: list[Token], index: int) -> None:
    """ "Wall Street bank JPMorgan" and "rival Kia" say who the company is."""
    noun = at(tokens, index - 1)
    if (
        index > 1
        and noun.kind == "word"
        and noun.text.istitle()
        and tokens[index].text.istitle()
        and not tokens[index].particle
    ):
        tokens[index].kind = "word"  # the Red Sea
    if not (noun.text.islower() and (noun.kind in {"word", "plain"} or noun.text in _RIVALS)):
        return
    for token in reversed(tokens[max(index - 5, 0) : index]):
        if token.particle or (token.kind not in {"word", "plain"} and token.text not in _RIVALS):
            break
        if token is noun and token.text.endswith(("ed", "ing", "s")):
            break  # a verb, whose subject comes before it
        token.kind = "plain"


def _extends_the_name(after: Token, following: Token) -> bool:
    """Samsung Display is not Samsung Electronics. In a headline, every word has a capital."""
    is_a_noun = after.kind in {"word", "part"} and not after.text.endswith(("s", "ed", "ing"))
    return is_a_noun and after.text.istitle() and after.text.isascii() and not following.text.istitle()


def _is_a_product(after: Token) -> bool:
    """Apple Watch, however ordinary its second word is."""
    return (
        after.kind == "plain" and after.text.istitle() and after.text.lower().rstrip(".") not in _IN_A_TITLE
    )


def _is_an_acronym(token: Token, after: Token) -> bool:
    """IP and AI are tickers too. In Korean prose, a ticker leads on to a period or an account."""
    names = after.kind in ("period", "open", "number", *METRICS, *SCOPES) or token.particle in {
        "은",
        "는",
        "와",
        "과",
    }
    return token.value[0].market == "US" and after.korean and not (names or token.depth)


def _loose_kind(tokens: list[Token], index: int) -> str:
    """배당 and "sold" name an account in a label, or beside a figure that no other account has claim to."""
    token, after = tokens[index], at(tokens, index + 1)
    leads_to_a_figure = beside(tokens, index, 1, SKIPPABLE | BOUNDS).kind == "number"
    lead = takewhile(
        lambda other: other.kind not in {"number", "comma", "colon"} and not ends_clause(other),
        reversed(tokens[max(index - 12, 0) : index]) if at(tokens, index - 1).text != "and" else (),
    )
    taken = any(other.kind in METRICS and not other.passing for other in lead)
    if token.value.accounts == ("revenue",):
        figure = step(tokens, index, 1, SKIPPABLE | BOUNDS)
        named = beside(tokens, figure, 1, SKIPPABLE | SCOPES | {"of", "at", "on"}).kind in METRICS
        return "metric" if leads_to_a_figure and not (taken or named) else "plain"
    if all(other.kind in _IN_A_LABEL for other in tokens) or at(tokens, index - 1).kind == "against":
        return "metric"
    compound = after.kind in ("word", "part", "vague", *METRICS) and after.text not in {"cost", "paid"}
    if compound and not (token.particle or is_verb(after)):
        return "word"
    if len(tokens) < 5 and not has(tokens, "number"):
        return "vague"  # a title
    return "vague" if taken and not (leads_to_a_figure or token.particle in TOPICS) else "metric"


def _kind_of_unknown(tokens: list[Token], index: int) -> str:
    """A word that we do not know is harmless where only a verb, an adjective or an adverb can stand."""
    token = tokens[index]
    written = token.text + token.particle
    if not token.korean:
        is_inflected = written.islower() and written.endswith(("ing", "ed", "s"))
        return "plain" if is_inflected and at(tokens, index + 1).text in _ARTICLES else "word"
    before = at(tokens, index - 1)
    follows_a_figure = before.kind == "number" and not before.particle
    if follows_a_figure and not token.particle and at(tokens, index + 1).kind in {"up", "down"}:
        return "glue"  # 63% 껑충 뛴
    if written[-1] in "적인로도" and _is_a_modifier(written, at(tokens, index + 1)):
        return "plain"
    if before.text in {"이", "그", "해당"} and token.text.endswith(_FIRMS):
        return "plain"  # 이 재보험사
    if follows_a_figure or not may_be_a_verb(written, governed=True):
        return "word"  # after a figure, it may be a rise or a fall
    is_a_verb = may_be_a_verb(written, governed=False) or any(
        other.particle in _GOVERNED for other in tokens[max(index - 3, 0) : index]
    )
    return "plain" if is_a_verb else "word"


def _is_a_modifier(written: str, after: Token) -> bool:
    return (
        written.endswith(("적인", "적으로", "하게도"))
        or (written[2:] == "적" and after.kind == "word")
        or (written[2:].endswith("인") and after.kind in {"period", "company"})
    )
