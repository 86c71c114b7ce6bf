"""The ways in: MCP, the command line, the proxy, hooks and the Python API."""
