"""The SaveArtifact tool: tables and Vega-Lite charts whose every number comes from a ref."""

from collections.abc import Mapping
from typing import Any

from dartlab.base.errors import UsageError
from dartlab.data.model import Fact
from dartlab.data.notation import write_fact
from dartlab.tools.registry import SaveArtifact
from dartlab.tools.turn import CallContext

MAX_POINTS = 200
_KOREAN_SCALES = ((10**12, "조 원"), (10**8, "억 원"), (1, "원"))
_SCALES = ((10**9, "{} billion"), (10**6, "{} million"), (1, "{}"))


def save_artifact(arguments: SaveArtifact, call: CallContext) -> str:
    conversation = call.turn.conversation
    cited = [conversation.get(ref_id.strip("[] ")) for ref_id in arguments.refs]
    facts = {ref_id: conversation.whole_fact(ref_id) for ref in cited for ref_id in ref.members or (ref.id,)}
    if len(facts) > MAX_POINTS:
        raise UsageError(f"An artifact holds at most {MAX_POINTS} values; these refs give {len(facts)}.")
    rows = _rows(facts)
    detail: dict[str, Any] = {"kind": arguments.kind, "rows": rows}
    if arguments.kind != "table":
        detail = {"kind": arguments.kind, "spec": _chart(arguments, list(facts.values()), rows)}
    with call.recording() as recorder:
        for fact in facts.values():
            recorder.value(fact)
        ref_id = recorder.other("artifact", arguments.title, detail, facts)
    if "spec" in detail and call.turn.on_chart:
        call.turn.on_chart({"ref": ref_id, "title": arguments.title, "spec": detail["spec"]})
    return f"Attached the {arguments.kind} [{ref_id}] with {len(facts)} values. The user can export it."


def _rows(facts: Mapping[str, Fact]) -> list[dict[str, Any]]:
    several_companies = len({fact.company for fact in facts.values()}) > 1
    several_scopes = len({fact.scope for fact in facts.values() if fact.scope}) > 1
    # An account's filed label changes between years; a series keeps its latest.
    in_order = sorted(facts.items(), key=lambda item: item[1].period.end)
    labels = {fact.account: fact.label for _, fact in in_order}

    def series(fact: Fact) -> str:
        company = fact.company.name if several_companies and fact.company else ""
        scope = fact.scope if several_scopes else ""
        return " ".join(filter(None, (company, labels[fact.account], fact.variant, scope)))

    return [
        {"ref": ref_id, "series": series(fact), "period": fact.period.label, "text": write_fact(fact)}
        for ref_id, fact in in_order
    ]


def _chart(arguments: SaveArtifact, facts: list[Fact], rows: list[dict[str, Any]]) -> dict[str, Any]:
    if len(units := {f"{fact.unit} {fact.currency or ''}".strip() for fact in facts}) > 1:
        raise UsageError(
            f"A chart has one axis, and these refs mix {', '.join(sorted(units))}. Pick one kind."
        )
    facts = sorted(facts, key=lambda fact: fact.period.end)
    divisor, axis = _scale(facts)
    encoding: dict[str, Any] = {
        "x": {"field": "period", "type": "ordinal", "sort": None, "title": None},
        "y": {"field": "value", "type": "quantitative", "title": axis},
        "color": {"field": "series", "type": "nominal", "title": None},
        "tooltip": [{"field": name, "type": "nominal"} for name in ("series", "period", "text", "ref")],
    }
    if arguments.kind == "bar":
        encoding["xOffset"] = {"field": "series"}
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": arguments.title,
        "data": {
            "values": [row | {"value": float(f.value / divisor)} for row, f in zip(rows, facts, strict=True)]
        },
        "mark": {"type": "line", "point": True} if arguments.kind == "line" else "bar",
        "encoding": encoding,
    }


def _scale(facts: list[Fact]) -> tuple[int, str]:
    first = facts[0]
    if first.unit != "amount":
        return 1, {"percent": "%", "points": "%p", "times": "x"}.get(first.unit, first.currency or first.unit)
    largest = max(1, *(int(abs(fact.value)) for fact in facts))
    divisor, name = next(
        s for s in (_KOREAN_SCALES if first.currency == "KRW" else _SCALES) if largest >= s[0]
    )
    return divisor, name.format(first.currency or "")
