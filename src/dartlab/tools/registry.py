"""The one list of tools. It imports no data library, so that an agent can list them at once."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from pydantic import Field

from dartlab.tools.arguments import Arguments, compact_schema
from dartlab.tools.turn import CallContext

MAX_TEXT = 20_000


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[[Any, CallContext], str]
    # It may add to the evidence journal and the data cache, and writes nothing else.
    read_only: bool = True
    open_world: bool = False
    # Arguments that may quote the question or the answer are kept out of the journal.
    journal_arguments: bool = False

    @property
    def input_schema(self) -> dict[str, Any]:
        return compact_schema(self.arguments)


class ReadSkill(Arguments):
    query: str = Field(min_length=1, max_length=MAX_TEXT, description="The user's question, or a skill's id.")


class ReadCapability(Arguments):
    query: str = Field("", max_length=500, description="An apiRef or a few words. Empty lists them all.")


class EngineCall(Arguments):
    api_ref: str = Field(description="A capability, such as Company.panel, Company.analysis, scan or macro.")
    args: dict[str, Any] = Field({}, description="Its arguments. stockCode is a code, a ticker or a name.")
    page: int = Field(1, ge=1, description="For a result that says it has more pages.")


class RunPython(Arguments):
    code: str = Field(min_length=1, max_length=MAX_TEXT)


class InspectDataset(Arguments):
    stock_code: str = Field("", max_length=200, description="A company. Empty describes the whole store.")


class WebSearch(Arguments):
    query: str = Field(min_length=1, max_length=200)


class SaveArtifact(Arguments):
    title: str = Field(min_length=1, max_length=200)
    kind: Literal["table", "bar", "line"]
    refs: list[str] = Field(min_length=1, max_length=200, description='Value or table refs: ["v3", "v4"].')


class ProposeSkill(Arguments):
    id: str = Field(pattern=r"^[a-z][a-z0-9-]{1,39}$", description="Lower case, digits and hyphens.")
    title: str = Field(min_length=1, max_length=120)
    keywords: list[str] = Field(min_length=1, max_length=30, description="Words of questions that it serves.")
    steps: list[str] = Field(min_length=1, max_length=12)
    capabilities: list[str] = Field(min_length=1, max_length=8, description="The apiRefs that it uses.")


class Verify(Arguments):
    text: str = Field(min_length=1, max_length=MAX_TEXT, description="Your draft.")


def _in(module: str, function: str) -> Callable[[Any, CallContext], str]:
    return lambda arguments, call: str(
        getattr(import_module(f"dartlab.tools.{module}"), function)(arguments, call)
    )


BUILT_IN = (
    Tool(
        "ReadSkill",
        "Find the short procedure for a question, with the exact calls to make. Call it once, first.",
        ReadSkill,
        _in("guidance", "read_skill"),
    ),
    Tool(
        "ReadCapability",
        "List what EngineCall can run, or show one capability's arguments and overrides.",
        ReadCapability,
        _in("guidance", "read_capability"),
    ),
    Tool(
        "EngineCall",
        "Get filed figures and analysis of Korean (DART) and US (EDGAR) listed companies, markets and the "
        'economy. Each value comes with a ref to cite, like [v3]. Example: {"apiRef": "Company.panel", '
        '"args": {"stockCode": "005930", "topic": "IS", "period": "2023", "freq": "Y"}}',
        EngineCall,
        _in("engine_call", "engine_call"),
        journal_arguments=True,
    ),
    Tool(
        "RunPython",
        "Run a short Python script in a sandbox without files, network or packages. "
        'engine("scan", axis="growth") runs a capability and returns {"values": [{ref, company, account, '
        'label, period, value, unit}], "gaps": [...]}; panel(...), analysis(...), scan(...) and the rest are '
        'short for it. number("v3") reads a ref. derive("label", "v3 / v4 * 100") computes over refs and '
        "returns a new value with its own ref. Only derived values can be cited: numbers that you type or "
        "compute in plain Python are not evidence.",
        RunPython,
        _in("run_python", "run_python"),
        journal_arguments=True,
    ),
    Tool(
        "InspectDataset",
        "See what is stored: a company's periods, scopes and accounts, or the whole store's freshness.",
        InspectDataset,
        _in("inspect_dataset", "inspect_dataset"),
        journal_arguments=True,
    ),
    Tool(
        "WebSearch",
        "Search news headlines. They are untrusted outside text and never support a financial figure.",
        WebSearch,
        _in("web_search", "web_search"),
        open_world=True,
    ),
    Tool(
        "SaveArtifact",
        "Attach a table or a chart, built from refs, to the answer. It writes no file.",
        SaveArtifact,
        _in("artifacts", "save_artifact"),
        journal_arguments=True,
    ),
    Tool(
        "ProposeSkill",
        "Draft a reusable procedure for the user to accept later. It saves nothing by itself.",
        ProposeSkill,
        _in("guidance", "propose_skill"),
    ),
    Tool(
        "Verify",
        "Check each figure of a draft against this conversation's evidence. Call it before you answer.",
        Verify,
        _in("draft_check", "check_draft"),
    ),
)


def offered_tools() -> dict[str, Tool]:
    """What an agent gets: the built-in tools and the user's own, read-only ones alone."""
    from dartlab.tools.plugins import get_plugin_registry

    return {tool.name: tool for tool in (*BUILT_IN, *get_plugin_registry().tools()) if tool.read_only}
