"""The result of a sum or a difference that is written out is of whatever its operands are."""

from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.implied import SUMMING
from dartlab.checker.reading.lexicon import Metric, combined
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import at, has
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

SIGNS = {"−": "-", "+": "+"}
_EQUALS = frozenset("=≈")
_MOST_BETWEEN = 7  # tokens from one figure to the next
_MOST_OPERANDS = 6


def read_equations(tokens: list[Token], drafts: list[Draft], claims: list[Claim], context: Context) -> None:
    for first, signs in _equations(tokens, drafts):
        last = first + len(signs) + 1
        operands, result = drafts[first:last], claims[last]
        lead = tokens[drafts[first - 1].tail if first else 0 : operands[0].index]
        subjects = [each.scene.subject() for each in operands]
        if signs == "-" and subjects[0] == subjects[1] and _names_a_change(lead):
            subjects[1] = replace(subjects[1], when=_start(subjects[1], context))
        if len(set(subjects)) < len(subjects) or result.quantity is None or not result.quantity.is_amount:
            continue
        for claim, subject in zip(claims[first:last], subjects, strict=True):
            _state(claim, subject)
            claim.unknown = tuple(word for word in claim.unknown if word.lower() not in SUMMING)
            if claim.quantity and claim.quantity.kind == "bare" and claim.quantity.scale == 1:
                claim.quantity.scaled(result.quantity.scale)
        if drafts[last].named.isdisjoint(("metric", "period")):
            result.unknown = tuple(word for word in result.unknown if word.lower() not in SUMMING)
            _derive(result, subjects, signs, lead)
            drafts[last].scene.metrics = tuple(each.metric for each in result.subjects if each.metric)


def _equations(tokens: list[Token], drafts: list[Draft]) -> Iterator[tuple[int, str]]:
    """Where each starts among the figures, and its signs."""
    signs = ""
    for number in range(1, len(drafts)):
        between = tokens[drafts[number - 1].index + 1 : drafts[number].index]
        marks = [each.text for each in between if each.text in SIGNS or each.text in _EQUALS]
        mark = marks[0] if len(marks) == 1 and len(between) <= _MOST_BETWEEN else ""
        if mark in _EQUALS and 0 < len(signs) < _MOST_OPERANDS:
            yield number - len(signs) - 1, signs
        signs = signs + SIGNS[mark] if mark in SIGNS else ""


def _names_a_change(lead: list[Token]) -> bool:
    return has(lead, "change") or any(token.kind == "up" and token.value == "noun" for token in lead)


def _start(subject: Subject, context: Context) -> When | None:
    named = context.baseline and context.baseline.when
    return named if named and named.year else subject.when and subject.when.earlier(years=1)


def _state(claim: Claim, subject: Subject) -> None:
    claim.subjects, claim.operation, claim.against = (subject,), "level", None
    claim.direction, claim.merit, claim.unsigned = 0, 0, False


def _derive(result: Claim, subjects: list[Subject], signs: str, lead: list[Token]) -> None:
    first, second = subjects[:2]
    metrics = [each.metric for each in subjects if each.metric]
    if len(metrics) < len(subjects):
        return
    if len({replace(each, metric=None) for each in subjects}) == 1:
        _state(result, replace(first, metric=_joined(metrics, signs)))
    elif len({each.accounts for each in metrics}) > 1:
        result.doubt = "it is worked out from different accounts of different periods or companies"
    elif when := _period_named(lead) or (signs == "-" and _last_quarter(first.when, second.when)):
        _state(result, replace(first, when=when))
    elif len(signs) == 1:
        _state(result, first)
        result.operation, result.against = "sum" if signs == "+" else "change", second
    elif set(signs) == {"+"} and (years := _run_of_years(subjects)):
        _state(result, replace(first, when=years))
    else:
        result.doubt = "it is a total of more than two periods or companies"


def _joined(metrics: list[Metric], signs: str) -> Metric:
    whole = metrics[0]
    for sign, part in zip(signs, metrics[1:], strict=True):
        whole = combined(whole, sign, part)
    return whole


def _run_of_years(subjects: list[Subject]) -> When | None:
    first = subjects[0]
    if not (first.when and (start := first.when.year)):
        return None
    run = [replace(first, when=When(start + later)) for later in range(len(subjects))]
    return When(start + len(run) - 1, "ytd", since=When(start)) if run == subjects else None


def _period_named(lead: list[Token]) -> When | None:
    """상반기 = 1분기 6조 + 2분기 5조."""
    equals = next((index for index, token in enumerate(lead) if token.text == "="), 0)
    named = at(lead, equals - 1)
    return named.value if named.kind == "period" and named.value.year else None


def _last_quarter(whole: When | None, start: When | None) -> When | None:
    """A year less its first nine months."""
    if not (whole and start and whole.year == start.year and start.part == "ytd" and start.quarter):
        return None
    quarter = whole.quarter or 4
    return When(whole.year, "quarter", quarter) if quarter == start.quarter + 1 else None
