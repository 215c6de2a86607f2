"""Whether an account ran the course that the words say. None where the evidence cannot tell."""

from collections.abc import Iterable
from decimal import Decimal

from msgspec.structs import replace

from dartlab.checker.compare import rising
from dartlab.checker.directions import stated
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.runs import Run
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import Calculator
from dartlab.data.model import Fact


def wrong_run(claim: Claim, subject: Subject, run: Run, calculator: Calculator) -> str | None:
    """ "Fell for a third straight year". A run of quarters may be on the quarter or on the year."""
    if run.quarters:
        facts = _going_back(subject, run, 4, calculator)
        faults = [_broken(claim, facts[: run.quarters + step], step, run) for step in (1, 4)]
        return "" if "" in faults else faults[0] or faults[1]
    return _broken(claim, _going_back(subject, run, 2, calculator), 1, run)


def _broken(claim: Claim, facts: list[Fact | None], step: int, run: Run) -> str | None:
    """The facts go back in time, and each is set against the one `step` further on."""
    known, length = False, run.quarters or run.years
    for back, (later, earlier) in enumerate(zip(facts, facts[step:], strict=False)):
        if later is None or earlier is None or max(later.value, earlier.value) < 0:
            continue  # a loss "grows" either way
        known = True
        goes_on = (later.value - earlier.value) * rising(claim, later.account, loss=False) > 0
        if back < length and not goes_on:
            return f"the streak is broken: {stated(earlier)}, and {stated(later)}"
        if back == length and goes_on and run.is_whole:
            return f"the streak is longer: {stated(earlier)}, and {stated(later)}"
    return _beyond_the_evidence(facts[: length + step]) if known else None


def _going_back(subject: Subject, run: Run, beyond: int, calculator: Calculator) -> list[Fact | None]:
    """The run's years or quarters, latest first, and `beyond` more."""
    when = subject.when or When()
    if run.quarters:
        last = When(when.year, "quarter", when.quarter or 4)
        whens = [last.earlier(quarters=back) for back in range(run.quarters + beyond)]
    else:
        whens = [When(when.year).earlier(years=back) for back in range(run.years + beyond)]
    return [_level(replace(subject, when=each), calculator) for each in whens]


def wrong_losses(subject: Subject, run: Run, calculator: Calculator) -> str | None:
    """The run ends with the period spoken of or, as in "after three years of losses", before it."""
    facts = _going_back(subject, run, 1, calculator)
    has_ended = facts[0] is not None and facts[0].value > 0
    facts = facts[1:] if has_ended else facts[:-1]
    broken = (f"the streak is broken: {stated(fact)}" for fact in facts if fact and fact.value > 0)
    return next(broken, _beyond_the_evidence(facts)) if any(facts) else None


def _beyond_the_evidence(facts: list[Fact | None]) -> str:
    """The length of a run is a figure too."""
    return "" if all(facts) else "the evidence does not cover the whole run"


def wrong_rate(way: int, sides: tuple[Subject, Subject], since: When, calculator: Calculator) -> str | None:
    """The first side must have grown by more than the second, or by less if `way` is -1."""
    rates = []
    for side in sides:
        earlier, later = next(calculator.pairs(side, Subject(when=since)), (None, None))
        if earlier is None or later is None or min(earlier.value, later.value) <= 0:
            return None
        rates.append((later.value / earlier.value - 1, later))
    if (rates[0][0] - rates[1][0]) * way > 0:
        return ""
    return "the pace is wrong: " + ", and ".join(_rate_of(*each) for each in rates)


def wrong_peak(way: int, subject: Subject, calculator: Calculator) -> str | None:
    """A peak is above the periods on both sides of it."""
    is_a_quarter = bool(subject.when and subject.when.part == "quarter")
    around = (
        _shifted(subject, quarters=by) if is_a_quarter else _shifted(subject, years=by) for by in (1, -1)
    )
    return _outdone(way, subject, around, calculator)


def wrong_extreme(way: int, subject: Subject, periods: list[When], calculator: Calculator) -> str | None:
    """Among the periods of its kind; for a quarter, among those of its year."""
    when = subject.when or When()
    alike = [
        each for each in periods if each.part == when.part and (not when.quarter or each.year == when.year)
    ]
    others = (replace(subject, when=each) for each in alike if each.order != when.order)
    is_a_loss = bool(subject.metric and subject.metric.loss)
    return _outdone(-way if is_a_loss else way, subject, others, calculator, is_a_loss)


def _outdone(
    way: int, subject: Subject, others: Iterable[Subject], calculator: Calculator, among_losses: bool = False
) -> str | None:
    fact = _level(subject, calculator)
    facts = [
        other
        for each in others
        if (other := _level(each, calculator)) and not (among_losses and other.value > 0)
    ]
    if fact is None or not facts:
        return None
    beyond = [other for other in facts if (other.value - fact.value) * way > 0]
    return f"it does not hold: {stated(fact)}, and {stated(beyond[0])}" if beyond else ""


def _level(subject: Subject, calculator: Calculator) -> Fact | None:
    return next(iter(calculator.levels(subject)), None)


def _shifted(subject: Subject, years: int = 0, quarters: int = 0) -> Subject:
    return replace(subject, when=subject.when and subject.when.earlier(years, quarters))


def _rate_of(rate: Decimal, fact: Fact) -> str:
    return f"{stated(fact)} ({rate:+.1%})"
