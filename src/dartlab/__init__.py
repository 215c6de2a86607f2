"""Ask your own agent CLI about Korean and US listed companies, with every figure checked against the filings.

>>> import dartlab
>>> dartlab.Company("005930").show("IS")
>>> dartlab.ask("삼성전자 2023년 매출액은?")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dartlab import ai as ai
    from dartlab.base.errors import DartLabError as DartLabError
    from dartlab.data.model import Fact as Fact
    from dartlab.library.market import compare as compare
    from dartlab.library.market import industry as industry
    from dartlab.library.market import macro as macro
    from dartlab.library.market import scan as scan
    from dartlab.library.market import search as search
    from dartlab.library.market import searchCompany as searchCompany
    from dartlab.research.answer import Answer as Answer
    from dartlab.research.answer import AskError as AskError
    from dartlab.research.asking import ask as ask
    from dartlab.research.company import Company as Company
    from dartlab.research.deep import DartLabResearchGraph as DartLabResearchGraph
    from dartlab.research.text_check import verify as verify
    from dartlab.runtime.events import PUBLIC_AGENT_EVENT_KINDS as PUBLIC_AGENT_EVENT_KINDS
    from dartlab.runtime.events import AgentEvent as AgentEvent
    from dartlab.tools.capabilities import capabilities as capabilities

# Each is imported on first use, so that `import dartlab` costs nothing.
_MODULES = {
    "base.errors": ("DartLabError",),
    "data.model": ("Fact",),
    "library.market": ("compare", "industry", "macro", "scan", "search", "searchCompany"),
    "research.answer": ("Answer", "AskError"),
    "research.asking": ("ask",),
    "research.company": ("Company",),
    "research.deep": ("DartLabResearchGraph",),
    "research.text_check": ("verify",),
    "runtime.events": ("AgentEvent", "PUBLIC_AGENT_EVENT_KINDS"),
    "tools.capabilities": ("capabilities",),
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}
__all__ = ["ai"]
__all__ += _MODULE_OF


def __getattr__(name: str) -> Any:
    if name == "ai":
        return import_module("dartlab.ai")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'dartlab' has no attribute {name!r}")
    return getattr(import_module(f"dartlab.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
