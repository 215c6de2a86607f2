"""The registry as an MCP server. Results are text alone: structured content would hide it from the model."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import anyio.to_thread
import mcp.types as mcp
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from dartlab import __version__
from dartlab.tools.dispatch import call_tool
from dartlab.tools.registry import Tool
from dartlab.tools.turn import Reply, ToolTurn

# Where agents put the id by which their own stream knows the call.
_CALL_ID_KEYS = ("callId", "claudecode/toolUseId")
_NO_TURN = Reply("No question is being answered now, so tools are closed.", is_error=True)

Context = ServerRequestContext[Any, Any]


class Caller(Protocol):
    @property
    def turn(self) -> ToolTurn | None: ...

    def list_tools(self) -> Sequence[Tool]: ...


def describe(tool: Tool) -> mcp.Tool:
    return mcp.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=mcp.ToolAnnotations(read_only_hint=tool.read_only, open_world_hint=tool.open_world),
    )


def build_server(caller_of: Callable[[Context], Caller], instructions: str | None = None) -> Server[Any]:
    async def list_tools(context: Context, _: mcp.PaginatedRequestParams | None) -> mcp.ListToolsResult:
        return mcp.ListToolsResult(tools=[describe(tool) for tool in caller_of(context).list_tools()])

    async def run_tool(context: Context, params: mcp.CallToolRequestParams) -> mcp.CallToolResult:
        reply = _NO_TURN
        if turn := caller_of(context).turn:
            meta: dict[str, Any] = dict(context.meta or {})
            call_id = next((str(meta[key]) for key in _CALL_ID_KEYS if key in meta), None)
            reply = await anyio.to_thread.run_sync(
                call_tool, turn, params.name, params.arguments or {}, call_id, abandon_on_cancel=True
            )
        return mcp.CallToolResult(content=[mcp.TextContent(text=reply.text)], is_error=reply.is_error)

    return Server(
        "dartlab",
        version=__version__,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=run_tool,
    )
