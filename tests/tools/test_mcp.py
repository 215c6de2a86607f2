import json
import os
import subprocess

import httpx2
import mcp
import pytest

from dartlab.tools.endpoint import ToolEndpoint
from dartlab.tools.registry import BUILT_IN
from tests.support.command import DARTLAB, dartlab
from tests.support.tool_calls import PANEL

HELLO = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
ENGINE_CALL = {"name": "EngineCall", "arguments": PANEL, "_meta": {"claudecode/toolUseId": "toolu_7"}}


def frame(method, params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def post(access, method, params, **headers):
    headers = {
        "Authorization": f"Bearer {access.token}",
        "Accept": "application/json, text/event-stream",
    } | headers
    return httpx2.post(access.url, json=frame(method, params), headers=headers, timeout=60, trust_env=False)


def exchange(process, method, params):
    process.stdin.write(json.dumps(frame(method, params)).encode() + b"\n")
    process.stdin.flush()
    return json.loads(process.stdout.readline())


def piped(argv, env=None):
    return subprocess.Popen(argv, env=os.environ | (env or {}), stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def test_the_tool_list_is_small_read_only_and_proves_that_it_arrived():
    with ToolEndpoint() as endpoint, endpoint.attach("session") as access:
        assert not access.listed
        reply = post(access, "tools/list", {})
        assert access.listed
    assert len(reply.content) <= 8_000
    tools = reply.json()["result"]["tools"]
    assert [tool["name"] for tool in tools] == [tool.name for tool in BUILT_IN]
    assert all(tool["annotations"]["readOnlyHint"] and "outputSchema" not in tool for tool in tools)


def test_a_call_belongs_to_its_sessions_turn(call):
    with ToolEndpoint() as endpoint, endpoint.attach("ours") as ours, endpoint.attach("other") as other:
        with endpoint.serving("ours", call.turn):
            result = post(ours, "tools/call", ENGINE_CALL).json()["result"]
            assert post(other, "tools/call", ENGINE_CALL).json()["result"]["isError"]
        assert post(ours, "tools/call", ENGINE_CALL).json()["result"]["isError"]
        assert ours.listed, "a call proves as much as a listing"
    assert "structuredContent" not in result
    assert "12조 3,457억 원 [v1]" in result["content"][0]["text"]
    assert call.journal.resolve("outcome", "v1").call_id == "toolu_7"


def test_a_wrong_or_expired_token_and_a_foreign_origin_are_refused():
    with ToolEndpoint() as endpoint:
        with endpoint.attach("session") as access:
            assert post(access, "tools/list", {}, Authorization="Bearer wrong").status_code == 403
            assert post(access, "tools/list", {}, Origin="https://elsewhere.example").status_code == 403
            assert not access.listed
            assert access.token not in repr(access) + " ".join(access.bridge_argv)
        assert post(access, "tools/list", {}).status_code == 403


def test_the_bridge_forwards_answers_every_request_and_ends_with_its_input(call):
    with ToolEndpoint() as endpoint:
        with endpoint.attach("session") as access, endpoint.serving("session", call.turn):
            bridge = piped(access.bridge_argv, access.bridge_env)
            assert exchange(bridge, "initialize", HELLO)["result"]["serverInfo"]["name"] == "dartlab"
            assert "[v1]" in exchange(bridge, "tools/call", ENGINE_CALL)["result"]["content"][0]["text"]
        assert "403" in exchange(bridge, "tools/list", {})["error"]["message"]
    bridge.communicate(timeout=30)
    assert bridge.returncode == 0


@pytest.mark.anyio
async def test_dartlab_mcp_serves_the_sdks_client(call):
    server = mcp.StdioServerParameters(command=DARTLAB[0], args=[*DARTLAB[1:], "mcp"], env=dict(os.environ))
    async with mcp.Client(server) as client:
        assert len((await client.list_tools()).tools) == len(BUILT_IN)
        assert "12조 3,457억 원 [v1]" in (await client.call_tool("EngineCall", PANEL)).content[0].text
        assert (await client.call_tool("ask", {"question": "?"})).is_error


def test_kinds_11_and_21_tools_list_before_data_loads_and_a_child_cannot_take_the_pipes(tmp_path):
    (tmp_path / "noisy.py").write_text("""
import subprocess, sys
def noisy():
    print("from the tool")
    subprocess.run([sys.executable, "-c", "import sys; print('from its child', sys.stdin.read())"])
    return f"polars loaded: {'polars' in sys.modules}"
""")
    info = tmp_path / "noisy-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: noisy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[dartlab.tools]\nnoisy = noisy:noisy\n")
    server = piped([*DARTLAB, "mcp"], {"PYTHONPATH": str(tmp_path)})
    assert "dartlab evidence mcp-" in exchange(server, "initialize", HELLO)["result"]["instructions"]
    assert len(exchange(server, "tools/list", {})["result"]["tools"]) == len(BUILT_IN) + 1
    assert (
        "polars loaded: False"
        in exchange(server, "tools/call", {"name": "noisy"})["result"]["content"][0]["text"]
    )
    script = {"name": "RunPython", "arguments": {"code": "print('from the sandbox')"}}
    assert "from the sandbox" in exchange(server, "tools/call", script)["result"]["content"][0]["text"]
    assert server.communicate(timeout=30)[0] == b""
    assert server.returncode == 0


def test_dartlab_mcp_prints_a_config_that_starts_it_on_the_same_home(home, call):
    [entry] = json.loads(dartlab("mcp", "--config").stdout)["mcpServers"].values()
    with piped([entry["command"], *entry["args"]], {"DARTLAB_HOME": str(home / "elsewhere")}) as server:
        assert exchange(server, "initialize", HELLO)["result"]["protocolVersion"] == "2024-11-05"
        assert "[v1]" in exchange(server, "tools/call", ENGINE_CALL)["result"]["content"][0]["text"]
