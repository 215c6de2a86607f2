"""A figure's own clause. A Korean relative clause is said of the company, period or account after it."""

from itertools import takewhile

from dartlab.checker.reading.heads import noun_after_brackets, period_of_the_verb
from dartlab.checker.reading.korean import is_adnominal
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import SIGNS, at, ends_clause, step
from dartlab.checker.reading.tokens import Token

_PARTING = frozenset({"number", "comma", "and", "colon"})
_FARTHEST = 12  # tokens
_VERBS = SIGNS | {"plain", "up", "down"}


def words_around(tokens: list[Token], draft: Draft) -> list[int]:
    """The words that lead up to a figure, with an opening phrase, and in English those that follow it."""
    longest_opening = 9 if tokens[0].kind == "at" else 6

    def goes_on(index: int) -> bool:
        token = tokens[index]
        ends_an_opening = token.kind == "comma" and index < min(draft.index, longest_opening)
        return ends_an_opening or not (token.kind in _PARTING or ends_clause(token))

    before = takewhile(goes_on, reversed(range(max(draft.index - _FARTHEST, 0), draft.index)))
    after = takewhile(goes_on, range(draft.index + 1, min(draft.index + _FARTHEST, len(tokens))))
    return [*before, *(() if draft.token.korean else after)]


def attach_heads(tokens: list[Token], drafts: list[Draft]) -> None:
    """7조 원의 적자를 냈던 2023년: a Korean relative clause is said of the noun that follows it."""
    for draft in drafts:
        if (
            draft.token.depth
            and draft.metric_at < 0
            and (noun := noun_after_brackets(tokens, draft.index)) >= 0
        ):
            draft.scene.metrics = (tokens[noun].value,)
        if draft.token.particle in {"인", "이던", "였던"} and at(tokens, draft.index + 1).kind == "company":
            draft.scene.companies = tokens[draft.index + 1].value  # 1.7조 원인 삼양식품
            draft.named.add("company")
        if period := period_of_the_verb(tokens, draft.index):
            draft.scene.whens, draft.dated_here = (period.value,), True
            draft.named.add("placed")
        _date_back(tokens, draft)
        is_signed = tokens[draft.tail - 1].kind in SIGNS and tokens[draft.tail - 1].particle.endswith("던")
        verb_at = draft.tail - 1 if is_signed else step(tokens, draft.tail - 1, 1)
        verb = at(tokens, verb_at)
        if verb.kind not in _VERBS or not is_adnominal(verb.text + verb.particle):
            continue
        head = at(tokens, verb_at + 1)
        if ends_clause(draft.token) or (draft.token.particle.endswith("로") and head.baseline):
            continue
        if (
            verb.kind != "plain"
            and head.kind in {"period", "company"}
            and at(tokens, verb_at + 2).kind == "number"
        ):
            continue  # 6% 늘어난 2024년 3조 원
        if head.kind == "period" and head.baseline and not draft.named:  # 3조 원을 벌었던 1년 전보다
            for token in tokens[draft.index : verb_at + 1]:
                token.baseline = True
        if head.kind == "period" and head.value.year and "period" not in draft.named and head.particle:
            draft.scene.whens, draft.dated_here = (head.value,), True
            draft.named.add("placed")
        elif head.kind == "company" and ("company" not in draft.named or head.particle in {"을", "를"}):
            draft.scene.companies = head.value
        elif (
            head.text in {"곳", "쪽", "회사", "기업"} and (owner := at(tokens, verb_at + 2)).kind == "company"
        ):
            draft.scene.companies = owner.value  # 6% 늘어난 곳은 기아다


def _date_back(tokens: list[Token], draft: Draft) -> None:
    """4조 원의 손실을 냈던 전년과 달리."""
    position = draft.tail + (at(tokens, draft.tail).kind == "plain")
    head = at(tokens, position)
    if head.kind != "period" or not (head.particle and at(tokens, position - 1).particle.endswith("던")):
        return
    if not ((when := draft.scene.subject().when) and when.year):
        return
    if head.text in {"전년", "전년도", "전년 동기"} and not (head.baseline or "period" in draft.named):
        draft.scene.whens = (when.earlier(years=1),)
        draft.named.add("placed")
