"""Validating a model's arguments, with errors that say how to correct the call."""

import difflib
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.alias_generators import to_camel

from dartlab.base.errors import UsageError

_ARGUMENT_LINE = re.compile(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", re.MULTILINE)


class Arguments(BaseModel):
    model_config = ConfigDict(
        extra="forbid", alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True
    )


Model = TypeVar("Model", bound=Arguments)


def arguments_of(function: Callable[..., Any], **retyped: Any) -> type[Arguments]:
    """A function's parameters, described by the `Args:` section of its docstring."""
    hints = get_type_hints(function, include_extras=True) | retyped
    section = (inspect.getdoc(function) or "").partition("Args:")[2]
    described = {name: " ".join(text.split()) for name, text in _ARGUMENT_LINE.findall(section)}
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            default = ... if parameter.default is parameter.empty else parameter.default
            fields[name] = hints.get(name, Any), Field(default, alias=name, description=described.get(name))
    return create_model(function.__name__, __base__=Arguments, **fields)


def summary_of(function: Callable[..., Any]) -> str:
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())


def validated(model: type[Model], given: Mapping[str, Any], subject: str) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems = dict.fromkeys(
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"[:300] for problem in error.errors()[:8]
        )
        raise UsageError(
            f"Wrong arguments for {subject}. {'; '.join(problems)}.\nIt takes: {signature(model)}"
        ) from None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    by_tail = {option.rpartition(".")[2].lower(): option for option in known}
    close = difflib.get_close_matches(name[:100].rpartition(".")[2].lower(), by_tail, n=1)
    return f" Did you mean {by_tail[close[0]]}?" if close else ""


def compact_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Without pydantic's titles, which only repeat the names."""
    schema = model.model_json_schema()
    for part in (schema, *schema.get("$defs", {}).values()):
        part.pop("title", None)
        for described in part.get("properties", {}).values():
            described.pop("title", None)
    return schema


def signature(model: type[BaseModel]) -> str:
    """`stockCode: string, freq: "Y"|"Q" = "Y"`: shorter than JSON Schema, and as exact."""
    schema = compact_schema(model)
    return ", ".join(
        f"{name}{'' if name in schema.get('required', ()) else '?'}: {type_name(described)}"
        + (f" = {described['default']!r}" if described.get("default") not in (None, "", {}, []) else "")
        for name, described in schema["properties"].items()
    )


def type_name(schema: Mapping[str, Any]) -> str:
    if "anyOf" in schema:
        return "|".join(dict.fromkeys(type_name(one) for one in schema["anyOf"] if one.get("type") != "null"))
    if "enum" in schema:
        return "|".join(map(repr, schema["enum"]))
    if schema.get("type") == "array":
        return f"[{type_name(schema.get('items', {}))}]"
    return "object" if "$ref" in schema else str(schema.get("type", "any"))
