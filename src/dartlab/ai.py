"""Choosing the agent, question templates, and your own tools."""

import warnings
from pathlib import Path
from typing import Any, overload

from dartlab.base.errors import UsageError
from dartlab.base.settings import load_settings
from dartlab.research import templates as _templates
from dartlab.research.answer import Fields, as_fields
from dartlab.research.asking import ask, close, configured
from dartlab.runtime.events import PUBLIC_AGENT_EVENT_KINDS, AgentEvent
from dartlab.runtime.manifest import load_manifests
from dartlab.tools.plugins import get_plugin_registry, tool

__all__ = [
    "PUBLIC_AGENT_EVENT_KINDS",
    "AgentEvent",
    "ask",
    "close",
    "configure",
    "get_config",
    "get_plugin_registry",
    "saveTemplate",
    "status",
    "templates",
    "tool",
]


def configure(provider: str | None = None, model: str | None = None, **options: Any) -> Fields:
    """Choose the runtime (`provider`) and its model for this program's new conversations.

    Nothing is saved; `dartlab agent default ID` does that. Agent CLIs hold their own keys and sampling
    settings, so any other option, such as `temperature`, is ignored with a warning.
    """
    if options:
        warnings.warn(f"Agent CLIs do not take {', '.join(options)}; ignored.", stacklevel=2)
    if provider is not None:
        configured.runtime, configured.model = load_manifests().get(provider).runtime_id, None
    if model is not None:
        configured.model = model
    return get_config()


def get_config() -> Fields:
    """The `provider` and `model` that `dartlab.ask` uses by default. None leaves the choice to DartLab."""
    settings = load_settings()
    provider = configured.runtime or settings.default_runtime or None
    return Fields(provider=provider, model=configured.model or settings.models.get(provider or ""))


def status(provider: str | None = None, *, refresh: bool = False) -> list[Fields]:
    """The readiness of every runtime, or of one, as `dartlab agent status --json` gives it."""
    from dartlab.research.asking import shared_client

    found: list[Fields] = as_fields(shared_client().statuses(provider, refresh=refresh))
    return found


@overload
def templates() -> dict[str, str]: ...
@overload
def templates(name: str) -> str: ...
def templates(name: str | None = None) -> dict[str, str] | str:
    """Every template's text by name, or the text of one."""
    if name is not None:
        return _templates.find_template(name).text
    return {template.name: template.text for template in _templates.templates()}


def saveTemplate(name: str, content: str | None = None, *, file: str | Path | None = None) -> Path:
    """Save guidance that `ask(..., template=name)` sends with a question."""
    if content is not None and file is None:
        return _templates.save_template(name, content)
    if file is not None and content is None:
        return _templates.save_template(name, _templates.read_guidance(Path(file)))
    raise UsageError("Give a template either content or a file.")
