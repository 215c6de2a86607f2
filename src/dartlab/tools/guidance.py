"""The tools that tell the agent how to work: ReadSkill, ReadCapability and ProposeSkill."""

from collections.abc import Iterator

import msgspec

from dartlab.base.errors import UsageError
from dartlab.evidence.conversation import Recorder
from dartlab.library.notes.playbook import tips_for
from dartlab.tools.capabilities import REPLACEMENTS, all_capabilities, find_capability
from dartlab.tools.registry import ProposeSkill, ReadCapability, ReadSkill
from dartlab.tools.skills import Need, Skill, load_skills, search_skills
from dartlab.tools.turn import CallContext

_MOST_DETAILED = 3
_CONTRACT = (
    'engineCallContract: EngineCall {"apiRef": NAME, "args": {...}}. In Python, people write '
    'dartlab.Company("005930").show("IS") for Company.show, and dartlab.scan("growth") for scan.'
)


def read_skill(arguments: ReadSkill, call: CallContext) -> str:
    skill, *others = search_skills(arguments.query)
    tips = tips_for(skill.id, call.turn.sector)
    call.turn.skills.append(skill.id)
    call.turn.tips.extend(tip.id for tip in tips)
    with call.recording() as recorder:
        ref_id = recorder.other("skill", skill.title, skill.ref_detail())
    lines = [f"# {skill.title} [{ref_id}]", *(f"{n}. {step}" for n, step in enumerate(skill.steps, 1))]
    if tips:
        lines += ["", "Tips that the user accepted:", *(f"- {tip.text}" for tip in tips)]
    lines += ["", "informationCoverage", *_coverage(skill)]
    if skill.primary:
        lines += ["", "capabilityDetails (run with EngineCall; ReadCapability lists overrides)"]
        lines += [_details(name, skill) for name in (*skill.primary, *skill.secondary)]
    related = [other.id for other in others]
    rest = [name for name in load_skills() if name != skill.id and name not in related]
    lines += ["", f"If this does not fit, pass another skill's id: {', '.join([*related, *rest])}."]
    return "\n".join(lines)


def _coverage(skill: Skill) -> Iterator[str]:
    for name, value in (
        ("primary", ", ".join(skill.primary)),
        ("secondary", ", ".join(skill.secondary)),
        ("requiredEvidence", "; ".join(need.name for need in skill.required_evidence)),
        ("comparisonAxes", ", ".join(skill.comparison_axes)),
        ("freshness", skill.freshness),
        ("gaps", " ".join(skill.gaps)),
    ):
        yield f"- {name}: {value or 'none'}"


def _details(api_ref: str, skill: Skill) -> str:
    try:
        capability = find_capability(api_ref)
    except UsageError as error:  # a user's skill may name one that does not exist
        return f"- {error}"
    return f"- {capability.details(overrides=False) if api_ref in skill.primary else capability.headline}"


def read_capability(arguments: ReadCapability, call: CallContext) -> str:
    query = arguments.query.strip().removeprefix("dartlab.").removesuffix("()").casefold()
    capabilities = all_capabilities()
    names = {
        one.api_ref: {one.api_ref.casefold(), one.api_ref.casefold().rpartition(".")[2]}
        for one in capabilities
    }
    words = set(query.replace(",", " ").split())
    chosen = [one for one in capabilities if names[one.api_ref] & words] or sorted(
        (one for one in capabilities if any(word in one.details().casefold() for word in words)),
        key=lambda one: -sum(word in one.details().casefold() for word in words),
    )
    replaced = [
        f"{name}: not executable. {instead}"
        for name, instead in REPLACEMENTS.items()
        if name.casefold() in words
    ]
    with call.recording() as recorder:
        if chosen or replaced:
            found = [
                f"[{_api_ref(recorder, one.api_ref)}] {one.details()}" for one in chosen[:_MOST_DETAILED]
            ]
            return "\n\n".join([*replaced, *found, _CONTRACT])
        listing = [f"- {one.api_ref}: {one.summary}" for one in capabilities]
        return "\n".join([f"# Capabilities [{_api_ref(recorder, 'Capabilities')}]", *listing, "", _CONTRACT])


def _api_ref(recorder: Recorder, name: str) -> str:
    return recorder.other("api", name, {"apiRef": name})


def propose_skill(arguments: ProposeSkill, call: CallContext) -> str:
    if arguments.id in load_skills():
        raise UsageError(f"There is already a skill {arguments.id}. Choose another id.")
    primary = tuple(find_capability(name).api_ref for name in arguments.capabilities)
    needs = tuple(Need(name, (name,)) for name in primary)
    skill = Skill(
        arguments.id, arguments.title, tuple(arguments.keywords), tuple(arguments.steps), primary, (), needs
    )
    with call.recording() as recorder:
        ref_id = recorder.other(
            "artifact", f"Proposed skill: {skill.title}", {"skill": msgspec.to_builtins(skill)}
        )
    return (
        f"Drafted [{ref_id}]; nothing is saved. The user can accept it with: "
        f"dartlab skills accept {call.turn.outcome_id} {ref_id}"
    )
