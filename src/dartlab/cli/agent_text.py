"""Statuses, plans and sessions as plain text: importing Rich would take longer than a cached status."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dartlab.runtime.status import RuntimeStatus

if TYPE_CHECKING:
    from dartlab.runtime.plans import Plan
    from dartlab.runtime.session_store import SessionRecord
    from dartlab.runtime.setup import SetupPlan

_AXIS_WORDS = {True: "ok", False: "no", None: "-"}


def statuses(found: Sequence[RuntimeStatus]) -> str:
    return "\n\n".join(map(_status, found))


def _status(status: RuntimeStatus) -> str:
    axes = status.readiness
    title = " ".join(
        filter(None, (status.display_name, status.version, "(default)" if status.is_default else ""))
    )
    probed = {
        "install": axes.install,
        "auth": axes.auth,
        "protocol": axes.protocol,
        "grounding": axes.grounding,
    }
    verdicts = {
        "ready": axes.ready,
        "groundedReady": status.grounded_ready,
        "investmentReady": status.investment_ready,
    }
    lines = [
        " ".join(
            [*(f"{axis}={_AXIS_WORDS[state]}" for axis, state in probed.items()), f"delivery={axes.delivery}"]
        ),
        " ".join(f"{name}={str(holds).lower()}" for name, holds in verdicts.items()),
        status.model and f"Model: {status.model}",
        status.billing and f"Billed to {status.billing}.",
        status.blocking_reason,
        status.next_command and f"Next: {status.next_command}",
    ]
    if status.registration == "outdated":
        lines.append(
            f"Its own config has an outdated DartLab. Next: dartlab agent connect {status.runtime_id}"
        )
    return "\n  ".join(
        [f"{status.runtime_id}: {title}", *(line.replace("\n", "\n  ") for line in lines if line)]
    )


def plan(shown: "Plan") -> str:
    from dartlab.runtime.plans import display

    verb = "connect" if shown.action == "mcp" else shown.action
    return "\n".join(
        [
            f"{shown.summary}:",
            *(f"  {display(argv)}" for argv in (shown.first_argv, shown.argv) if argv),
            f"Official page: {shown.official_url or 'none is given'}",
            f"Digest: {shown.digest}",
            f"Nothing was run. Next: dartlab agent {verb} {shown.runtime_id} --approve-digest {shown.digest}",
        ]
    )


def setup_plans(plans: Sequence["SetupPlan"]) -> str:
    ending = "Nothing was changed." if len(plans) == 1 else "Nothing was changed. Choose one of these."
    return "\n\n".join([*map(_setup_plan, plans), ending])


def _setup_plan(shown: "SetupPlan") -> str:
    from dartlab.runtime.plans import display

    lines = [f"{shown.display_name} {shown.official_url}".rstrip()]
    for step in shown.steps:
        command = f": {display(step.argv)}" if step.argv and not step.done else ""
        lines.append(f"  {'done ' if step.done else 'to do'}  {step.summary}{command}")
    is_done = all(step.done for step in shown.steps)
    lines.append(
        'Next: dartlab ask "QUESTION"' if is_done else f"Next: dartlab setup {shown.runtime_id} --yes"
    )
    return "\n".join(lines)


def set_up(status: RuntimeStatus) -> str:
    return f'{_status(status)}\n\nReady. Next: dartlab ask "삼성전자 2023년 매출액은?"'


def sessions(records: Sequence["SessionRecord"]) -> str:
    if not records:
        return 'No conversations yet. Next: dartlab ask "QUESTION"'
    rows = [("SESSION", "RUNTIME", "MODEL", "TURNS", "TOKENS IN/OUT", "COST", "LAST USED")]
    for record in records:
        usage = record.usage
        tokens = "/".join(
            "-" if used is None else f"{used:,}" for used in (usage.input_tokens, usage.output_tokens)
        )
        cost = "-" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        last_used = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.updated_at / 1000))
        model = record.model or usage.model or "-"
        rows.append((record.session_id, record.runtime_id, model, str(record.turns), tokens, cost, last_used))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
