"""A user's own functions, put before the agent as tools."""

import inspect
import logging
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from dartlab.base.errors import UsageError
from dartlab.tools.arguments import Arguments, arguments_of, summary_of
from dartlab.tools.registry import BUILT_IN, Tool
from dartlab.tools.turn import CallContext

ENTRY_POINT_GROUP = "dartlab.tools"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,47}")
_RESERVED = {"ask", *(tool.name.lower() for tool in BUILT_IN)}
_log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Plugin:
    name: str
    function: Callable[..., Any]
    category: str
    requires_company: bool
    read_only: bool
    arguments: type[Arguments]

    def as_tool(self) -> Tool:
        description = f"[{self.category}] {summary_of(self.function) or self.name}"
        return Tool(self.name, description, self.arguments, self._run, read_only=self.read_only)

    def _run(self, arguments: Arguments, call: CallContext) -> str:
        from dartlab.tools.plugin_call import run_plugin

        return run_plugin(self, dict(arguments), call)


class PluginRegistry(Mapping[str, Plugin]):
    def __init__(self) -> None:
        self._plugins: dict[str, Plugin] = {}
        self._loading = threading.RLock()
        self._loaded = False

    def __getitem__(self, name: str) -> Plugin:
        return self._plugins[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._plugins)

    def __len__(self) -> int:
        return len(self._plugins)

    def register(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        category: str = "custom",
        requires_company: bool = False,
        read_only: bool = True,
    ) -> None:
        name = name or function.__name__
        if not _NAME.fullmatch(name) or name.lower() in _RESERVED:
            raise UsageError(
                f"{name!r} cannot name a tool. Use up to 48 ASCII letters, digits and underscores, "
                "and not the name of a built-in tool or 'ask'."
            )
        arguments = _company_arguments(function) if requires_company else arguments_of(function)
        arguments.model_json_schema()  # a type that JSON cannot carry fails now, not in the agent's turn
        self._plugins[name] = Plugin(name, function, category, requires_company, read_only, arguments)

    def unregister(self, name: str) -> None:
        del self._plugins[name]

    def tools(self) -> list[Tool]:
        return [plugin.as_tool() for plugin in self._plugins.values()]

    def load_entry_points(self) -> None:
        from importlib.metadata import entry_points

        with self._loading:
            if self._loaded:
                return
            self._loaded = True
            for entry in entry_points(group=ENTRY_POINT_GROUP):
                try:
                    loaded = entry.load()
                    registered = [plugin.function for plugin in self._plugins.values()]
                    if inspect.isfunction(loaded) and loaded not in registered:
                        self.register(loaded, name=entry.name)
                except Exception as error:
                    _log.warning("The plugin %s (%s) did not load: %s", entry.name, entry.value, error)


def _company_arguments(function: Callable[..., Any]) -> type[Arguments]:
    """The model names a company as `stockCode`; the function gets a Company as its first argument."""
    from pydantic import Field, create_model

    first = next(iter(inspect.signature(function).parameters), None)
    if first is None:
        raise UsageError(f"{function.__name__} requires a company, so it needs a first parameter to take it.")
    named: dict[str, Any] = {
        first: (str, Field(alias="stockCode", description="A code, a ticker or a name."))
    }
    return create_model(function.__name__, __base__=arguments_of(function, **{first: str}), **named)


_registry = PluginRegistry()


def get_plugin_registry() -> PluginRegistry:
    """The user's tools by name: those of `@ai.tool` and those of the `dartlab.tools` entry points."""
    _registry.load_entry_points()
    return _registry


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(
    *, name: str | None = ..., category: str = ..., requires_company: bool = ..., read_only: bool = ...
) -> Callable[[Function], Function]: ...
def tool(function: Function | None = None, /, **options: Any) -> Any:
    """Offer a function to the agent in conversations started from now on.

    With `requires_company`, its first argument is a Company. One marked `read_only=False` is never offered.
    """

    def register(function: Function) -> Function:
        _registry.register(function, **options)
        return function

    return register if function is None else register(function)
