"""Whether a ratio is a rule of thumb. With a company under discussion, it must plainly speak in general."""

from dartlab.checker.reading.bounds import is_round
from dartlab.checker.reading.korean import is_adnominal
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import REACH, at, beside, ends_clause, has, is_verb, step, words
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.tokens import Token

_OWNERS = words("its their 동사")
_THE_COMPANY = words("it company with exceeded topped surpassed crossed breached cleared")
_PAST = words("was were had posted reported")
_POINTING = words("that this 이 그")
_NO_CONDITION = ("국면", "측면", "반면", "보면", "따르면", "비하면", "감안하면", "고려하면", "생각하면")
_OF_A_LIMIT = tuple(words("안정 안전 건전 양호 우량 적정 위험 경고 경계 부실 판단 평가 규제 감독 법정"))
_PREDICATES = words("number glue plain word")


def is_rule_of_thumb(tokens: list[Token], draft: Draft, follows_a_figure: bool) -> bool:
    """A round ratio, said of no company or period, in a clause that speaks in general."""
    quantity, index = draft.token.value, draft.index
    if quantity.kind not in {"percent", "times", "bare"} or quantity.scale > 1 or not is_round(quantity):
        return False
    if beside(tokens, index, -1).baseline or (
        at(tokens, index + 1).kind == "of" and tokens[index + 1].baseline
    ):
        return False  # a share of something on record
    lead, rest = _clause(tokens, draft)
    clause = [*lead, *rest]
    if any(token.kind in {"company", "period"} or token.text.lower() in _OWNERS for token in clause):
        return False
    kinds, metric = {token.kind for token in clause}, draft.scene.metric
    is_a_margin = bool(draft.scene.companies and metric and metric.accounts[0].endswith("_margin"))
    if quantity.bound and tokens[0].text in {"A", "An"} and not (follows_a_figure or is_a_margin):
        return True  # "A current ratio below 1 is a warning"
    conditional = "assume" in kinds or _is_a_condition(tokens, index)
    named_limit = _is_a_named_limit(tokens, index)
    if quantity.bound and follows_a_figure and not conditional and "metric" not in draft.named:
        return False  # "243%, well above the usual 100%" says something of the company
    if draft.scene.companies and _is_of_the_company(tokens, draft, lead, rest, conditional or named_limit):
        return False
    is_general = conditional or ("rule" in kinds and not draft.scene.companies)
    return "threshold" in kinds or named_limit or bool(quantity.bound and is_general)


def _clause(tokens: list[Token], draft: Draft) -> tuple[list[Token], list[Token]]:
    """Before the figure, and from it on."""
    start, end = draft.index, draft.index + 1
    while start and draft.index - start < REACH - 1:
        token = tokens[start - 1]
        if ends_clause(token) or (token.kind == "number" and not is_round(token.value)):
            break
        start -= 1
    while end < min(draft.index + REACH, len(tokens)):
        is_a_pause = not draft.token.korean or tokens[end - 1].particle.endswith(("여", "나", "지만"))
        if tokens[end].kind in {"stop", "company", "number"} or (tokens[end].kind == "comma" and is_a_pause):
            break
        end += 1
    return tokens[start : draft.index], tokens[draft.index : end]


def _is_of_the_company(
    tokens: list[Token], draft: Draft, lead: list[Token], rest: list[Token], is_a_limit: bool
) -> bool:
    figure, before = draft.token, at(tokens, draft.index - 1)
    bound, is_usual = figure.value.bound, has([*lead, *rest], "rule")
    said = {token.text.lower() for token in lead}
    if bound and before.kind == "threshold" and figure.korean:
        return True  # 양호하다고 보는 200%를 넘는다
    if not bound and (before.text.lower() in _POINTING or not _is_customary(figure, is_usual)):
        return True  # "that 25% margin is considered healthy", 영업이익률 2.9%를 기준으로 삼는다
    if is_a_limit:
        return False
    if said & _THE_COMPANY or (said & _PAST and "metric" in draft.named):
        return True  # "the margin exceeded the 40% threshold"
    if not has(lead, "threshold") and _is_stated(rest, is_usual):
        return True
    is_its_object = figure.particle in {"을", "를", "이", "가"} and has(rest, "threshold")
    return "metric" in draft.named and not (bound or is_usual or is_its_object or said & {"a", "an"})


def _is_stated(rest: list[Token], is_usual: bool) -> bool:
    """200%를 넘어 위험 수준이다, 10% 미만으로 안정권이다: a fact, and then what is made of it."""
    for token in rest[:2]:
        if token.kind not in _PREDICATES:
            break
        if token.particle in {"로", "으로"}:
            return not is_usual
        if is_verb(token):
            return not is_adnominal(token.text + token.particle) and not token.particle.startswith("야")
    return False


def _is_customary(figure: Token, is_called_usual: bool) -> bool:
    """Rules are put in digits, and mostly in fives of a percent or halves of a multiple."""
    quantity: Quantity = figure.value
    size = quantity.size if quantity.kind == "percent" else quantity.size * 10
    return size % (1 if is_called_usual else 5) == 0 and figure.text[0].isdigit()


def _is_a_condition(tokens: list[Token], index: int) -> bool:
    """100%를 넘으면, but not 30%에 근접하며 정상화 국면."""
    for token in tokens[index : index + 4]:
        written = token.text + token.particle
        if written.endswith("면"):
            return not written.endswith(_NO_CONDITION)
        if ends_clause(token):
            break
    return False


def _is_a_named_limit(tokens: list[Token], index: int) -> bool:
    """안정 기준 200%. In 장부 기준 90%, the word is "basis"."""
    position = step(tokens, index, -1, ("open",))
    word, sort = at(tokens, position).text, at(tokens, position - 1)
    is_a_limit = sort.kind in {"rule", "threshold", "open"} or sort.text.startswith(_OF_A_LIMIT)
    return word == "limit" or (word == "기준" and is_a_limit)
