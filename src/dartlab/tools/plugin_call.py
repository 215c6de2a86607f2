"""Runs a user's function. Facts and Reports that it returns become evidence; anything else is only text."""

from typing import Any

import msgspec

from dartlab.data.model import Fact
from dartlab.engines.report import Report, Row, Table
from dartlab.tools.paging import fitted
from dartlab.tools.plugins import Plugin
from dartlab.tools.render import render
from dartlab.tools.turn import CallContext


def run_plugin(plugin: Plugin, arguments: dict[str, Any], call: CallContext) -> str:
    if plugin.requires_company:
        from dartlab.library.company import Company

        first = next(iter(arguments))
        arguments[first] = Company(arguments[first])
    result = plugin.function(**arguments)
    if report := _as_report(plugin.name, result):
        return render(report, call, pageable=False)
    text = fitted(_as_text(result), 7_500)
    with call.recording() as recorder:
        ref_id = recorder.other("execution", plugin.name, {"output": text})
    return f"{plugin.name} returned [{ref_id}] (plain output: its numbers are not filing evidence)\n{text}"


def _as_report(title: str, result: object) -> Report | None:
    if isinstance(report := getattr(result, "report", result), Report):
        return report
    items = result if isinstance(result, list | tuple) else [result]
    facts = [item for item in items if isinstance(item, Fact)]
    if not facts or len(facts) < len(items):
        return None
    rows = tuple(
        Row(fact.label, (fact.company.name if fact.company else "", fact.period.label, fact))
        for fact in facts
    )
    return Report(title, (Table(title, ("company", "period", "value"), rows),))


def _as_text(result: object) -> str:
    return (
        msgspec.json.encode(result, enc_hook=str).decode() if isinstance(result, dict | list) else str(result)
    )
