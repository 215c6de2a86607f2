"""One ref, opened: its table, its formula and inputs, and the same figure in other periods."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

import msgspec

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.base.home import isolated_data
from dartlab.data.model import Fact
from dartlab.data.notation import write_fact
from dartlab.data.statements.periods import Freq
from dartlab.evidence.journal import Journal
from dartlab.evidence.outcomes import OutcomeLedger
from dartlab.evidence.refs import Ref
from dartlab.research import demo

_HISTORY: dict[str, tuple[Freq, int]] = {"year": ("Y", 10), "quarter": ("Q", 12), "ttm": ("TTM", 12)}


class Input(msgspec.Struct):
    ref: Ref
    text: str


class HistoryPoint(msgspec.Struct):
    period: str
    value: Decimal
    text: str
    current: bool


class EvidenceView(msgspec.Struct, rename="camel"):
    outcome_id: str
    ref: Ref
    text: str | None  # the value, written out
    formula: str | None  # over the inputs' refs: "v2 / v1 * 100"
    inputs: list[Input]
    table: Ref | None  # the table in which the model read it
    history: list[HistoryPoint]


def open_evidence(journal: Journal, outcome_id: str, ref_id: str) -> EvidenceView:
    ref = journal.resolve(outcome_id, ref_id)
    refs = {each.id: each for each in journal.outcome_refs(outcome_id)}
    inputs = [refs[each] for each in ref.inputs if each in refs]
    fact = ref.fact
    with isolated_data(demo.data_folder() if _is_demo(journal, outcome_id) else None):
        history = _history(fact, refs) if fact else []
    return EvidenceView(
        outcome_id=outcome_id,
        ref=ref,
        text=write_fact(fact) if fact else None,
        formula=fact.formula.format(*ref.inputs) if fact and fact.formula and ref.inputs else None,
        inputs=[Input(each, write_fact(each.fact)) for each in inputs if each.fact],
        table=next((each for each in refs.values() if each.grid and ref_id in each.members), None),
        history=history,
    )


def _is_demo(journal: Journal, outcome_id: str) -> bool:
    try:
        return OutcomeLedger(journal.database).get(outcome_id).runtime_id == demo.RUNTIME_ID
    except NotFoundError:  # evidence from `dartlab call` or `dartlab mcp`
        return False


def _history(fact: Fact, refs: Mapping[str, Ref]) -> list[HistoryPoint]:
    def line_of(each: Fact) -> object:
        return each.company, each.account, each.scope, each.currency, each.variant, each.period.kind

    seen = [ref.fact for ref in refs.values() if ref.fact]
    # Later entries win: the evidence that was given outranks what the store says today.
    points = {
        each.period.label: each for each in (*_stored(fact), *seen, fact) if line_of(each) == line_of(fact)
    }
    return [
        HistoryPoint(each.period.label, each.value, write_fact(each), each is fact)
        for each in sorted(points.values(), key=lambda each: each.period.end)
    ]


def _stored(fact: Fact) -> list[Fact]:
    """The same account or measure in the latest periods, from the store as it is now."""
    from dartlab.data.statements.load import load_book
    from dartlab.engines.figures import Basis
    from dartlab.library.statements import read_figure

    if fact.company is None or fact.scope is None or fact.variant or fact.period.kind not in _HISTORY:
        return []
    freq, count = _HISTORY[fact.period.kind]
    found = []
    with suppress(DartLabError):  # the statements have since been removed; the evidence still opens
        book = load_book(fact.company)
        basis = Basis(book, fact.scope, "latest", None)
        for period in book.periods(freq, fact.scope)[-count:]:
            with suppress(DartLabError):  # not reported then
                found.append(read_figure(basis, fact.account, period.label))
    return found
