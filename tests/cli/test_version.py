import tomllib
from pathlib import Path

from tests.rigs.command import wayside


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    done = wayside("--version")
    assert (done.returncode, done.stdout) == (0, f"Wayside {project['version']}\n")
