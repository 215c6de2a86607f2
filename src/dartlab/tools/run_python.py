"""The RunPython tool: a model's script in the Monty sandbox, with the engines as functions."""

import contextvars
import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic_monty import CollectString, Monty, MontyError, MontyRuntimeError, MontySyntaxError

from dartlab.base.errors import DartLabError, UsageError
from dartlab.data.model import Fact
from dartlab.data.notation import write_fact
from dartlab.library.capabilities import CAPABILITIES
from dartlab.tools.capabilities import find_capability
from dartlab.tools.derivation import derive
from dartlab.tools.paging import fitted
from dartlab.tools.registry import RunPython
from dartlab.tools.turn import CallContext

CPU_SECONDS = 5
WALL_SECONDS = 45
MEMORY_BYTES = 128 * 2**20
MAX_ENGINE_CALLS = 20
_MAX_VALUES = 2_000
_MAX_HOST_CALLS = 500
_OUTPUT_BYTES = 5_000
_WHAT_THERE_IS = (
    '\nThere are no packages. The capabilities are functions, as in panel("005930", "IS", period="2023")'
    '["values"]; so are number("v3") and derive("label", "v3 / v4 * 100").'
)


class _Host:
    """The functions that the script can call. They run in DartLab, not in the sandbox."""

    def __init__(self, call: CallContext) -> None:
        self.derived: dict[str, Fact] = {}
        self._call = call
        self._engine_calls = 0
        self._deadline = time.monotonic() + WALL_SECONDS

    def functions(self) -> dict[str, Callable[..., Any]]:
        short = {name.rpartition(".")[2]: partial(self.engine, name) for name in CAPABILITIES}
        named: dict[str, Callable[..., Any]] = {
            "engine": self.engine,
            "number": self.number,
            "derive": self.derive,
        }
        # Monty may call back on a thread of its own, which would not know which store is in use.
        context = contextvars.copy_context()
        return {name: partial(context.run, function) for name, function in (short | named).items()}

    def engine(self, api_ref: str, /, *positional: Any, **named: Any) -> dict[str, Any]:
        self._engine_calls += 1
        if self._engine_calls > MAX_ENGINE_CALLS or time.monotonic() > self._deadline:
            raise UsageError(f"A script gets {MAX_ENGINE_CALLS} engine calls and {WALL_SECONDS} s. Try scan.")
        capability = find_capability(api_ref)
        report = capability.run(
            dict(zip(capability.arguments.model_fields, positional, strict=False)) | named
        )
        cells = (cell for table in report.tables for row in table.rows for cell in row.cells)
        facts = [cell for cell in cells if isinstance(cell, Fact)]
        gaps = list(report.gaps)
        if len(facts) > _MAX_VALUES:
            gaps.append(f"Only the first {_MAX_VALUES} of {len(facts)} values are given.")
        values = {value["ref"]: value for value in self._recorded(facts[:_MAX_VALUES])}
        return {"values": list(values.values()), "gaps": gaps}

    def number(self, ref_id: str) -> float:
        return float(self._call.turn.conversation.whole_fact(ref_id).value)

    def derive(self, label: str, formula: str) -> dict[str, Any]:
        fact = derive(str(label), str(formula), self._call.turn.conversation.whole_fact)
        [described] = self._recorded([fact])
        self.derived[described["ref"]] = fact
        return described

    def _recorded(self, facts: list[Fact]) -> list[dict[str, Any]]:
        with self._call.recording() as recorder:
            return [
                {
                    "ref": recorder.value(fact),
                    "company": fact.company.name if fact.company else None,
                    "account": fact.account,
                    "label": f"{fact.label} {fact.variant}".strip(),
                    "period": fact.period.label,
                    "value": float(fact.value),
                    "unit": fact.unit,
                    "currency": fact.currency,
                    "scope": fact.scope,
                    "nature": fact.nature,
                    "text": write_fact(fact),
                }
                for fact in facts
            ]


def run_python(arguments: RunPython, call: CallContext) -> str:
    host = _Host(call)
    printed = CollectString(max_bytes=2**20)
    try:
        with (
            Monty(min_processes=1, max_processes=1, request_timeout=CPU_SECONDS * 3) as pool,
            pool.checkout(
                limits={
                    "max_feed_duration_secs": CPU_SECONDS,
                    "max_memory": MEMORY_BYTES,
                    "max_suspensions": _MAX_HOST_CALLS,
                },
                os_policy={"sleep": "zero"},
            ) as session,
        ):
            last = session.feed_run(arguments.code, external_lookup=host.functions(), print_callback=printed)
    except MontyError as error:
        cause = (
            error.display("traceback") if isinstance(error, MontyRuntimeError | MontySyntaxError) else error
        )
        before = f"\nPrinted before that:\n{fitted(printed.output, 1_000)}" if printed.output else ""
        advice = _WHAT_THERE_IS if re.search("ModuleNotFoundError|NameError", str(cause)) else ""
        raise DartLabError(f"The script failed.\n{str(cause)[-2_000:]}{advice}{before}") from None

    output = fitted((printed.output + ("" if last is None else repr(last))).strip(), _OUTPUT_BYTES)
    with call.recording() as recorder:
        ref_id = recorder.other(
            "execution", "Python", {"code": arguments.code, "output": output}, host.derived
        )
    lines = [f"The script ran [{ref_id}]. Its output is not evidence; only values with refs can be cited."]
    lines += [
        f"- {fact.label} ({fact.period.label}): {write_fact(fact)} [{ref}]"
        + ", an estimate: it rests on an assumption" * (fact.nature == "estimate")
        for ref, fact in host.derived.items()
    ]
    return "\n".join([*lines, "Output:", output or "(nothing was printed)"])
