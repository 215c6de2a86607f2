"""Words that change what a figure means. We cannot know every noun, so we look at where a word stands:
one that modifies the account, completes it or the figure, or is the clause's subject must be a word we know.
"""

from collections.abc import Iterator
from itertools import takewhile

from dartlab.checker.reading.heads import is_a_verb_of_size
from dartlab.checker.reading.implied import SUMMING
from dartlab.checker.reading.korean import sounds_foreign
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.modifiers import (
    FRAME,
    POINTING_BACK,
    RESTATING,
    SUBJECTS,
    completions,
    is_a_predicate,
    is_unknown,
    modifiers,
)
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    REACH,
    TOPICS,
    at,
    ends_clause,
    has,
    is_verb,
    step,
    words,
)
from dartlab.checker.reading.strangers import TRADES, may_be_a_business
from dartlab.checker.reading.tokens import Token

AVERAGES = words("평균 average averaged avg mean")
_MAIN_VERBS = words(
    "is are was were stood stands totaled totalled reached hit "
    "rose fell grew gained dropped climbed jumped increased declined decreased"
)
_OBLIQUE = words("로 으로 에 에도 을 를 에게 처럼")
_CONFINING = words("에서 에서는 에서만 만 만의 으로만 로만 만으로")
_CAUSING = words(
    "took pushed drove lifted left leaving sent helped dragged propelled tipped pulled swung fueled fuelled"
)
_REPORTING = words(
    "posted reported generated recorded booked delivered had made earned logged produced contributed saw"
)
_LINES = words("business businesses arm operations line")
_AFTER_TAX = ("after tax", "after-tax", "세후")
_NET = ("net_income", "net_margin", "eps_", "roe", "roa")


def unknown_words(tokens: list[Token], draft: Draft, *, has_unknowns: bool = True) -> tuple[str, ...]:
    index, metric_at = draft.index, draft.metric_at
    found = _around_the_figure(tokens, draft) if has_unknowns else []
    if at(tokens, metric_at).kind == "vague":
        found.append(tokens[metric_at])
    if "metric" not in draft.named and not draft.token.baseline:
        found += _new_subject(tokens, draft)
    if 0 <= metric_at < len(tokens):
        found += modifiers(tokens, metric_at)
        if metric_at < index or tokens[metric_at].particle != "의":  # 3조 원에 달했던 손실의 고리
            found += completions(tokens, metric_at)
    return _that_matter(found, draft) if found else ()


def _around_the_figure(tokens: list[Token], draft: Draft) -> list[Token]:
    index, metric_at = draft.index, draft.metric_at
    found = list(completions(tokens, index))
    found = found and _that_narrow_it(found, tokens, draft)
    if suspects := _suspects(tokens[max(index - REACH, 0) : index]):
        korean = draft.token.korean or suspects[-1].korean
        found += _before_in_korean(tokens, draft) if korean else _before_in_english(tokens, draft)
        found += _subjects(tokens, draft) if korean else _reporting_parts(tokens, draft)
        found += _sources(tokens, draft) if korean else ()
        stands_apart = draft.token.baseline or (draft.token.depth > 0 and "company" in draft.named)
        restating = RESTATING - SUMMING if stands_apart else RESTATING
        if "metric" in draft.named and any(map(ends_clause, tokens[tokens.index(suspects[-1]) : metric_at])):
            restating -= AVERAGES
        if "metric" in draft.named and has(tokens[tokens.index(suspects[-1]) + 2 : metric_at], "comma"):
            restating -= SUMMING  # it was said in an earlier clause
        found += (token for token in suspects if token.text.lower() in restating and not token.depth)
    if draft.token.korean:
        found += _source_afterwards(tokens, draft)
    return found


def _that_matter(found: list[Token], draft: Draft) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.text for each in found if not _is_so_anyway(each, draft)))


def _is_so_anyway(word: Token, draft: Draft) -> bool:
    metric = draft.scene.metric
    when = draft.scene.subject().when
    if word.text.lower() in SUMMING and when and len(draft.scene.companies) == 1:
        return when.part in {"ytd", "second_half"} and draft.dated_here
    return word.text.lower() in _AFTER_TAX and metric is not None and metric.accounts[0].startswith(_NET)


def qualifiers_of_the_account(tokens: list[Token]) -> tuple[str, ...]:
    """In a sentence with no figure: 반도체 매출은 크게 늘었다."""
    named = [index for index, token in enumerate(tokens) if token.kind == "metric" and not token.passing]
    is_the_topic = len(named) == 1 and (
        tokens[named[0]].particle in {"은", "는"} or not tokens[named[0]].korean
    )
    return (
        tuple(each.text for each in modifiers(tokens, named[0]) if each.kind == "part")
        if is_the_topic
        else ()
    )


def is_average(tokens: list[Token], index: int, headers: tuple[str, ...]) -> bool:
    lead = takewhile(
        lambda token: token.kind not in {"number", "comma"}, reversed(tokens[max(index - 6, 0) : index])
    )
    named = (*headers, *(token.text for token in (*lead, *completions(tokens, index))))
    return not AVERAGES.isdisjoint(" ".join(named).lower().replace(")", " ").split())


def _suspects(lead: list[Token]) -> list[Token]:
    return [token for token in lead if token.kind in {"part", "word"} and is_unknown(token)]


def _that_narrow_it(following: list[Token], tokens: list[Token], draft: Draft) -> list[Token]:
    index, metric_at = draft.index, draft.metric_at
    is_labelled = draft.token.korean and 0 <= metric_at == step(tokens, index, -1)  # 매출 26조 원의 사업기반
    found = [
        token
        for token in following
        if token.kind != "word" or not (token.baseline or (is_labelled and not sounds_foreign(token.text)))
    ]
    is_next = bool(found) and found[0] is at(tokens, index + 1) and found[0].kind == "word"
    # Its verb: "profit of $20B rebuilt the capital base".
    return [] if is_next and found[0].text.islower() and 0 <= metric_at < index else found


def _clause_before(tokens: list[Token], draft: Draft) -> Iterator[tuple[int, Token]]:
    """Backwards from the figure, as far as its account or the start of its clause."""
    index, depth = draft.index, draft.token.depth
    first = max(index - REACH, draft.metric_at if draft.metric_at < index else -1, -1)
    for position in range(index - 1, first, -1):
        token = tokens[position]
        if token.depth > depth and token.kind != "part":
            continue
        if token.kind in {"comma", "stop", "number"} or ends_clause(token):
            return
        if token.kind == "colon" and tokens[position + 1].kind == "company":
            return
        yield position, token


def _before_in_korean(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """The noun that a figure is given to: 수주잔고 3조 원, 센서가 3조 원, 베트남에서 3조 원의 매출."""
    adjacent, is_topic = True, "metric" in draft.named and at(tokens, draft.metric_at).particle in TOPICS
    for position, token in _clause_before(tokens, draft):
        if token.kind == "company" and not (token.passing or token.baseline):
            lead = tokens[max(position - 3, 0) : position]
            yield from (each for each in lead if each.kind == "part" and each.particle.startswith("에서"))
            return
        if token.kind in ("word", "plain", "part", "vague", *DIRECTIONS) and (
            is_a_predicate(token) or token.particle in _OBLIQUE or token.text == "덕에"
        ):
            yield from [token] if token.kind == "part" and is_verb(token) else ()
            return
        is_marked = token.particle in TOPICS or token.particle.startswith(("에서", "만"))
        # An ordinary noun is harmless before the account. A bare word after it is mostly an adverb.
        is_loose = token.kind == "word" and (draft.metric_at > position if token.particle else is_topic)
        if is_unknown(token) and (
            may_be_a_business(token) if is_loose else adjacent or is_marked or token.kind == "part"
        ):
            yield token
        adjacent = adjacent and (
            token.kind in FRAME or token.baseline or token.kind in {"than", "word", "open"}
        )


def _before_in_english(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """The subject, unless that is the account, when only verbs and adjectives stand between."""
    index, named_later = draft.index, draft.metric_at > draft.index
    if named_later and is_a_verb_of_size(draft.token):
        return  # "Orders tripled its revenue"
    waiting: list[Token] = []
    position, in_one_clause = index, 0 <= draft.metric_at < index
    for position, token in _clause_before(tokens, draft):
        after, before = tokens[position + 1], at(tokens, position - 1)
        if token.text in SUBJECTS or (named_later and token.kind == "company"):
            yield from (each for each in waiting if each.kind == "part" or draft.metric_at < 0)
            return
        if (token.text == "and" and after.kind == "plain") or (
            token.text in _CAUSING
            and (named_later or at(tokens, index + 1).kind == "loss")
            and (token.text != "took" or after.kind == "glue")
        ):
            break  # a second verb, or one whose subject is a cause
        in_one_clause = in_one_clause and token.kind not in {"and", "colon", "open"} and token.text != "with"
        if token.kind == "aside" or (token.kind == "on" and not token.text.startswith("with")):
            waiting.clear()  # "revenue rose on strong demand to $5B"
        elif token.kind == "part" or (is_unknown(token) and not _describes(before, token, after)):
            waiting.append(token)
    reached = (
        in_one_clause and position - 1 <= draft.metric_at + (tokens[position - 1].kind == "close") * REACH
    )
    yield from (token for token in waiting if token.kind == "part" or not reached)


def _describes(before: Token, token: Token, after: Token) -> bool:
    """An unknown word that stands where only a verb or an adjective can."""
    if token.baseline or not token.text.islower():
        return token.baseline
    return (
        token.text.endswith(("ed", "ing"))
        or after.kind == "company"
        or before.text in {"to", "would", "could", "can", "will"}
        or (before.text in {"a", "an"} and after.kind in ("number", "plain", *DIRECTIONS))
    )


def _new_subject(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """An account carries on only to a clause whose subject, if it has one, points back: "it", 이 수치."""
    for position, token in _clause_before(tokens, draft):
        if position < draft.index - 11 or (token.korean and token.text != "돈" and is_a_predicate(token)):
            return
        if token.kind not in {"plain", "numbered"} or token.text.lower() in POINTING_BACK:
            continue
        if (token.korean and token.particle in {"은", "는", "이", "가"}) or (
            not token.korean and tokens[position + 1].text.lower() in _MAIN_VERBS and not is_verb(token)
        ):
            yield token


def _reporting_parts(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """ "Its cloud unit posted income of", and "In China, Apple had sales of"."""
    if (
        at(tokens, 0).kind in {"at", "from"}
        and at(tokens, 1).kind == "part"
        and at(tokens, 2).kind == "comma"
    ):
        yield from tokens[1:2] if draft.index < REACH and not has(tokens[: draft.index], "whole") else ()
    start = min(draft.index, draft.metric_at if draft.metric_at >= 0 else draft.index)
    verb = step(tokens, start, -1, FRAME | {"over", "under", "near"})
    if at(tokens, verb).text not in _REPORTING:
        return
    for position in range(verb - 1, max(verb - 6, -1), -1):
        token = tokens[position]
        if token.kind not in {"part", "word", "plain", "glue"} or token.text in SUBJECTS:
            return
        if token.kind == "part" or (token.kind == "word" and tokens[position + 1].text in _LINES):
            yield token


def _sources(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """반도체 사업에서 매출 3조 원, 아이폰으로 3조 원의 매출."""
    start = min(draft.index, draft.metric_at) if "metric" in draft.named else draft.index
    position = step(tokens, start, -1, FRAME | {"comma"})
    place, before = at(tokens, position), at(tokens, position - 1)
    if place.kind == "part" and place.particle in {"으로", "로"} and place.text not in RESTATING:
        yield place
    elif place.text == "사업" and place.particle in _CONFINING and before.kind in {"part", "word"}:
        yield before


def _source_afterwards(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """매출 3조 원을 중국에서 올렸다."""
    if tokens[draft.tail - 1].particle in {"을", "를", "이", "가", "은", "는"}:
        place = list(
            takewhile(
                lambda each: each.kind in {"part", "word", "plain"}, tokens[draft.tail : draft.tail + 2]
            )
        )
        if any(each.particle in _CONFINING for each in place):
            yield from (each for each in place if each.kind == "part")


def _subjects(tokens: list[Token], draft: Draft) -> Iterator[Token]:
    """A subject that we do not know, with no company named after it: 파운드리는."""
    verb = False
    for position in range(draft.index - 1, max(draft.index - REACH, -1), -1):
        token = tokens[position]
        if (token.kind == "company" and not token.passing and not token.baseline) or ends_clause(token):
            return
        if token.kind in DIRECTIONS and token.particle.endswith("서"):  # 연료값은 내려서
            return
        verb = verb or is_a_predicate(token) or token.particle in {"로", "으로", "에"}
        if token.particle in TOPICS and is_unknown(token) and token.depth <= draft.token.depth:
            is_harmless = position < draft.metric_at and not may_be_a_business(token)
            if (token.particle in {"은", "는", "도"} or not verb) and not is_harmless:
                yield token
        elif (token.kind == "part" or token.text in TRADES) and token.particle in _CONFINING and not verb:
            yield token
