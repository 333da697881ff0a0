"""The rules of the code's shape that import-linter cannot hold, and the pages that describe it."""

import ast
import pkgutil
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = [path for top in ("kiosk", "hardware") for path in (ROOT / top).rglob("*.py")]
API = (ROOT / "docs/api.md").read_text()
PUBLIC = [
    f"{module}:{name}"
    for module, names in re.findall(r"^\| `([\w.]+)` \| (.*) \|$", API, re.M)
    for name in re.findall(r"`(.+?)`", names)
]


@cache
def classes():
    trees = {path: ast.parse(path.read_bytes()) for path in SOURCES}
    return [
        (path, node)
        for path, tree in trees.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    ]


def test_every_public_name_is_where_the_page_says():
    assert len(PUBLIC) > 30
    for name in PUBLIC:
        pkgutil.resolve_name(name)


def test_the_manual_imports_only_public_names():
    text = "\n".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))
    imports = re.findall(r"^from ((?:kiosk|hardware)\S*) import (.*)", text, re.M)
    used = {f"{module}:{name}" for module, names in imports for name in names.split(", ")}
    assert used
    assert used - set(PUBLIC) == set()


def test_the_example_of_playing_a_story_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", API, re.S)[1], names := {})
    assert names["same"].view.page == names["view"].page


def test_no_two_classes_have_one_name():
    free = ("rea/syntax/", "rea/instructions.py")
    names = Counter(n.name for path, n in classes() if not any(f in str(path) for f in free))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_folder_is_crowded():
    files = Counter(path.parent for path in SOURCES if path.name != "__init__.py")
    assert [folder for folder, count in files.items() if count > 20] == []


@pytest.mark.parametrize("page", ["docs/architecture.md", "docs/storage.md", "CONTRIBUTING.md"])
def test_a_page_for_developers_names_only_what_exists(page):
    words = set(re.findall(r"`([\w./-]+)`", (ROOT / page).read_text()))
    paths = {word for word in words if re.match("(kiosk|hardware|tests|docs)/", word)}
    assert [path for path in paths if not (ROOT / path).exists()] == []
    known = {node.name for _, node in classes()}
    known |= {f"{n.name}.{getattr(each, 'name', '')}" for _, n in classes() for each in n.body}
    assert {word for word in words if re.match("[A-Z][a-z]", word)} - known == set()
