"""What every format shows: the answer, a footnote for each figure, and the saved tables and charts."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from dartlab.checker.verdicts import Figure
from dartlab.data.model import Fact, Source
from dartlab.evidence.refs import REF_ID_PATTERN, Ref
from dartlab.research.coverage import sources_of
from dartlab.research.result import AskResult

MARKS = {"supported": "✓", "contradicted": "✗", "unsupported": "?"}
NOT_COVERED = "The check covers figures, audit opinions and citations, not reasoning or qualitative remarks."
_CITATION = re.compile(rf" ?\[({REF_ID_PATTERN}(?:[,; ]+{REF_ID_PATTERN})*)\](?!\()")


@dataclass(frozen=True)
class Footnote:
    number: int
    start: int
    end: int
    figure: Figure | None  # None for a cited document
    text: str
    sources: list[Source]


@dataclass(frozen=True)
class Artifact:
    title: str
    rows: list[tuple[str, str, str]]  # series, period and value; a chart's are the points that it plots
    spec: object | None


@dataclass(frozen=True)
class Contents:
    question: str
    result: AskResult  # its figures' facts have their inputs
    refs: Sequence[Ref]
    footnotes: list[Footnote]
    artifacts: list[Artifact]
    exported_at: dt.datetime

    @property
    def badge(self) -> str:
        quality = self.result.quality
        return quality.status + (f" ({'; '.join(quality.reasons)})" if quality.reasons else "")

    def annotated(self, annotate: Callable[[Footnote, str], str]) -> str:
        """The answer with each footnoted stretch rewritten. Refs mean nothing in a file, so they go."""
        answer, parts, done = self.result.answer, [], 0
        for note in self.footnotes:
            if note.start >= done:
                written = answer[note.start : note.end] if note.figure else ""
                parts += [_CITATION.sub("", answer[done : note.start]), annotate(note, written)]
                done = note.end
        return "".join([*parts, _CITATION.sub("", answer[done:])])


def link_of(source: Source) -> str:
    return source.url if re.fullmatch(r"https?://[^\s<>\"]+", source.url) else ""


def gather(question: str, result: AskResult, refs: Sequence[Ref]) -> Contents:
    by_id = {ref.id: ref for ref in refs}
    ids = {ref.fact: ref.id for ref in refs if ref.fact}
    built: dict[Fact, Fact] = {}

    def whole(fact: Fact) -> Fact:
        if fact not in built:
            own = by_id[ids[fact]].inputs if fact in ids else ()
            inputs = fact.inputs or [
                each for ref_id in own if ref_id in by_id and (each := by_id[ref_id].fact)
            ]
            built[fact] = replace(fact, inputs=tuple(map(whole, inputs)))
        return built[fact]

    figures = [replace(figure, fact=figure.fact and whole(figure.fact)) for figure in result.quality.figures]
    found: list[tuple[int, int, Figure | None, str, list[Source]]] = []
    for figure in figures:
        if figure.verdict != "exempt":
            document = by_id[figure.ref].document if figure.ref in by_id else None
            sources = sources_of(figure.fact) if figure.fact else [document.source] if document else []
            found.append((figure.start, figure.end, figure, f"{figure.verdict}: {figure.reason}", sources))
    for citation in _CITATION.finditer(result.answer):
        cited = [
            by_id[ref_id].document for ref_id in re.findall(REF_ID_PATTERN, citation[1]) if ref_id in by_id
        ]
        if documents := [document for document in cited if document]:
            titles = "; ".join(document.title for document in documents)
            found.append((*citation.span(), None, titles, [document.source for document in documents]))
    found.sort(key=lambda note: note[0])
    return Contents(
        question,
        replace(result, quality=replace(result.quality, figures=figures)),
        refs,
        [Footnote(number, *note) for number, note in enumerate(found, 1)],
        [_artifact(ref) for ref in refs if ref.kind == "artifact" and ref.detail],
        dt.datetime.now(dt.UTC).replace(microsecond=0),
    )


def _artifact(ref: Ref) -> Artifact:
    detail = msgspec.to_builtins(ref.detail)
    spec = detail.get("spec")
    rows = detail.get("rows") or (spec or {}).get("data", {}).get("values", [])
    cells = [
        (str(row.get("series", "")), str(row.get("period", "")), str(row.get("text", ""))) for row in rows
    ]
    return Artifact(ref.title, cells, spec)
