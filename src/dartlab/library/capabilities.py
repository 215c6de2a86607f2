"""What an agent can call, by apiRef. Schemas and help are generated from these functions."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module

from dartlab.engines.report import Report

_FUNCTIONS = {
    "Company.panel": "statements.panel",
    "Company.show": "statements.show",
    "Company.value": "statements.value",
    "Company.analysis": "analyses.analysis",
    "Company.credit": "analyses.credit",
    "Company.quant": "analyses.quant",
    "Company.story": "narratives.story",
    "Company.brief": "narratives.brief",
    "Company.gather": "gathering.gather",
    "scan": "market.scan",
    "industry": "market.industry",
    "compare": "market.compare",
    "macro": "market.macro",
    "search": "market.search",
    "searchCompany": "market.searchCompany",
    "pastInsight": "notes.insight.past_insight",
    "sectorInsights": "notes.insight.sector_insights",
}


class _Capabilities(Mapping[str, Callable[..., Report]]):
    """Each is imported on first use, so that a first answer does not wait for every engine to load."""

    def __getitem__(self, api_ref: str) -> Callable[..., Report]:
        module, _, name = _FUNCTIONS[api_ref].rpartition(".")
        function: Callable[..., Report] = getattr(import_module(f"dartlab.library.{module}"), name)
        return function

    def __iter__(self) -> Iterator[str]:
        return iter(_FUNCTIONS)

    def __len__(self) -> int:
        return len(_FUNCTIONS)


CAPABILITIES = _Capabilities()
