"""The result as JSON, with the facts behind each figure, and the later check of those against the store."""

import msgspec
from msgspec.structs import replace

from dartlab.base.errors import UsageError
from dartlab.checker.explain import describe
from dartlab.checker.recompute import leaves
from dartlab.checker.verdicts import Figure
from dartlab.data.model import Fact
from dartlab.data.notation import write_fact
from dartlab.library.verification import Verification, stored_version
from dartlab.research.export.contents import Contents
from dartlab.research.result import Quality


class _Saved(msgspec.Struct):
    answer: str
    quality: Quality


class Recheck(Verification, rename="camel"):
    restated: list[Figure] = msgspec.field(default_factory=list)  # since the export


def write(contents: Contents) -> bytes:
    record = {
        "question": contents.question,
        "exportedAt": contents.exported_at,
        **msgspec.to_builtins(contents.result),
        "footnotes": [
            {"start": note.start, "end": note.end, "text": note.text, "sources": note.sources}
            for note in contents.footnotes
        ],
        "artifacts": contents.artifacts,
    }
    return msgspec.json.format(msgspec.json.encode(record)) + b"\n"


def recheck(content: str) -> tuple[str, Recheck]:
    """An export's answer, and its figures as the store has them now."""
    try:
        saved = msgspec.json.decode(content, type=_Saved)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"This is not an answer that DartLab exported as JSON: {error}") from None
    if any(saved.answer[figure.start : figure.end] != figure.text for figure in saved.quality.figures):
        raise UsageError("The answer was edited after the export. Save it as text and verify that.")
    checked = [_recheck(figure) for figure in saved.quality.figures]
    figures = [figure for figure, _ in checked]
    lost = sum(then.verdict != now.verdict for then, now in zip(saved.quality.figures, figures, strict=True))
    reasons = [f"when exported: {reason}" for reason in saved.quality.reasons]
    if saved.quality.status != "verified" and not reasons:
        reasons.append(f"when exported: {saved.quality.status}")
    if lost:
        reasons.append(f"the store does not support {lost} of the figures now")
    restated = [figure for figure, changed in checked if changed]
    return saved.answer, Recheck("unverified" if reasons else "verified", figures, reasons, restated)


def _recheck(figure: Figure) -> tuple[Figure, bool]:
    if figure.verdict != "supported" or figure.fact is None:
        return figure, False
    notes, withdrawn = [], False
    for then in dict.fromkeys(leaf for leaf in leaves(figure.fact) if _is_filed(leaf)):
        now = stored_version(then)
        if now is None:
            reason = f"it cannot be checked again: {describe(then)} is not in the stored filings"
            return replace(figure, verdict="unsupported", reason=reason), False
        if now.value not in {then.value, *(vintage.value for vintage in then.vintages)}:
            filed = f" in the filing of {now.source.date}" if now.source and now.source.date else ""
            notes.append(f"{describe(then)} was {write_fact(then)} and is {write_fact(now)}{filed}")
            # An amendment replaces its original; a later report's comparative stands beside it.
            withdrawn |= then.value not in {vintage.value for vintage in now.vintages}
    if not notes:
        return figure, False
    reason = f"restated since the export: {'; '.join(notes)}"
    return replace(figure, verdict="contradicted" if withdrawn else "supported", reason=reason), True


def _is_filed(fact: Fact) -> bool:
    return (
        fact.company is not None
        and fact.period.kind != "day"
        and (fact.nature == "filed" or bool(fact.vintages))
    )
