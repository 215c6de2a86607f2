"""Building Claude Code's control frames, and reading facts out of its replies."""

from fnmatch import fnmatchcase

from dartlab.runtime.drivers.base import count
from dartlab.runtime.drivers.contract import SERVER_NAME, Frame, Send
from dartlab.runtime.turn import Usage

PREFIX = f"mcp__{SERVER_NAME}__"


def control_request(subtype: str, serial: object = 0, **fields: object) -> Send:
    request = {"subtype": subtype, **fields}
    return Send({"type": "control_request", "request_id": f"{subtype}:{serial}", "request": request})


def control_response(request: Frame, **fields: object) -> Frame:
    return {"type": "control_response", "response": {"request_id": request.get("request_id"), **fields}}


def failure_text(result: Frame) -> str:
    return str(
        result.get("result") or "; ".join(map(str, result.get("errors") or ())) or "The request failed."
    )


def billing(account: Frame) -> str:
    if (provider := account.get("apiProvider", "firstParty")) != "firstParty":
        return f"your {provider} account"
    if (source := account.get("apiKeySource", "none")) != "none":
        return f"the API key in {source}"  # it wins over a subscription
    source = account.get("tokenSource")
    if source in {"ANTHROPIC_AUTH_TOKEN", "apiKeyHelper"}:
        return f"the API token from {source}"
    return "" if source == "none" else "your Claude subscription"


def is_denied(tool: str, settings: Frame) -> bool:
    """A denied tool is listed as connected, and is then kept from the model."""
    rules = ((settings.get("effective") or {}).get("permissions") or {}).get("deny") or ()
    return any(rule == f"mcp__{SERVER_NAME}" or fnmatchcase(PREFIX + tool, rule) for rule in rules)


def turn_usage(result: Frame, model: str | None) -> Usage:
    tokens = result.get("usage") or {}
    inputs = [count(tokens.get(f"{kind}input_tokens")) for kind in ("", "cache_creation_", "cache_read_")]
    # `total_cost_usd` runs on across turns and even across resumes.
    shares = (result.get("model_usage_since_last_result") or {}).values()
    costs = [share["costUSD"] for share in shares if "costUSD" in share]
    return Usage(
        input_tokens=None if inputs[0] is None else sum(filter(None, inputs)),
        cached_input_tokens=inputs[2],
        output_tokens=count(tokens.get("output_tokens")),
        reasoning_tokens=count((tokens.get("output_tokens_details") or {}).get("thinking_tokens")),
        cost_usd=round(sum(costs), 8) if costs else None,
        model=model,
    )
