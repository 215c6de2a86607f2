"""`dartlab mcp`: the same tools on stdio, for any MCP client. One process is one conversation."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import anyio
from mcp.server.stdio import stdio_server

from dartlab.evidence.conversation import Conversation
from dartlab.evidence.journal import Journal
from dartlab.evidence.schema import open_database
from dartlab.tools.instructions import TOOL_USE
from dartlab.tools.mcp_server import build_server
from dartlab.tools.registry import Tool, offered_tools
from dartlab.tools.turn import ToolTurn


@dataclass
class _Client:
    turn: ToolTurn

    def list_tools(self) -> Sequence[Tool]:
        return list(offered_tools().values())


def serve_stdio() -> None:
    journal = Journal(open_database())
    journal.prune()
    outcome_id = f"mcp-{secrets.token_hex(6)}"
    client = _Client(ToolTurn(Conversation(journal, outcome_id), outcome_id, call_limit=None))
    opening = f"The user can open any ref with `dartlab evidence {outcome_id} REF`."
    server = build_server(lambda _: client, f"{TOOL_USE}\n{opening}")

    async def run() -> None:
        async with stdio_server() as (read, write):
            await server.run(read, write, server.create_initialization_options())

    anyio.run(run)
