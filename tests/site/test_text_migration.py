import shutil
import zipfile

import pytest

from kiosk.fleet.push.archive import unpack
from kiosk.package import PackageError, open_package
from kiosk.package.manifest import hash_of
from kiosk.site.stories.last_good import LastGoodStory
from kiosk.site.stories.text_migration import migrate_text
from tests.rigs.live_library import Unit

TEXT = "The miller’s „Gruß“ at the café.\n* [Go]\n- Gone.\n"
OLD = TEXT.encode("cp1252")


def saved(folder, form, content):
    """A story as a lone file, or with a manifest that is in Windows-1252 if the story is."""
    folder.mkdir(parents=True, exist_ok=True)
    if form == "lone":
        (folder / "mill.rea").write_bytes(content)
        return folder / "mill.rea"
    (path := folder / "mill").mkdir()
    (path / "a.rea").write_bytes(content)
    manifest = (
        f'{{"title": "Café", "version": 1.10, "integrity": {{"a.rea": "{hash_of(content)}"}}}}'
    )
    (path / "manifest.json").write_text(manifest, "cp1252" if content == OLD else "utf-8")
    if form == "archive":
        shutil.make_archive(path, "zip", folder, "mill")
        shutil.rmtree(path)
        return folder / "mill.zip"
    return path


def text_shown(unit):
    with unit.started() as live_library:
        return live_library.library.editions[0].story.package.parts[0].text


@pytest.fixture(params=["lone", "folder", "archive"])
def form(request):
    return request.param


def test_an_installed_story_is_converted_once_but_a_new_one_is_refused(tmp_path, form):
    unit = Unit(tmp_path)
    assert "Save it as UTF-8" in unit.refuses("install", saved(tmp_path / "old", form, OLD))
    unit.does("install", saved(tmp_path / "new", form, b"Hello.\n* [Go]\n- Gone.\n"))
    [copy] = unit.data.glob("stories/*/[!.]*")
    shutil.rmtree(copy.parent)
    saved(copy.parent, form, OLD)
    assert text_shown(unit) == TEXT
    assert open_package(copy).version == ("" if form == "lone" else "1.10")
    times = [path.stat().st_mtime_ns for path in copy.parent.rglob("*")]
    assert text_shown(unit) == TEXT
    assert [path.stat().st_mtime_ns for path in copy.parent.rglob("*")] == times


def test_a_last_good_copy_is_converted_and_the_users_own_file_is_not(tmp_path, form):
    own, last_good = saved(tmp_path / "own", form, OLD), LastGoodStory(tmp_path)
    copy = saved(last_good.folder / "000001-0", form, OLD)
    path, story = last_good.open(own)
    assert (path, story.package.parts[0].text) == (copy, TEXT)
    with pytest.raises(PackageError, match="UTF-8"):
        open_package(own)


def test_a_push_is_converted(tmp_path, form):
    name = saved(tmp_path / "old", form, OLD).name
    shutil.make_archive(tmp_path / "push", "zip", tmp_path / "old")
    unpack(tmp_path / "push.zip", tmp_path / "in")
    assert open_package(tmp_path / "in" / name).parts[0].text == TEXT


def test_a_backup_is_converted(tmp_path):
    unit = Unit(tmp_path)
    unit.does("install", saved(tmp_path, "lone", TEXT.encode()))
    unit.does("backup", tmp_path / "new.wayside")
    with (
        zipfile.ZipFile(tmp_path / "new.wayside") as new,
        zipfile.ZipFile(tmp_path / "old.wayside", "w") as old,
    ):
        for name in new.namelist():
            old.writestr(name, OLD if name.endswith(".rea") else new.read(name))
    spare = Unit(tmp_path / "spare")
    spare.does("restore", "--yes", tmp_path / "old.wayside")
    assert text_shown(spare) == TEXT


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-32"),
        TEXT.encode("utf-16-be"),
        TEXT.encode().replace("é".encode(), b"\xe9"),
        b"\0" + TEXT.encode(),
    ],
)
def test_whatever_was_guessed_reads_as_it_did(tmp_path, content):
    migrate_text(path := saved(tmp_path, "folder", content))
    assert open_package(path).parts[0].text == TEXT


def test_it_is_finished_after_a_power_cut_but_hides_no_damage(tmp_path):
    migrate_text(path := saved(tmp_path, "folder", OLD))
    (path / "a.rea").write_bytes(OLD)
    migrate_text(path)
    assert open_package(path).parts[0].text == TEXT
    for damage in OLD[:-3], bytes(100):
        (path / "a.rea").write_bytes(damage)
        migrate_text(path)
        with pytest.raises(PackageError, match="damaged"):
            open_package(path)
