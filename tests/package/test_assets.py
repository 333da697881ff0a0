import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from kiosk.package import open_package


@pytest.fixture(params=["lone file", "folder", "archive"])
def with_assets(request, folder, archive):
    def build(assets):
        path = (archive if request.param == "archive" else folder)({"a.rea": "", **assets})
        return open_package(path / "a.rea" if request.param == "lone file" else path)

    return build


def test_an_asset_is_found_under_another_spelling(with_assets):
    package = with_assets({"Art/Cafe\u0301.png": "x"})
    for name in ("Art/Cafe\u0301.png", "art/CAF\u00c9.PNG", ".\\art\\caf\u00e9.png"):
        assert package.asset(name) == b"x"


def test_an_exact_match_wins(with_assets):
    names = ["e\u0301.png", "\u00e9.png", "\u00c9.png", "art/x.png", "Art/x.png", "Art/y.png"]
    package = with_assets({name: name for name in names})
    assert [package.asset(name).decode() for name in names] == names
    assert package.asset("art/y.png") == b"Art/y.png"


def test_nothing_else_is_an_asset(with_assets, tmp_path):
    (tmp_path / "outside.txt").write_text("x")
    package = with_assets({"art/x.png": "x", ".notes/x": "x"})
    escapes = ["../outside.txt", "art\\..\\..\\outside.txt", str(tmp_path / "outside.txt")]
    for name in [*escapes, "", ".", "art", "gone", ".notes/x", "a\0", "\ud800", "x" * 5000]:
        assert (package.file(name), package.asset(name)) == (None, None)


def test_assets_can_be_read_from_many_threads(with_assets):
    assets = {f"{number}.ogg": bytes([number]) * 50_000 for number in range(40)}
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(with_assets(assets).asset, assets)) == list(assets.values())


@pytest.mark.parametrize("story", ["a.rea", "."])
def test_an_asset_that_vanishes_or_becomes_a_link_out_is_none(folder, tmp_path, story):
    root = folder({"a.rea": "", "x.png": "x"})
    package = open_package(root / story)
    (root / "x.png").unlink()
    assert package.asset("x.png") is None
    (tmp_path / "outside.txt").write_text("x")
    (root / "x.png").symlink_to(tmp_path / "outside.txt")
    assert package.asset("x.png") is None


def test_a_neighbour_whose_name_starts_with_the_folders_is_outside(tmp_path):
    for name in ("mill/a.rea", "mill-pond/x.png"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("x")
    (tmp_path / "mill/x.png").symlink_to(tmp_path / "mill-pond/x.png")
    assert open_package(tmp_path / "mill/a.rea").asset("x.png") is None


def test_the_folder_of_a_lone_story_is_not_listed(folder, monkeypatch):
    root = folder({"a.rea": "", "art/x.png": "x"})
    with monkeypatch.context() as patched:
        patched.delattr(os, "scandir")
        assert open_package(root / "a.rea").asset("art/x.png") == b"x"
