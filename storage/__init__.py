"""Keep and find: workspaces, pages, the index, ranking and token counts."""
