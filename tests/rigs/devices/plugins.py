"""Other packages' adapters."""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

MANUAL = Path(__file__).parents[3] / "docs/devices/adding.md"


class Example(NamedTuple):
    project: str
    module: str
    settings: str
    story: str


def scent_example():
    return Example(*re.findall(r"```\w+\n(.*?)```", MANUAL.read_text(), re.S))


def install_scent(folder):
    """Builds the manual's example, and installs it offline. Returns the folder for `sys.path`."""
    example, source = scent_example(), folder / "source"
    source.mkdir()
    (source / "pyproject.toml").write_text(example.project)
    (source / "wayside_scent.py").write_text(example.module)
    offline = [
        "--no-index",
        "--no-build-isolation",
        "--disable-pip-version-check",
        "--no-cache-dir",
    ]
    command = [sys.executable, "-m", "pip", "install", *offline, "--target", folder / "lib", source]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return folder / "lib"


def declare_adapter(folder, name, source):
    """Makes `folder` hold a distribution whose module `source` defines `Adapter`."""
    (folder / f"plugin_{name}.py").write_text(source)
    (about := folder / f"plugin_{name}-1.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: plugin_{name}\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[wayside.adapters]\n{name} = plugin_{name}:Adapter\n")
