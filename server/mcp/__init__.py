"""ctxfs as an MCP server: tools, resources and prompts, in both protocol revisions."""
