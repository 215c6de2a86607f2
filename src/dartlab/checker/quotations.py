"""Figures that are quoted from a filing's text."""

import re

from dartlab.checker.evidence import Evidence
from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.lexicon import squeeze
from dartlab.checker.reading.quantities import read_quantity
from dartlab.data.model import Document

_FILED = ("filing", "section", "audit_opinion", "key_audit_matter")


def quoted_from(claim: Claim, evidence: Evidence) -> tuple[str, str] | None:
    """The cited filing, if one of its lines has this very figure and the words that say what it is."""
    quantity, subject = claim.quantity, claim.subjects[0]
    names = [squeeze(word) for word in claim.unknown]
    if quantity is None or quantity.bound or not (names or claim.lead):
        return None
    for ref_id in claim.cites or claim.shared_cites:
        document = ref.document if (ref := evidence.refs.get(ref_id)) else None
        if (
            not document
            or document.kind not in _FILED
            or (subject.company and document.company != subject.company)
        ):
            continue
        year = subject.when.year if subject.when and claim.dated_here else None
        for line in re.split(r"\n|(?<=[.다])\s", document.text):
            squeezed = squeeze(line)
            dated = year is None or str(year) in line or (document.period and document.period.year == year)
            if dated and all(name in squeezed for name in (*names, *claim.lead)) and _has_figure(line, claim):
                return ref_id, f"quoted from {title_of(document)}"
    return None


def _has_figure(line: str, claim: Claim) -> bool:
    wanted = claim.quantity
    assert wanted is not None
    for start in re.finditer(r"(?<![0-9.,])[-△$]?[0-9]", line[:5000]):
        if found := read_quantity(line, start.start()):
            same_kind = found[0].kind == wanted.kind and found[0].currency == wanted.currency
            if (
                same_kind
                and found[0].sign == wanted.sign
                and abs(found[0].size - wanted.size) * 2 <= wanted.step
            ):
                return True
    return False


def title_of(document: Document) -> str:
    words = [
        document.company.name if document.company else "",
        document.period.label if document.period else "",
        document.title,
    ]
    return " ".join(filter(None, words)) + (f" ({document.source.date})" if document.source.date else "")
