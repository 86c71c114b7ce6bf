"""Starts the server in Claude Desktop. The arguments are the folders that the user picked."""

import itertools
import sys
from pathlib import Path

from ctxfs.server.cli import main
from ctxfs.server.hosts.claude_desktop import WORKSPACE

if __name__ == "__main__":
    # An empty picker may come as "" or as its placeholder, and "" would allow the current folder.
    folders = [word for word in sys.argv[1:] if Path(word).expanduser().is_absolute()]
    options = itertools.chain(*WORKSPACE.items(), *(("--allow", folder) for folder in folders))
    sys.argv[1:] = ["serve", *options]
    main()
