"""The checker's one entry point: find every figure in a text, work out what it claims, and judge that."""

import datetime as dt
import gc
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, filterfalse

from msgspec import Struct, field

from dartlab.checker.documents import DocumentJudge
from dartlab.checker.evidence import Evidence
from dartlab.checker.judge import Judge
from dartlab.checker.reading.claims import Claim, Context
from dartlab.checker.reading.lexicon import Lexicon, Names
from dartlab.checker.reading.quantities import Quantity
from dartlab.checker.reading.reader import Reader
from dartlab.checker.verdicts import Figure
from dartlab.data.model import Document, Fact

MAX_CHARACTERS = 100_000


class Findings(Struct):
    figures: list[Figure] = field(default_factory=list)
    refusal: str = ""  # why the text was not checked
    facts: list[Fact] = field(default_factory=list)  # what its supported figures state
    documents: list[Document] = field(default_factory=list)
    names_a_company: bool = False

    @property
    def reasons(self) -> list[str]:
        """Why the text is not verified; empty if it is."""
        verdicts = [figure.verdict for figure in self.figures]
        counts = {verdict: verdicts.count(verdict) for verdict in ("contradicted", "unsupported")}
        faults = [
            f"{count} {verdict} figure{'s' * (count > 1)}" for verdict, count in counts.items() if count
        ]
        return [self.refusal] if self.refusal else faults


@contextmanager
def _without_collections() -> Iterator[None]:
    """A long text makes many objects that live to the end. Collecting would add a third to its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collections()
def check(
    text: str,
    evidence: Evidence,
    names: Names,
    *,
    context: Context | None = None,
    asked: list[Quantity] | None = None,
) -> Findings:
    """`context` and `asked` are the subject and the numbers of the question that the text answers."""
    if len(text) > MAX_CHARACTERS:
        return Findings(
            refusal=f"the text has {len(text):,} characters, and the checker reads at most {MAX_CHARACTERS:,}"
        )
    lexicon = Lexicon(names, evidence.has, evidence.labels)
    reading = Reader(
        lexicon, dt.date.today().year, context.copy() if context else Context(), asked or []
    ).read(text)
    companies = dict.fromkeys(
        subject.company for claim in reading.claims for subject in claim.subjects if subject.company
    )
    judge, documents = Judge(text, evidence, companies), DocumentJudge(text, evidence)
    about_documents = sorted(documents.judge(reading.remarks), key=lambda figure: figure.start)
    starts = [figure.start for figure in about_documents]
    figures = list(about_documents)

    def is_in_a_document_claim(claim: Claim) -> bool:
        around = bisect_right(starts, claim.start)
        return bool(around and claim.exempt and claim.end <= about_documents[around - 1].end)

    figures += map(
        judge.judge, filterfalse(is_in_a_document_claim, reading.claims) if starts else reading.claims
    )
    false_words = chain(judge.false_movements(reading.movements), judge.false_bearings(reading))
    # Two passes may find fault with one word; the first one's reason stands.
    figures += {figure.start: figure for figure in reversed(list(false_words))}.values()
    for start, end, ref_ids in reading.citations:
        if not evidence.in_conversation:
            figures.append(
                Figure(
                    text[start:end],
                    start,
                    end,
                    "exempt",
                    reason="a citation, of a conversation that is not at hand",
                )
            )
        elif invented := [ref_id for ref_id in ref_ids if ref_id not in evidence.refs]:
            figures.append(
                Figure(
                    text[start:end],
                    start,
                    end,
                    "unsupported",
                    reason=f"there is no ref {', '.join(invented[:5])} in this conversation",
                )
            )
    figures.sort(key=lambda figure: figure.start)
    return Findings(figures, "", judge.established, documents.established, bool(companies))
