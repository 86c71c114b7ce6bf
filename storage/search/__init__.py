"""Finding lines: by rank (`ranked`), or by exact text or regular expression (`grep`)."""
