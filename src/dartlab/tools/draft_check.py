"""The Verify tool."""

from collections import Counter

from dartlab.library.verification import verify_against
from dartlab.tools.registry import Verify
from dartlab.tools.turn import CallContext


def check_draft(arguments: Verify, call: CallContext) -> str:
    checked = verify_against(arguments.text, call.turn.conversation.refs())
    counts = Counter(figure.verdict for figure in checked.figures)
    with call.recording() as recorder:
        # Counts alone: the journal holds no text of an answer.
        ref_id = recorder.other("verify", "Draft check", {"status": checked.status, "figures": dict(counts)})
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()) or "no figures"
    faults = [
        f"- {figure.text}: {figure.verdict}. {figure.reason}"
        for figure in checked.figures
        if figure.verdict in ("contradicted", "unsupported")
    ]
    return "\n".join([f"{checked.status} [{ref_id}]: {tally}", *(faults or checked.reasons)])
