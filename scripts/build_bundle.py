"""Builds the Claude Desktop bundle, and for a release its entry in the MCP registry.

It needs Node, for the official packer: `mcpb` on the PATH, else a pinned one through `npx`.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
PACKER = "@anthropic-ai/mcpb@2.1.2"

# ctxfs is on no package index, so the bundle holds its source. uv installs that on the user's
# machine, with dependencies that suit it, at the versions that were tested.
PROJECT = """\
[project]
name = "ctxfs-bundle"
version = "{version}"
requires-python = "{python}"
dependencies = ["ctxfs[documents]"]

[tool.uv]
constraint-dependencies = {pins}
sources = {{ ctxfs = {{ path = "source" }} }}
"""


def stage(folder: Path, settings: dict[str, Any]) -> None:
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(CHECKOUT / "bundle", folder, ignore=caches, dirs_exist_ok=True)
    for package in settings["tool"]["setuptools"]["package-dir"].values():
        shutil.copytree(CHECKOUT / package, folder / "source" / package, ignore=caches)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / file, folder / "source")
    pins = re.findall(r"(?m)^\w.*", (CHECKOUT / "constraints.txt").read_text("utf-8"))
    version, python = settings["project"]["version"], settings["project"]["requires-python"]
    project = PROJECT.format(version=version, python=python, pins=json.dumps(pins, indent=4))
    (folder / "pyproject.toml").write_text(project, "utf-8")
    fill_in(folder / "manifest.json", folder / "manifest.json", version=version)


def pack(folder: Path, bundle: Path) -> None:
    """The packer validates the manifest first."""
    if mcpb := shutil.which("mcpb"):
        packer = [mcpb]
    elif npx := shutil.which("npx"):
        packer = [npx, "--yes", PACKER]
    else:
        sys.exit("Packing needs Node: neither mcpb nor npx is on the PATH.")
    done = subprocess.run([*packer, "pack", folder, bundle], capture_output=True)
    if done.returncode:
        sys.exit((done.stdout + done.stderr).decode(errors="replace"))


def fill_in(source: Path, target: Path, **fields: object) -> None:
    target.write_text(json.dumps(json.loads(source.read_bytes()) | fields, indent=2) + "\n")


def package_of(bundle: Path, url: str) -> dict[str, object]:
    digest = hashlib.sha256(bundle.read_bytes()).hexdigest()
    transport = {"type": "stdio"}
    return {"registryType": "mcpb", "identifier": url, "fileSha256": digest, "transport": transport}


def parsed() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=CHECKOUT / "dist", help="default: dist/")
    parser.add_argument("--name", help="the name in the registry, as in io.github.OWNER/ctxfs")
    parser.add_argument("--url", help="the https address from which the bundle will be served")
    options = parser.parse_args()
    if options.name or options.url:
        if not re.fullmatch(r"[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+", options.name or ""):
            parser.error("a registry entry needs --name NAMESPACE/NAME")
        if not re.fullmatch(r"https://\S+\.mcpb", options.url or ""):
            parser.error("a registry entry needs --url https://….mcpb")
    return options


def main() -> None:
    options = parsed()
    settings = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
    version = settings["project"]["version"]
    bundle, entry = options.out / f"ctxfs-{version}.mcpb", options.out / "server.json"
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        stage(Path(folder), settings)
        pack(Path(folder), bundle)
    print(bundle)
    if options.url:
        packages = [package_of(bundle, options.url)]
        fill_in(
            CHECKOUT / "server.json", entry, name=options.name, version=version, packages=packages
        )
        print(entry)


if __name__ == "__main__":
    main()
