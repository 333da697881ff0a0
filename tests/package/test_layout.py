import os
import subprocess
import sys
from pathlib import Path

import pytest

from kiosk.package import open_package


def paths(files):
    return [file.path for file in files]


def findings(package):
    return [
        (diagnostic.code, diagnostic.severity, diagnostic.file)
        for diagnostic in package.diagnostics
    ]


def test_a_lone_file_is_named_after_itself_and_ignores_its_neighbours(folder):
    root = folder({"old_mill.REA": "Hello.", "a.rea": "No.", "manifest.json": "{"})
    package = open_package(root / "old_mill.REA")
    assert (package.id, package.title) == ("old-mill", "Old mill")
    assert (package.version, package.language, package.cover) == ("", "en", None)
    assert [(part.path, part.text) for part in package.parts] == [("old_mill.REA", "Hello.")]
    assert package.diagnostics == ()


def test_a_lone_file_needs_no_heavy_import(folder):
    script = (
        "import sys, pathlib; before = set(sys.modules); from kiosk.package import open_package;"
        "open_package(pathlib.Path(sys.argv[1]));"
        "print({'pydantic', 'PIL', 'zipfile'} & set(sys.modules) - before)"
    )
    command = [sys.executable, "-c", script, folder({"a.rea": "Hello."}) / "a.rea"]
    assert subprocess.check_output(command, cwd=Path(__file__).parents[2]).strip() == b"set()"


def test_a_flat_package_plays_its_first_file_and_every_deck(packed):
    files = ["Zoo.rea", "barn.rea", "deck/b/x.rea", "deck/a/ant.rea", "deck/a/deck.rea"]
    package = open_package(packed(dict.fromkeys(files, "")))
    assert package.title == "Old mill"
    assert paths(package.parts) == ["barn.rea"]
    assert paths(package.deck_files) == ["deck/a/deck.rea", "deck/a/ant.rea", "deck/b/x.rea"]
    assert findings(package) == [("pkg/part-unlisted", "info", "Zoo.rea")]


def test_the_manifest_orders_parts_and_decks(packed):
    manifest = {
        "parts": [{"file": "story/b.rea"}, ".\\Story\\A.rea", "b.rea"],
        "decks": ["deck/z/", "a", "deck/z", "deck/gone"],
    }
    files = ["story/a.rea", "story/b.rea", "deck/a/x.rea", "deck/z/y.rea", "deck/out/x.rea"]
    package = open_package(packed({"Manifest.json": manifest, **dict.fromkeys(files, "")}))
    assert paths(package.parts) == ["story/b.rea", "story/a.rea"]
    assert paths(package.deck_files) == ["deck/z/y.rea", "deck/a/x.rea"]
    assert findings(package) == [
        ("pkg/deck-missing", "warning", "manifest.json"),
        ("pkg/deck-unlisted", "warning", "deck/out/x.rea"),
    ]


@pytest.mark.parametrize(
    ("files", "parts"),
    [
        (["manifest.json", "story/2.rea", "story/1.rea", "x.rea"], ["story/1.rea", "story/2.rea"]),
        (["manifest.json", "b.rea", "a.rea"], ["a.rea", "b.rea"]),
        (["mill/manifest.json", "mill/story/a.rea", "Read me.txt"], ["story/a.rea"]),
        (["mill/a.rea", "mill/._a.rea", "__MACOSX/mill/a.rea", ".git/x", ".DS_Store"], ["a.rea"]),
        (["mill\\manifest.json", "mill\\story\\a.rea"], ["story/a.rea"]),
        (["story/a.rea", "story/b.rea"], ["story/a.rea", "story/b.rea"]),
        (["story/a.rea", "assets/x.png"], ["story/a.rea"]),
        (["story/a.rea", "story/assets/x.png"], ["a.rea"]),
        (["story/manifest.json", "story/story/a.rea"], ["story/a.rea"]),
        (["deck/a.rea", "deck/deck/finds/x.rea"], ["a.rea"]),
        (["a.rea", "deck/finds/x.rea"], ["a.rea"]),
        (["cafe\u0301.REA"], ["caf\u00e9.REA"]),
    ],
)
def test_parts_are_found_however_the_package_was_wrapped(packed, files, parts):
    assert paths(open_package(packed(dict.fromkeys(files, "{}"))).parts) == parts


@pytest.mark.parametrize("files", [[], ["x.png"], ["deck/a/x.rea"], ["deck/deck.rea"], ["a.rext"]])
def test_a_package_with_no_story_is_refused(packed, refused, files):
    refused(packed(dict.fromkeys(files, "")), "manifest-missing", "old-mill", "no .rea file")


def test_a_manifest_or_a_dot_stands_for_its_folder(folder, monkeypatch):
    monkeypatch.chdir(folder({"manifest.json": {}, "a.rea": "Hello."}))
    assert open_package(Path("manifest.json")) == open_package(Path())
    assert open_package(Path()).title == "Old mill"


def test_paths_that_cannot_be_read_are_refused(tmp_path, refused):
    os.mkfifo(tmp_path / "pipe.rea")
    (tmp_path / "loop.rea").symlink_to("loop.rea")
    refused(tmp_path / "gone\n.rea", "loader-fetch-failed", "gone\\n.rea", "no such file")
    refused(tmp_path / "pipe.rea", "loader-fetch-failed", "not a file")
    refused(tmp_path / "loop.rea", "loader-fetch-failed", "loop.rea")
    refused(tmp_path / "a\0.rea", "loader-fetch-failed")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read anything")
@pytest.mark.parametrize("locked", ["story", "story/a.rea"])
def test_a_missing_permission_is_named(folder, refused, locked):
    root = folder({"story/a.rea": ""})
    (root / locked).chmod(0)
    try:
        refused(root, "loader-fetch-failed", locked, "permission denied")
    finally:
        (root / locked).chmod(0o700)


def test_links_are_followed_only_inside_the_folder(folder, refused, tmp_path):
    root = folder({"a.rea": "", "art/x.png": "x"})
    (root / "assets").symlink_to("art")
    (root / "art/up").symlink_to("..")
    (root / "dangling").symlink_to("gone")
    assert open_package(root).asset("assets/x.png") == b"x"
    (root / "art/out").symlink_to(tmp_path)
    refused(root, "path-traversal", "out", "outside")
