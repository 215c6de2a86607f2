"""What an audit found, as tables with one column for each runtime and mode."""

import datetime as dt
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from dartlab.cli.auditing.trial import Trial
from dartlab.research.result import AskResult
from dartlab.runtime.turn import Usage

_NOT_SCORED = "not scored"


class Audit(msgspec.Struct, rename="camel"):
    version: str
    started_at: dt.datetime
    scripted: list[str]  # the runtimes whose answers come from a script
    planned: int
    trials: list[Trial] = []


class Section(NamedTuple):
    title: str
    columns: list[str]
    rows: dict[str, list[str]]
    answers: list[str]  # one for each column, or none


def cautions(audit: Audit) -> list[str]:
    found = ["A badge says whether the figures match the filings. It does not say that the analysis is good."]
    if audit.scripted:
        found.append(
            f"Scripted: {', '.join(audit.scripted)}. Those runs test no model, so they are not scored."
        )
    else:
        found.append("If a script stood in for the model, these counts do not measure answer quality.")
    if len(audit.trials) < audit.planned:
        found.append(f"Unfinished: {len(audit.trials)} of {audit.planned} runs were made.")
    return found


def summary(audit: Audit) -> Section:
    groups: dict[str, list[Trial]] = {}
    for trial in audit.trials:
        groups.setdefault(_column(trial), []).append(trial)
    totals = [_totals(trials, trials[0].runtime_id in audit.scripted) for trials in groups.values()]
    return Section("Summary", list(groups), _side_by_side(totals), [])


def by_question(audit: Audit) -> list[Section]:
    groups: dict[str, list[Trial]] = {}
    for trial in audit.trials:
        groups.setdefault(f"{trial.number}. {trial.question}", []).append(trial)
    return [
        Section(
            title,
            list(map(_column, trials)),
            _side_by_side(list(map(_details, trials))),
            [trial.result.answer if trial.result else "" for trial in trials],
        )
        for title, trials in groups.items()
    ]


def _column(trial: Trial) -> str:
    return f"{trial.runtime_id}, {trial.mode}"


def _side_by_side(columns: Sequence[dict[str, str]]) -> dict[str, list[str]]:
    labels = dict.fromkeys(label for column in columns for label in column)
    rows = {label: [column.get(label, "") for column in columns] for label in labels}
    return {label: cells for label, cells in rows.items() if any(cells)}


def _totals(trials: Sequence[Trial], scripted: bool) -> dict[str, str]:
    results = [trial.result for trial in trials if trial.result]
    scores = {
        "Verified": _share(
            bool(trial.result and trial.result.quality.status == "verified") for trial in trials
        ),
        "Figures": _verdicts(results),
        "Claim cells covered": _share(
            cell in result.quality.covered_claim_cells
            for result in results
            for cell in result.quality.required_claim_cells
        ),
        "Expected figures stated": _share(stated for trial in trials for stated in trial.expected.values()),
    }
    calls = [call for result in results for call in result.runtime_coverage.calls]
    return {
        "Completed": _share(trial.status == "completed" for trial in trials),
        **(dict.fromkeys(scores, _NOT_SCORED) if scripted else scores),
        "Tool calls": f"{len(calls)}, of which {sum(not call.ok for call in calls)} failed",
        "Median time": f"{statistics.median(trial.seconds for trial in trials):.1f} s",
        **_spending(results),
        "Server warnings": str(sum(len(trial.server_warnings) for trial in trials)),
    }


def _details(trial: Trial) -> dict[str, str]:
    first_text = (
        "" if trial.first_text_seconds is None else f", first text at {trial.first_text_seconds:.1f} s"
    )
    return {
        "Status": trial.status,
        "Error": trial.error or "",
        **(_result_details(trial.result) if trial.result else {}),
        "Expected": "\n".join(
            f"{figure}: {'stated' if stated else 'MISSING'}" for figure, stated in trial.expected.items()
        ),
        "Time": f"{trial.seconds:.1f} s{first_text}",
        "Server warnings": "\n".join(trial.server_warnings),
    }


def _result_details(result: AskResult) -> dict[str, str]:
    quality = result.quality
    return {
        "Badge": "\n".join([quality.status, *quality.reasons]),
        "Figures": _verdicts([result]),
        "Doubtful figures": "\n".join(
            f"{figure.text}: {figure.verdict}. {figure.reason}"
            for figure in quality.figures
            if figure.verdict in ("contradicted", "unsupported")
        ),
        "Claim cells": "\n".join(
            f"{cell.target} {cell.metric} {cell.period}".strip()
            + (": covered" if cell in quality.covered_claim_cells else ": MISSING")
            for cell in quality.required_claim_cells
        ),
        "Tool calls": "\n".join(
            (call.capability or call.tool) + ("" if call.ok else ": FAILED")
            for call in result.runtime_coverage.calls
        )
        or "none",
        **_spending([result]),
        "Notices": "\n".join(result.notices),
        "Outcome": result.outcome_id,
    }


def _share(checks: Iterable[bool]) -> str:
    made = list(checks)
    return f"{sum(made)} of {len(made)}" if made else ""


def _verdicts(results: Sequence[AskResult]) -> str:
    counts = Counter(figure.verdict for result in results for figure in result.quality.figures)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def _spending(results: Sequence[AskResult]) -> dict[str, str]:
    usage = sum((result.usage for result in results), Usage())
    counts = (("in", usage.input_tokens), ("out", usage.output_tokens))
    return {
        "Model": ", ".join(sorted({result.usage.model for result in results if result.usage.model})),
        "Tokens": ", ".join(f"{count:,} {way}" for way, count in counts if count is not None)
        or "not reported",
        "Cost": "" if usage.cost_usd is None else f"${usage.cost_usd:.4f}",
    }
