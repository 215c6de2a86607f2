"""The receipt of a run: its refs in short, the calls made, and the required evidence met or missing."""

from collections.abc import Sequence

from dartlab.data.model import Fact, Source
from dartlab.data.notation import write_fact
from dartlab.evidence.journal import Call
from dartlab.evidence.refs import Ref
from dartlab.research.result import RefSummary, RuntimeCoverage, ToolCall


def summarise(ref: Ref) -> RefSummary:
    summary = RefSummary(ref.id, ref.kind, ref.title, ref.tool, ref.call_id)
    if about := ref.fact or ref.document:
        summary.company = about.company.name if about.company else None
        summary.period = about.period.label if about.period else None
        if about.source:
            summary.source, summary.url = describe_source(about.source), about.source.url or None
    if ref.fact:
        summary.value, summary.text = f"{ref.fact.value:f}", write_fact(ref.fact)
    return summary


def describe_source(source: Source) -> str:
    return " ".join(
        filter(None, (source.provider, source.title, source.id, f"({source.date})" if source.date else ""))
    )


def sources_of(fact: Fact) -> list[Source]:
    """The filings and series under a fact, through its inputs."""
    found: dict[Source, None] = {}
    waiting, seen = [fact], set()
    while waiting:
        if id(each := waiting.pop()) not in seen:
            seen.add(id(each))
            waiting += reversed(each.inputs)
            if each.source:
                found[each.source] = None
    return list(found)


def runtime_coverage(calls: Sequence[Call], refs: Sequence[Ref]) -> RuntimeCoverage:
    used = list(dict.fromkeys(call.capability or call.tool for call in calls if call.ok))
    skills = [ref.detail for ref in refs if ref.kind == "skill" and ref.detail]
    required = {need["name"]: need["anyOf"] for skill in skills for need in skill["requiredEvidence"]}
    met = [name for name, ways in required.items() if set(ways) & set(used)]
    return RuntimeCoverage(
        calls=[ToolCall(call.call_id, call.tool, call.capability, call.ok) for call in calls],
        skills=list(dict.fromkeys(skill["id"] for skill in skills)),
        used=used,
        met=met,
        missing=[name for name in required if name not in met],
    )
