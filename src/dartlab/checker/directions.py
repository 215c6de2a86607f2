"""Whether an account moved the way that the words say. Where the evidence cannot tell, nothing is said."""

from msgspec.structs import replace

from dartlab.checker.compare import rising
from dartlab.checker.explain import describe
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import Calculator, editions
from dartlab.data.model import Fact
from dartlab.data.notation import write_fact
from dartlab.engines import measures
from dartlab.engines.formula import Gap


def doubtful_direction(claim: Claim, subject: Subject, fact: Fact, calculator: Calculator) -> str:
    """A quarter "rose" on the year or on the quarter. One says no, and the other is not at hand."""
    if claim.against or not fact.period.quarter or not (claim.direction or claim.merit):
        return ""
    if _pairs(claim, subject, fact, calculator):
        return ""
    each_way = (replace(claim, against=base) for base in usual_bases(fact))
    wrong = next(filter(None, (wrong_direction(each, subject, fact, calculator) for each in each_way)), "")
    return wrong and f"on the one earlier period at hand, {wrong}"


def wrong_direction(claim: Claim, subject: Subject, fact: Fact, calculator: Calculator) -> str:
    """ "Rose to X" must have risen."""
    as_loss = bool(subject.metric and subject.metric.loss)
    expected = rising(claim, fact.account, as_loss or (claim.sign < 0 and fact.value < 0))
    if not (expected and (pairs := _pairs(claim, subject, fact, calculator))):
        return ""
    if all(later.value < 0 < earlier.value for earlier, later in pairs) and claim.sinks:
        return ""  # "tumbled to a loss"
    if not (as_loss or claim.merit) and any(
        earlier.value < 0 and later.value < 0 for earlier, later in pairs
    ):
        return ""  # a negative figure "grows" either way
    try:
        changes = [edition for pair in pairs for edition in editions(measures.difference(*pair))]
    except Gap:
        return ""
    if not changes or any(change.value * expected > 0 for change in changes):
        return ""
    return f"the direction is wrong: {stated(changes[0].inputs[1])}"


def wrong_pace(claim: Claim, subject: Subject, rate: Fact, calculator: Calculator) -> str:
    """ "Growth slowed to X" must have slowed."""
    when = subject.when and calculator.pin(subject.company, subject.when)
    if when is None:
        return ""
    befores = [when.earlier(years=1), *([when.earlier(quarters=1)] if when.quarter else [])]
    rates: list[Fact] = []
    for before in [claim.pace_since] if claim.pace_since else befores:
        try:
            rates += calculator.answers(claim, replace(subject, when=before))
        except Gap:
            return ""
    if not rates or any((rate.value - each.value) * claim.pace > 0 for each in rates):
        return ""
    return f"the direction is wrong: {stated(rates[0])}"


def wrong_ranking(claim: Claim, first: Fact, second: Fact) -> str:
    """Of two figures that the text states, and that are each right."""
    if (first.unit, first.currency) != (second.unit, second.currency):
        return ""
    metric, negatives = claim.subjects[0].metric, sum(fact.value < 0 for fact in (first, second))
    as_loss = bool(metric and metric.loss)
    if not claim.merit and negatives == (1 if as_loss else 2):
        return ""  # a negative figure "grows" either way
    if (first.value - second.value) * rising(claim, first.account, as_loss) > 0:
        return ""
    return f"the direction is wrong: {stated(first)}, and {stated(second)}"


def wrong_loss(subject: Subject, change: Fact) -> str:
    """ "The operating loss fell 38%" needs a loss."""
    compared = change.inputs if subject.metric and subject.metric.loss else ()
    if not compared or any(each.value < 0 or each.formula == "0 - {0}" for each in compared):
        return ""
    return f"the sign is wrong: {stated(compared[0])}"


def wrong_movement(claim: Claim, fact: Fact, calculator: Calculator) -> str:
    """For a rise, a fall or a turn to profit or loss that has no figure."""
    subject = claim.subjects[0]
    if not claim.sign:
        wrong = wrong_direction(claim, subject, fact, calculator)
        return wrong and f"{wrong}, and {stated(fact)}"
    if not _has_sign(fact, claim.sign):
        return f"the sign is wrong: {stated(fact)}"
    before = -claim.sign if claim.turned else claim.sign
    for back in range(1, claim.streak + claim.turned):
        pairs = _pairs(replace(claim, against=Subject(when=When(years_back=back))), subject, fact, calculator)
        if pairs and not fact.period.quarter and not _has_sign(pairs[0][0], before):
            return f"the streak is broken: {stated(pairs[0][0])}"
    earlier = (
        [pair[0] for pair in _pairs(claim, subject, fact, calculator)] if claim.turned or claim.lasts else []
    )
    if earlier and not any(_has_sign(each, before) for each in earlier):
        return f"there was {'no' if claim.turned else 'a'} turn: {stated(earlier[0])}"
    return ""


def usual_bases(fact: Fact) -> list[Subject]:
    """The year before, and for a quarter the quarter before as well."""
    whens = [When(years_back=1), *([When(quarters_back=1)] if fact.period.quarter else [])]
    return [Subject(when=when) for when in whens]


def _pairs(claim: Claim, subject: Subject, fact: Fact, calculator: Calculator) -> list[tuple[Fact, Fact]]:
    """The fact with each thing that it may be compared with; none if any of them is missing."""
    found = []
    for baseline in [claim.against] if claim.against else usual_bases(fact):
        pair = next(
            (each for each in calculator.pairs(subject, baseline) if each[1].account == fact.account), None
        )
        if pair is None:
            return []
        found.append(pair)
    return found


def _has_sign(fact: Fact, sign: int) -> bool:
    return any(edition.value * sign > 0 for edition in editions(fact))


def stated(fact: Fact) -> str:
    return f"{describe(fact)} is {write_fact(fact)}"
