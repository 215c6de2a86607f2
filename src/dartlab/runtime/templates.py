"""Filling a manifest's `{placeholders}`. Values go in as data, before any encoding, so none needs quoting."""

import re
from collections.abc import Mapping
from typing import Any

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A list spreads over the array or the keys that it stands in, and is joined by commas inside text."""
    if isinstance(template, dict):
        return {name: fill(entry, values) for key, entry in template.items() for name in fill([key], values)}
    if isinstance(template, list | tuple):
        items: list[Any] = []
        for item in template:
            filled = fill(item, values)
            items += filled if isinstance(item, str) and isinstance(filled, list) else [filled]
        return items
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return values.get(whole[1], template)
    return _PLACEHOLDER.sub(lambda found: _as_text(values.get(found[1], found[0])), template)


def _as_text(value: Any) -> str:
    return ",".join(value) if isinstance(value, list) else str(value)
