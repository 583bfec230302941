"""Front ends for coding agents: the MCP server, hooks, and the setup that registers both."""
