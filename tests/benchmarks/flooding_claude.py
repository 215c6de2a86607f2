"""Speaks Claude Code's stream-json and answers with as many text deltas as the prompt starts with.

The first delta is the time at which they began, so that every consumer is timed from the same moment.
"""

import json
import sys
import time
import urllib.request
from pathlib import Path

TEXT = "ab "


def line(**frame):
    return json.dumps({"session_id": "s", "uuid": "u", "parent_tool_use_id": None, **frame}).encode() + b"\n"


def delta(text):
    event = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}
    return line(type="stream_event", event=event)


def answer(count, write):
    began = f"{time.time()}|"
    write(delta(began))
    thousand = delta(TEXT) * 1000
    for _ in range(count // 1000):
        write(thousand)
    content = [{"type": "text", "text": began + TEXT * count}]
    write(line(type="assistant", message={"id": "m", "model": "flood", "content": content}))
    durations = {"duration_ms": 1, "duration_api_ms": 1}
    write(line(type="result", subtype="success", is_error=False, num_turns=1, usage={}, **durations))


def listed_tools(config):
    """The real CLI also connects to its MCP server before the first turn."""
    server = json.loads(Path(config).read_text())["mcpServers"]["dartlab"]
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode()
    with urllib.request.urlopen(
        urllib.request.Request(server["url"], request, headers | server["headers"])
    ) as reply:
        body = reply.read()
    return json.loads(body[body.index(b"{") :])["result"]["tools"]


def main():
    if sys.argv[1] in ("-v", "--version"):
        print("2.1.358 (Claude Code)")
        return
    tools = listed_tools(sys.argv[sys.argv.index("--mcp-config") + 1]) if "--mcp-config" in sys.argv else []
    servers = {"mcpServers": [{"name": "dartlab", "status": "connected", "tools": tools}]}
    output = sys.stdout.buffer
    for frame in map(json.loads, sys.stdin.buffer):
        if frame["type"] == "control_request":
            response = {"subtype": "success", "request_id": frame["request_id"], "response": servers}
            output.write(line(type="control_response", response=response))
        else:
            answer(int(frame["message"]["content"].split()[0]), output.write)
        output.flush()


if __name__ == "__main__":
    main()
