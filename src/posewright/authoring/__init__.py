"""What the studio, the language server and the MCP server share."""
