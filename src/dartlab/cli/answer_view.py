"""A finished run: the answer on stdout; its faults, sources and badge on stderr."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from dartlab.checker.verdicts import Figure
from dartlab.cli.output import console, printable, progress, say
from dartlab.research.live_text import UNCHECKED
from dartlab.research.result import AskResult

_BADGES = {"verified": ("ok", "green"), "unverified": ("unverified", "yellow"), "failed": ("failed", "red")}
_MARKS = {"contradicted": "✗", "unsupported": "?"}
_MOST_SOURCES = 8


def print_answer(result: AskResult, streamed: str = "") -> None:
    if streamed:
        # The end of what was streamed is the start of the answer, unless it turned out to be commentary.
        starts = (0, *(at + 2 for at in range(len(streamed)) if streamed.startswith("\n\n", at)))
        shown = next((streamed[at:] for at in starts if result.answer.startswith(streamed[at:])), None)
        say(UNCHECKED + result.answer if shown is None else result.answer[len(shown) :])
    elif result.answer and sys.stdout.isatty():
        from rich.markdown import Markdown

        console().print(Markdown(printable(_marked(result)), hyperlinks=False))
    elif result.answer:
        say(result.answer)


def _marked(result: AskResult) -> str:
    parts, done = [], 0
    for figure in sorted(_faults(result), key=lambda figure: figure.end):
        parts += [result.answer[done : figure.end], f" `{_MARKS[figure.verdict]}`"]
        done = figure.end
    return "".join([*parts, result.answer[done:]])


def _faults(result: AskResult) -> list[Figure]:
    return [figure for figure in result.quality.figures if figure.verdict in _MARKS]


def print_verdict(result: AskResult, already_said: Sequence[str] = ()) -> None:
    progress("")
    for line in _details(result):
        if line not in already_said:
            progress(line)
    word, colour = _BADGES[result.quality.status]
    if sys.stderr.isatty():
        console(stderr=True).print(f"verify: {word}", style=f"bold {colour}")
    else:
        progress(f"verify: {word}")


def _details(result: AskResult) -> Iterator[str]:
    if result.status != "completed":
        ending = "Error" if result.status == "failed" else result.status.title()
        yield f"{ending}: {result.error}" if result.error else f"{ending}."
    yield from result.notices
    for figure in _faults(result):
        yield f"{_MARKS[figure.verdict]} {figure.text}: {figure.verdict}. {figure.reason}"
    if result.status == "completed":
        yield from (f"- {reason}" for reason in result.quality.reasons)
    yield from _sources(result)
    counts = Counter(figure.verdict for figure in result.quality.figures if figure.verdict != "exempt")
    if counts:
        yield "Figures: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    if first := next((figure.ref for figure in result.quality.figures if figure.ref), None):
        yield f"Evidence: dartlab evidence {result.outcome_id} {first}"


def _sources(result: AskResult) -> Iterator[str]:
    from dartlab.research.coverage import describe_source, sources_of

    sources = dict.fromkeys(
        f"{describe_source(source)} {source.url}".strip()
        for figure in result.quality.figures
        if figure.fact
        for source in sources_of(figure.fact)
    )
    cited = (ref for ref in result.refs if ref.kind in ("doc", "web") and f"[{ref.id}]" in result.answer)
    sources |= dict.fromkeys(f"{ref.source} {ref.url or ''}".strip() for ref in cited)
    yield from (f"Source: {source}" for source in list(sources)[:_MOST_SOURCES])
    if len(sources) > _MOST_SOURCES:
        yield f"Source: and {len(sources) - _MOST_SOURCES} more; --export lists them all"
