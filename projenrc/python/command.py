#!/usr/bin/env python
"""Runs the command of the npm package that has this file's name.

jsii's own launcher first unpacks and loads aws-cdk-lib. That takes many seconds, and no command
needs it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

INSTALLED = distribution("cdk8s-keelson")
# The heap that jsii gives Node.js. A later option of the user's replaces it.
HEAP = "--max-old-space-size=4069"


def own_wheel() -> dict[str, str]:
    """`keelson init` copies it into a project. pip records the file, unless it used an index."""
    origin = json.loads(INSTALLED.read_text("direct_url.json") or "{}")
    url = urlparse(origin.get("url", ""))
    if url.scheme == "file" and url.path.endswith(".whl"):
        return {"KEELSON_WHEEL": url2pathname(url.path)}
    return {}


def unpack(folder: Path) -> Path:
    tarballs = Path(str(INSTALLED.locate_file("cdk8s_keelson/_jsii"))).glob("*.jsii.tgz")
    shutil.unpack_archive(next(tarballs), folder)
    return folder / "package"


def command_in(package: Path, name: str) -> list[str]:
    script = package / json.loads((package / "package.json").read_bytes())["bin"][name]
    if script.suffix != ".js":
        return [str(script)]
    node = shutil.which(os.environ.get("JSII_NODE", "node"))
    if not node:
        print(f"{name} needs Node.js 20 or later; put node on PATH", file=sys.stderr)
        sys.exit(2)
    return [node, str(script)]


def main() -> int:
    options = f"{HEAP} {os.environ.get('NODE_OPTIONS', '')}"
    env = {**os.environ, **own_wheel(), "NODE_OPTIONS": options}
    with tempfile.TemporaryDirectory(prefix="keelson-") as folder:
        command = command_in(unpack(Path(folder)), Path(__file__).resolve().name)
        return subprocess.run([*command, *sys.argv[1:]], env=env).returncode


sys.exit(main())
