"""A verdict for each claim. In doubt it is unsupported."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from dartlab.checker import citations, explain
from dartlab.checker.bearings import Bearings
from dartlab.checker.compare import is_far_beyond, matches, values_of
from dartlab.checker.directions import (
    doubtful_direction,
    stated,
    wrong_direction,
    wrong_loss,
    wrong_movement,
    wrong_pace,
    wrong_ranking,
)
from dartlab.checker.evidence import Conversation, Evidence
from dartlab.checker.history import wrong_history
from dartlab.checker.quotations import quoted_from
from dartlab.checker.reading.claims import Claim, Reading, Subject
from dartlab.checker.reading.walk import COUNT
from dartlab.checker.recompute import Calculator, editions
from dartlab.checker.verdicts import Figure, Verdict
from dartlab.data.model import Entity, Fact
from dartlab.data.notation import write_fact
from dartlab.engines import measures
from dartlab.engines.formula import Gap

_MOST_SEARCHES = 12  # for whose value a wrong figure is; the verdicts do not depend on it


class Judge:
    def __init__(self, text: str, evidence: Evidence, companies: Iterable[Entity]) -> None:
        self._text, self._evidence = text, evidence
        self._calculator = Calculator(evidence)
        self._companies = list(companies)[:8]
        self._searches = 0
        self._stated: dict[int, Fact | None] = {}  # by where each supported figure starts
        self.established: list[Fact] = []  # what the supported figures state

    def judge(self, claim: Claim) -> Figure:
        if claim.exempt:
            return self._figure(claim, "exempt", claim.exempt)
        if claim.doubt or not claim.subjects:
            return self._figure(claim, "unsupported", claim.doubt or "it could not be read")
        figures = self._at_once(claim) or [self._judge(claim, subject) for subject in claim.subjects]
        if claim.overruled and not self._holds_as(claim, claim.overruled):
            figures.append(
                self._figure(claim, "unsupported", "it is given two periods or scopes that disagree")
            )
        stated_facts = []
        for figure in figures:
            if figure.verdict != "supported":
                return self._unless_excused(claim, figure)
            if figure.fact:
                stated_facts.append(figure.fact)
        self.established += stated_facts
        self._stated[claim.start] = figures[0].fact
        return figures[0]

    def _unless_excused(self, claim: Claim, figure: Figure) -> Figure:
        """A figure that no fact supports may yet be an assumption, or be quoted from a document."""
        if claim.assumed and not (claim.dated_here and self._is_filed(claim)):
            if claim.in_place_of_filed and self._is_filed(claim):
                reason = "it is assumed in place of a filed amount: say which future period it is for"
                return self._figure(claim, "unsupported", reason)
            return self._figure(claim, "exempt", "a stated assumption")
        if (
            figure.verdict == "unsupported"
            and not claim.doubt
            and (found := quoted_from(claim, self._evidence))
        ):
            return Figure(figure.text, claim.start, claim.end, "supported", found[0], None, found[1])
        return figure

    def false_movements(self, claims: list[Claim]) -> Iterator[Figure]:
        """A true one states no figure, so it earns nothing."""
        for claim in claims:
            if claim.doubt:
                yield self._figure(claim, "unsupported", claim.doubt)
                continue
            if claim.between:
                first, second = (self._stated.get(each.start) for each in claim.between)
                if first and second:
                    wrong = (
                        wrong_history(claim, first, self._calculator)
                        if claim.history
                        else wrong_ranking(claim, first, second)
                    )
                    if wrong:
                        yield self._figure(claim, "contradicted", wrong, first)
                continue
            facts = [
                fact
                for fact in self._calculator.levels(claim.subjects[0])
                if citations.may_state(claim, fact)
            ]
            metric = claim.subjects[0].metric
            if claim.sign and metric and not set(metric.accounts[:2]) <= {fact.account for fact in facts}:
                continue  # it may be said of the profit that is missing
            faults = [wrong_movement(claim, fact, self._calculator) for fact in facts]
            if faults and all(faults):
                yield self._figure(claim, "contradicted", faults[0], facts[0])

    def false_bearings(self, reading: Reading) -> Iterator[Figure]:
        """The words may have been misread, so a failure is a doubt and no contradiction."""
        bearings = Bearings(reading.claims if reading.bearings else [], self._calculator)
        for bearing in reading.bearings:
            if fault := bearings.fault(bearing):
                yield self._figure(Claim(bearing.start, bearing.end), "unsupported", fault)

    def _holds_as(self, claim: Claim, other: Subject) -> bool:
        subject = claim.subjects[0]
        subject = replace(subject, when=other.when or subject.when, scope=other.scope or subject.scope)
        return self._judge(claim, subject).verdict == "supported"

    def _at_once(self, claim: Claim) -> list[Figure]:
        """A cell quoted as a tool showed it, or one figure for a whole span of years, such as a CAGR."""
        if not isinstance(self._evidence, Conversation):
            return []
        fact = citations.as_shown(claim, self._evidence)
        # A cell's row may be called "fall in revenue"; a sentence's direction is part of the claim.
        if fact and matches(
            Claim(claim.start, claim.end, claim.quantity) if claim.headers or claim.assumed else claim, fact
        ):
            return [self._figure(claim, "supported", explain.supported_note(fact, fact), fact)]
        if claim.span and len({(subject.company, subject.metric) for subject in claim.subjects}) == 1:
            figure = self._judge(claim, replace(claim.subjects[-1], when=claim.span))
            return [figure] if figure.fact and figure.fact.period.kind == "span" else []
        return []

    def _is_filed(self, claim: Claim) -> bool:
        """Whether what is "assumed" of a named company or period is in fact on file, or could be."""
        subject = claim.subjects[0]
        if subject.metric is None or (
            measures.MEASURES.get(subject.metric.accounts[0], None) is not None
            and not measures.MEASURES[subject.metric.accounts[0]].formulas
        ):
            return False
        latest = max((period.year for period in self._evidence.periods(subject.company)), default=None)
        return (
            subject.when is None or subject.when.year is None or latest is None or subject.when.year <= latest
        )

    def _figure(self, claim: Claim, verdict: Verdict, reason: str, fact: Fact | None = None) -> Figure:
        ref, expected = (self._evidence.ref_of(fact), write_fact(fact)) if fact else (None, None)
        if claim.cites and fact and isinstance(self._evidence, Conversation):
            ref = next((each for each in self._evidence.refs_of(fact) if each in claim.cites), ref)
        return Figure(
            self._text[claim.start : claim.end], claim.start, claim.end, verdict, ref, expected, reason, fact
        )

    def _judge(self, claim: Claim, subject: Subject) -> Figure:
        loss = bool(subject.metric and subject.metric.loss)
        gap = ""
        try:
            worked_out = self._calculator.answers(claim, subject) if subject.company else []
        except Gap as error:
            worked_out, gap = [], f"it cannot be worked out: {error}"
        facts = [fact for fact in worked_out if citations.may_state(claim, fact)]
        is_open = not (
            subject.company
            and subject.metric
            and subject.when
            and self._calculator.pin(subject.company, subject.when)
        )
        if isinstance(self._evidence, Conversation):
            facts = self._with_conversation(claim, subject, facts, is_open, self._evidence)
        elif claim.unknown:
            facts = []
        found = []
        for fact in facts:
            for edition in (as_filed := editions(fact)):
                if matches(claim, edition, loss):
                    found.append((edition, fact, as_filed[0]))
        if found and (
            not is_open
            or claim.cites
            or claim.shared_cites
            or subject.metric == COUNT
            or len({(f.company, f.account, f.period.label, f.variant) for _, f, _ in found}) == 1
        ):
            return self._confirm(claim, subject, found)
        if found:
            return self._figure(
                claim, "unsupported", "it fits several facts: say whose it is and when, or cite one"
            )
        comparable = [
            fact
            for fact in facts
            if claim.quantity
            and (values_of(claim.quantity, fact) or (claim.quantity.currency and fact.currency))
        ]
        if comparable and subject.metric and subject.metric.loose and not claim.cites:
            filed = f"{explain.describe(comparable[0])} is {write_fact(comparable[0])}"
            return self._figure(claim, "unsupported", f"the words do not plainly name an account; {filed}")
        if comparable and (not is_open or (claim.cites and len(comparable) == 1)):
            return self._contradict(claim, subject, editions(comparable[0])[0])
        return self._figure(claim, "unsupported", self._why_not(claim, subject, worked_out, gap))

    def _with_conversation(
        self, claim: Claim, subject: Subject, facts: list[Fact], is_open: bool, evidence: Conversation
    ) -> list[Fact]:
        cited = evidence.cited(claim.cites or claim.shared_cites)
        ready = list(citations.fitting(claim, subject, cited, evidence, self._calculator))
        if not (ready and claim.cites):
            ready += citations.fitting(claim, subject, None, evidence, self._calculator)
        if is_open and subject.metric and (claim.operation != "level" or not ready):
            pool = cited or [
                fact for account in subject.metric.accounts for fact in evidence.by_account.get(account, ())
            ]
            for settled in citations.subjects_left_open(subject, pool):
                try:
                    facts += [
                        fact
                        for fact in self._calculator.answers(claim, settled)
                        if citations.may_state(claim, fact)
                    ]
                except Gap:
                    continue
        # A change that the evidence holds ready is not worked out a second time.
        held = {(fact.company, fact.period.label, fact.value) for fact in ready}
        facts = [
            *ready,
            *(fact for fact in facts if (fact.company, fact.period.label, fact.value) not in held),
        ]
        return [
            fact for fact in facts if not (claim.unknown and citations.unexplained(claim, fact, evidence))
        ]

    def _confirm(self, claim: Claim, subject: Subject, found: list[tuple[Fact, Fact, Fact]]) -> Figure:
        """`found` has each edition that matches, with its fact and that fact's latest edition."""
        evidence = self._evidence
        if isinstance(evidence, Conversation) and claim.cites:
            fitting = [each for each in found if citations.cites_fit(claim.cites, each[1], evidence)]
            if not fitting:
                others = evidence.cited(claim.cites[:1])
                what = f"is {explain.describe(others[0])}" if len(others) == 1 else "does not hold it"
                reason = (
                    f"the figure is {explain.describe(found[0][1])}, but the cited {claim.cites[0]} {what}"
                )
                return self._figure(claim, "unsupported", reason, found[0][0])
            found = fitting
        edition, fact, latest = found[0]
        if is_far_beyond(claim, edition.value, loose=bool(subject.metric and subject.metric.loose)):
            return self._figure(
                claim, "unsupported", f"it may be said of something else: {stated(edition)}", edition
            )
        if claim.operation == "level" and (claim.direction or claim.merit):
            if wrong := wrong_direction(claim, subject, fact, self._calculator):
                return self._figure(claim, "contradicted", wrong, edition)
            if doubt := doubtful_direction(claim, subject, fact, self._calculator):
                return self._figure(claim, "unsupported", doubt, edition)
        if claim.operation != "level" and (wrong := wrong_loss(subject, edition)):
            return self._figure(claim, "contradicted", wrong, edition)
        if claim.pace and (wrong := wrong_pace(claim, subject, fact, self._calculator)):
            return self._figure(claim, "contradicted", wrong, edition)
        return self._figure(claim, "supported", explain.supported_note(edition, latest), edition)

    def _contradict(self, claim: Claim, subject: Subject, fact: Fact) -> Figure:
        cause = explain.slip(claim, fact)
        if not cause and self._searches < _MOST_SEARCHES:
            self._searches += 1
            cause = explain.whose_value(claim, subject, self._calculator, self._companies)
        reason = f"{explain.describe(fact)} is {write_fact(fact)}" + (f"; {cause}" if cause else "")
        return self._figure(claim, "contradicted", reason, fact)

    def _why_not(self, claim: Claim, subject: Subject, worked_out: list[Fact], gap: str) -> str:
        where = "this conversation's evidence" if self._evidence.in_conversation else "the stored filings"
        if claim.unknown:
            words = " ".join(list(dict.fromkeys(claim.unknown))[:3])
            return f'"{words}" may change what it measures, and nothing in {where} is called that'
        if claim.forecast:
            return f"it is stated as a forecast, and nothing in {where} estimates it"
        if any(fact.nature in {"assumed", "estimate"} for fact in worked_out):
            return "it is stated as a filed figure, but the evidence has only an estimate"
        missing = [
            name
            for name, part in (
                ("company", subject.company),
                ("account", subject.metric),
                ("period", subject.when),
            )
            if part is None
        ]
        if missing:
            settles = f", and no one fact in {where} fits it" if self._evidence.in_conversation else ""
            return f"the text does not say which {' or '.join(missing)} it is of{settles}"
        if subject.company and not self._evidence.has(subject.company):
            advice = (
                "" if self._evidence.in_conversation else f"; run `dartlab data sync {subject.company.code}`"
            )
            return f"there is nothing on {subject.company.name} in {where}{advice}"
        if worked_out:
            return f"it is not the kind of figure that {explain.describe(worked_out[0])} is"
        if claim.operation != "level" and claim.against is None:
            return "the text does not say what it is measured against"
        if claim.against and claim.operation != "level" and self._calculator.levels(subject):
            subject = self._calculator.baseline_of(subject, claim.against)
            if not gap and self._calculator.levels(subject):
                return f"it is not clear what is set against {explain.describe_subject(subject)}"
        return gap or f"{explain.describe_subject(subject)} is not in {where}"
