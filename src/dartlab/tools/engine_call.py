"""The EngineCall tool."""

from dartlab.tools.capabilities import find_capability
from dartlab.tools.registry import EngineCall
from dartlab.tools.render import render
from dartlab.tools.turn import CallContext


def engine_call(arguments: EngineCall, call: CallContext) -> str:
    capability = find_capability(arguments.api_ref)
    call.capability = capability.api_ref
    return render(capability.run(arguments.args), call, arguments.page)
