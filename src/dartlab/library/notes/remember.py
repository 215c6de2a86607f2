"""Makes a note from an answer. What the checker could not support is left out, so that it is not repeated."""

import datetime as dt
import re
from collections.abc import Callable, Sequence

from dartlab.base.errors import UsageError
from dartlab.checker.verdicts import Figure
from dartlab.data.model import Entity, Fact
from dartlab.library.notes.note import KeyFigure, Note, finished, key_figure, without_citations

_NARRATIVE_CHARACTERS = 1_200
_MAX_POINTS = 6
_MAX_FIGURES = 12
_SENTENCE = re.compile(r".+?(?:[.!?。](?= |$)|$)")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]+\*\*:?|[^.!?]{1,30}:")
_LIST_MARKER = re.compile(r"\s*(?:[-*+•>]|\d+[.)])\s+")
_SECTIONS = {
    "strengths": re.compile(r"강점|장점|긍정|\bstrength|\bbull\b|\bpositives\b", re.IGNORECASE),
    "weaknesses": re.compile(
        r"약점|단점|위험|리스크|우려|\bweakness|\brisks?\b|\bbear\b|\bconcerns\b", re.IGNORECASE
    ),
}


def note_from_answer(
    answer: str,
    figures: Sequence[Figure],
    company: Entity | None,
    outcome_id: str,
    whole_fact: Callable[[str], Fact] | None = None,
) -> Note:
    """An unsaved note. `whole_fact` gives a ref's fact with its inputs, which show a later restatement."""
    supported = [(figure, figure.fact) for figure in figures if figure.verdict == "supported" and figure.fact]
    company = company or next((fact.company for _, fact in supported if fact.company), None)
    parts = _parts(
        answer, [figure for figure in figures if figure.verdict in ("contradicted", "unsupported")]
    )
    key_figures: dict[Fact, KeyFigure] = {}
    for figure, fact in supported:
        if figure.ref and whole_fact and fact.nature != "filed" and not fact.inputs:
            fact = whole_fact(figure.ref)
        made = key_figure(fact, f"{outcome_id} {figure.ref}" if figure.ref else "")
        if fact.company and fact.company != company:
            made = KeyFigure(
                f"{fact.company.name} {made.label}", made.text, made.period, made.filed, made.ref
            )
        key_figures.setdefault(fact, made)
    narrative = _opening(parts["narrative"] or parts["strengths"] + parts["weaknesses"])
    if not narrative and key_figures:  # the answer was only a table
        narrative = "; ".join(dict.fromkeys(figure.label for figure in key_figures.values()))[
            :_NARRATIVE_CHARACTERS
        ]
    if company is None:
        raise UsageError("Nothing was remembered: the answer is about no company. Name one with --company.")
    if not narrative:
        raise UsageError(
            "Nothing was remembered: no sentence of the answer is left without its unsupported figures."
        )
    return finished(
        Note(
            company=company.name,
            company_id=company.id,
            narrative=narrative,
            strengths=_points(parts["strengths"]),
            weaknesses=_points(parts["weaknesses"]),
            key_figures=tuple(key_figures.values())[:_MAX_FIGURES],
            source="an agent's answer",
            date=dt.date.today(),
        )
    )


def _parts(answer: str, doubtful: Sequence[Figure]) -> dict[str, list[str]]:
    """The answer's prose, a line at a time, by the heading that it stands under."""
    parts: dict[str, list[str]] = {"narrative": [], "strengths": [], "weaknesses": []}
    part, in_code = "narrative", False
    for line in re.finditer(r".+", answer):
        written = line[0].strip()
        in_code ^= written.startswith("```")
        if in_code or written.startswith(("|", "```", "---")):
            continue
        if _HEADING.fullmatch(written):
            named = [name for name, words in _SECTIONS.items() if words.search(written)]
            part = named[0] if len(named) == 1 else "narrative"
            continue
        marker = _LIST_MARKER.match(answer, *line.span())
        kept = "".join(
            sentence[0]
            for sentence in _SENTENCE.finditer(answer, marker.end() if marker else line.start(), line.end())
            if not any(figure.start < sentence.end() and sentence.start() < figure.end for figure in doubtful)
        )
        if kept := without_citations(kept).replace("**", "").strip():
            parts[part].append(kept)
    return parts


def _opening(lines: Sequence[str]) -> str:
    """As many whole sentences as fit. A cut in mid-sentence could change a figure."""
    text = "\n".join(lines)
    ends = [found.end() for found in re.finditer(r"[.!?。](?=\s)|$", text, re.MULTILINE)]
    return text[: max((end for end in ends if end <= _NARRATIVE_CHARACTERS), default=0)]


def _points(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, (_opening([line]) for line in lines[:_MAX_POINTS])))
