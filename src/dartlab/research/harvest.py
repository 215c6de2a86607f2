"""What is worth keeping from an answer. Proposals go to the journal; only the user's word saves one."""

import msgspec

from dartlab.base.errors import DartLabError, UsageError
from dartlab.evidence.conversation import Conversation
from dartlab.library.notes.note import Note
from dartlab.library.notes.remember import note_from_answer
from dartlab.library.notes.store import save_notes
from dartlab.research.journey import Journey
from dartlab.research.result import AskResult
from dartlab.tools.skills import load_skills


def _note(result: AskResult, journey: Journey) -> Note:
    company = journey.targets[0] if journey.targets else None
    return note_from_answer(
        result.answer, result.quality.figures, company, result.outcome_id, journey.memory.evidence.whole_fact
    )


def save_as_note(result: AskResult, journey: Journey) -> str:
    try:
        note = _note(result, journey)
    except DartLabError as error:
        return str(error)
    save_notes([note])
    return f"Saved a note on {note.company}. See it with: dartlab notes list"


def proposals(result: AskResult, journey: Journey) -> list[str]:
    found = [_proposed_note(result, journey), _proposed_skill(result, journey.memory.evidence)]
    return [proposal for proposal in found if proposal]


def _proposed_note(result: AskResult, journey: Journey) -> str:
    """It is only described: the journal may hold no text of an answer."""
    if journey.request.remember:
        return ""
    try:
        note = _note(result, journey)
    except UsageError:
        return ""
    return (
        f"Proposed, not saved: a note on {note.company} with {len(note.key_figures)} checked figures. "
        "To keep it, ask with --remember, or pass an exported JSON answer to: dartlab notes add --from FILE"
    )


def _proposed_skill(result: AskResult, evidence: Conversation) -> str:
    """A verified answer that went beyond its skill shows a way to extend that skill."""
    coverage = result.runtime_coverage
    skill = load_skills().get(coverage.skills[0]) if coverage.skills else None
    if skill is None or result.quality.status != "verified":
        return ""
    used = dict.fromkeys(call.capability for call in coverage.calls if call.ok and call.capability)
    added = tuple(name for name in used if name not in (*skill.primary, *skill.secondary))
    if not added:
        return ""
    draft = msgspec.structs.replace(
        skill,
        steps=(*skill.steps, f"For depth, also call {', '.join(added)}."),
        secondary=(*skill.secondary, *added),
    )
    with evidence.recording(result.outcome_id, "harvest", "harvest") as recorder:
        ref_id = recorder.other(
            "artifact", f"Proposed skill: {skill.title}", {"skill": msgspec.to_builtins(draft)}
        )
    return (
        f"Proposed, not saved: add {', '.join(added)} to the skill {skill.id}. "
        f"To accept: dartlab skills accept {result.outcome_id} {ref_id}"
    )
