"""Short procedures for kinds of question: the bundled ones, and the user's in `$DARTLAB_HOME/skills`."""

import logging
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from dartlab.base.errors import ConflictError, UsageError
from dartlab.base.files import write_atomically
from dartlab.base.home import home
from dartlab.evidence.refs import Ref

FALLBACK = "statements"
_log = logging.getLogger(__name__)


class Need(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    name: str
    any_of: tuple[str, ...]  # the capabilities or tools that give it


class Skill(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9-]{1,39}$")]
    title: str
    keywords: tuple[str, ...]
    steps: tuple[str, ...]
    primary: tuple[str, ...] = ()
    secondary: tuple[str, ...] = ()
    required_evidence: tuple[Need, ...] = ()
    comparison_axes: tuple[str, ...] = ()
    freshness: str = ""
    gaps: tuple[str, ...] = ()
    # Words that point here only when nothing more exact does: "analyse", "어때".
    weak_keywords: tuple[str, ...] = ()
    weight: int = 1  # above 1 where the kind of task outranks its subject: "compare the balance sheets"

    def ref_detail(self) -> dict[str, Any]:
        return {"id": self.id, "requiredEvidence": msgspec.to_builtins(self.required_evidence)}


@cache
def _bundled() -> dict[str, Skill]:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return {skill.id: skill for skill in msgspec.toml.decode(text, type=dict[str, list[Skill]])["skill"]}


def load_skills() -> dict[str, Skill]:
    """A user's skill replaces the bundled one with its id. A broken file is named and left out."""
    skills = dict(_bundled())
    for path in sorted((home() / "skills").glob("*.toml")):
        try:
            skill = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Skill)
            skills[skill.id] = skill
        except (msgspec.DecodeError, UnicodeDecodeError, OSError) as error:
            _log.warning("The skill in %s was left out: %s", path, error)
    return skills


def search_skills(query: str) -> list[Skill]:
    """The skills whose keywords occur in the query, best first. Longer keywords say more."""
    skills, text = load_skills(), " ".join(query.casefold().split())
    if text in skills:
        return [skills[text]]

    def matched(keywords: tuple[str, ...]) -> int:
        # Korean words take particles, so they match anywhere; English ones match from a word's start.
        found = (word for word in keywords if re.search(rf"(?<![a-z]){re.escape(word.casefold())}", text))
        return sum(len(word.encode()) for word in found)

    scores = {
        skill.id: (skill.weight * matched(skill.keywords), matched(skill.weak_keywords))
        for skill in skills.values()
    }
    ranked = sorted(skills.values(), key=lambda skill: scores[skill.id], reverse=True)
    return [skill for skill in ranked if any(scores[skill.id])] or [skills[FALLBACK]]


def accept_draft(ref: Ref) -> Path:
    if not ref.detail or "skill" not in ref.detail:
        raise UsageError(f"{ref.id} is not a proposed skill.")
    skill = msgspec.convert(ref.detail["skill"], Skill)
    path = home() / "skills" / f"{skill.id}.toml"
    if path.exists():
        raise ConflictError(f"{path} already exists. Remove it to accept this draft instead.")
    write_atomically(path, msgspec.toml.encode(skill))
    return path
