"""What EngineCall can run, generated from the library's signatures and docstrings."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dartlab.base.errors import UsageError
from dartlab.engines.report import Report
from dartlab.library.arguments import spelt
from dartlab.library.capabilities import CAPABILITIES
from dartlab.tools.arguments import (
    Arguments,
    arguments_of,
    compact_schema,
    did_you_mean,
    signature,
    summary_of,
    type_name,
    validated,
)
from dartlab.tools.spellings import as_declared

# Public functions that a model may have heard of and cannot run.
REPLACEMENTS = {
    "ask": "An agent cannot start an agent. Answer the question yourself with the other capabilities.",
    "Company.ask": "An agent cannot start an agent. Use Company.panel or Company.analysis.",
    "Company": "Pass stockCode to a Company.* capability, or use searchCompany.",
    "Company.context": "Company.panel gives you the same.",
    "verify": "Use the Verify tool.",
    "capabilities": "Use the ReadCapability tool.",
}


@dataclass(frozen=True)
class Capability:
    api_ref: str
    function: Callable[..., Report]

    @cached_property
    def arguments(self) -> type[Arguments]:
        return arguments_of(self.function)

    @property
    def summary(self) -> str:
        return summary_of(self.function)

    @property
    def headline(self) -> str:
        return f"{self.api_ref}({signature(self.arguments)}): {self.summary}"

    def run(self, given: Mapping[str, Any]) -> Report:
        declared = self.arguments.model_fields
        given = as_declared(given, declared)
        if "page" in given:
            raise UsageError('"page" goes beside "apiRef", not among the args.')
        try:
            arguments = validated(self.arguments, given, self.api_ref)
        except UsageError as error:
            if "overrides" in declared and given.keys() - declared.keys():
                raise UsageError(f"{error}\noverrides takes: {', '.join(self._override_keys())}") from None
            raise
        return self.function(**{name: getattr(arguments, name) for name in arguments.model_fields_set})

    def _override_keys(self) -> list[str]:
        nested = compact_schema(self.arguments)["$defs"].values()
        return [name for model in nested for name in model["properties"]]

    def contract(self) -> dict[str, Any]:
        return {"executable": True, "apiRef": self.api_ref, "args": compact_schema(self.arguments)}

    def details(self, *, overrides: bool = True) -> str:
        schema = compact_schema(self.arguments)
        body = (inspect.getdoc(self.function) or "").partition("Args:")[0].partition("\n\n")[2]
        lines = [self.headline, " ".join(body.split())]
        lines += [
            f"  {name}: {described['description']}"
            for name, described in schema["properties"].items()
            if "description" in described
        ]
        for nested in schema.get("$defs", {}).values() if overrides else ():
            lines += [
                f"  overrides.{name} ({type_name(described)}): {described.get('description', '')}"
                for name, described in nested.get("properties", {}).items()
            ]
        return "\n".join(dict.fromkeys(filter(None, lines)))


_built: dict[str, Capability] = {}


def find_capability(api_ref: str) -> Capability:
    wanted = re.sub(r"^(dartlab\.)|\(.*\)$", "", api_ref.strip()).lower()
    for name, replacement in REPLACEMENTS.items():
        if name.lower() == wanted:
            raise UsageError(f"{name} cannot be run through EngineCall. {replacement}")
    tail = wanted.rpartition(".")[2]
    name = next((name for name in CAPABILITIES if name.rpartition(".")[2].lower() == tail), "")
    if not name:
        from dartlab.library.analyses import AXES
        from dartlab.library.gathering import KINDS

        for api, argument, choices in (("Company.analysis", "axis", AXES), ("Company.gather", "kind", KINDS)):
            if choice := spelt(tail, choices):
                raise UsageError(f'There is no capability {api_ref!r}. Use {api}, "{argument}": "{choice}".')
        raise UsageError(
            f"There is no capability {api_ref[:100]!r}.{did_you_mean(api_ref, CAPABILITIES)} "
            f"apiRef is one of: {', '.join(CAPABILITIES)}."
        )
    if name not in _built:
        _built[name] = Capability(name, CAPABILITIES[name])
    return _built[name]


def all_capabilities() -> list[Capability]:
    return [find_capability(name) for name in CAPABILITIES]


def capabilities() -> dict[str, dict[str, Any]]:
    """Every capability by its apiRef, with a summary and its `engineCallContract`."""
    runnable = {
        one.api_ref: {"apiRef": one.api_ref, "summary": one.summary, "engineCallContract": one.contract()}
        for one in all_capabilities()
    }
    replaced = {
        name: {
            "apiRef": name,
            "summary": "For people, in Python.",
            "engineCallContract": {"executable": False, "replacement": replacement},
        }
        for name, replacement in REPLACEMENTS.items()
    }
    return runnable | replaced
