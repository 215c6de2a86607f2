"""The tool registry, rendering for the model, skills and the MCP server."""
