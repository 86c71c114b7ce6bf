import json
import re
import tomllib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("file", ["server.json", "bundle/manifest.json"])
def test_the_release_files_describe_this_version(file):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    fields = json.loads((CHECKOUT / file).read_bytes())
    assert (fields["version"], fields["description"]) == (
        project["version"],
        project["description"],
    )


def test_the_registry_entry_keeps_to_the_registrys_limits():
    entry = json.loads((CHECKOUT / "server.json").read_bytes())
    assert re.fullmatch(r"[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+", entry["name"])
    assert len(entry["description"]) <= 100
