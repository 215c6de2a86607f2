"""What an agent can call, by apiRef. Schemas and help are generated from these functions."""

from collections.abc import Callable, Mapping

from dartlab.engines.report import Report
from dartlab.library import analyses, gathering, market, narratives, statements
from dartlab.library.notes import insight

CAPABILITIES: Mapping[str, Callable[..., Report]] = {
    "Company.panel": statements.panel,
    "Company.show": statements.show,
    "Company.value": statements.value,
    "Company.analysis": analyses.analysis,
    "Company.credit": analyses.credit,
    "Company.quant": analyses.quant,
    "Company.story": narratives.story,
    "Company.brief": narratives.brief,
    "Company.gather": gathering.gather,
    "scan": market.scan,
    "industry": market.industry,
    "compare": market.compare,
    "macro": market.macro,
    "search": market.search,
    "searchCompany": market.searchCompany,
    "pastInsight": insight.past_insight,
    "sectorInsights": insight.sector_insights,
}
