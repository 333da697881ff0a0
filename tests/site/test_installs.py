import asyncio
import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kiosk.package.contents import Contents
from kiosk.package.errors import unreadable
from kiosk.site.installs import DefaultStories
from kiosk.site.installs.default_stories import read_named
from kiosk.site.installs.live_library import LiveLibrary, Watch
from kiosk.site.stories import copying
from kiosk.site.visitor import Preferences, VisitorState
from kiosk.storage.files import marked_running
from tests.rigs.live_library import TAG, WHEEL, Unit, names, story
from tests.rigs.power import cuts


@pytest.fixture
def unit(tmp_path):
    return Unit(tmp_path, story(tmp_path, 1))


def test_it_goes_back_to_the_settings_story_and_forward_with_the_binding_intact(unit, tmp_path):
    unit.bind(tmp_path / "Mill-1-en")
    assert "no other story" in unit.refuses("rollback")
    archive = shutil.make_archive(tmp_path / "new", "zip", story(tmp_path, 2))
    assert "Installed Mill 2 in place of Mill 1." in unit.does("install", archive)
    os.remove(archive)  # noqa: PTH107
    assert (unit.shows, unit.bound) == (["Mill 2"], [TAG])
    assert "back to Mill 1" in unit.does("rollback")
    assert (unit.shows, unit.bound) == (["Mill 1"], [TAG])
    assert "forward to Mill 2" in unit.does("rollback")
    for version in (3, 4):
        unit.does("install", story(tmp_path, version))
    assert unit.copies == ["Mill-3-en", "Mill-4-en"]
    assert "back to Mill 1" in unit.does("rollback", "--original")


def test_warnings_and_bindings_that_lose_their_card_are_named(unit, tmp_path):
    unit.bind(tmp_path / "Mill-1-en")
    new = story(tmp_path, 2, cards="")
    (new / "deck/birds").mkdir(parents=True)
    (new / "deck/birds/wren.rea").write_text("A wren.")
    said = unit.does("install", new)
    assert "Warning: deck/birds/wren.rea, line 1" in said
    assert "tag 04:A1:B2:C3:D4:E5:F6, for the card wheel" in said
    unit.does("rollback")
    assert unit.bound == [TAG]


def test_a_lone_file_brings_its_pictures_and_inherits_under_a_new_name(tmp_path):
    (tmp_path / "art").mkdir()
    for name in ("art/the wheel.txt", "diary.txt"):
        (tmp_path / name).write_text("creak")
    for name in ("mill.rea", "mill (2).rea"):
        (tmp_path / name).write_text(f"{WHEEL}Hear [?It < art/the wheel.txt]")
    unit = Unit(tmp_path, tmp_path / "mill.rea")
    unit.bind(tmp_path / "mill.rea")
    unit.does("install", tmp_path / "mill (2).rea")
    assert (unit.copies, unit.bound) == (["art", "mill (2).rea"], [TAG])
    with unit.started() as live_library:
        assert live_library.library.editions[0].story.package.asset("art/the wheel.txt") == b"creak"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.reast", "PK\3\4 cut short", "cut short"),
        ("a.rea", "Hello.\n-> nowhere", "a.rea, line 2"),
        ("a.rea", "", "empty"),
        ("a.rea", None, "cannot be read"),
    ],
)
def test_a_bad_story_is_refused_and_leaves_nothing(unit, tmp_path, name, content, words):
    if content is not None:
        (tmp_path / name).write_text(content)
    assert words in unit.refuses("install", tmp_path / name)
    assert (unit.shows, unit.copies) == (["Mill 1"], [])


@pytest.mark.parametrize(
    ("trouble", "words"),
    [("full", "the disk is full"), ("pulled", "pulled out"), ("garbled", "manifest.json")],
)
def test_a_copy_that_goes_wrong_is_told_plainly(unit, tmp_path, monkeypatch, trouble, words):
    def read(_):
        yield "manifest.json", b"{"
        if trouble == "pulled":
            error = OSError(errno.EIO, "Input/output error")
            raise unreadable("main.rea", error) from error

    monkeypatch.setattr(Contents, "read", read)
    monkeypatch.setattr(copying, "SPARE_BYTES", 10**18 if trouble == "full" else 0)
    assert words in unit.refuses("install", story(tmp_path, 2))
    assert (unit.shows, unit.copies) == (["Mill 1"], [])


def test_on_a_shelf_it_replaces_its_own_story_and_language_or_else_joins(tmp_path):
    for name, language in (("Mill", "de"), ("Mill", "en"), ("Weir", "en")):
        story(tmp_path / "shelf", 1, name=name, language=language)
    unit = Unit(tmp_path, tmp_path / "shelf")
    unit.does("install", story(tmp_path, 2))
    unit.does("install", story(tmp_path, 1, name="Barn"))
    assert unit.shows == ["Mill 1", "Mill 2", "Weir 1", "Barn 1"]
    unit.does("install", "--only", story(tmp_path, 2, name="Weir"))
    unit.does("install", story(tmp_path, 3, name="Weir", language="de"))
    assert unit.shows == ["Weir 2", "Weir 3"]
    unit.does("install", tmp_path / "Barn-1-en")
    assert unit.shows == ["Barn 1"]
    unit.does("install", tmp_path / "shelf")
    assert unit.shows == ["Mill 1", "Mill 1", "Weir 1"]


def test_it_replaces_the_examples_or_a_story_that_has_gone(tmp_path):
    for unit in (Unit(tmp_path / "a"), Unit(tmp_path / "b", tmp_path / "gone.rea")):
        unit.does("install", story(unit.file.parent, 2))
        assert unit.shows == ["Mill 2"]


def test_a_named_story_wins_at_each_start_and_an_install_is_shown_until_then(unit, tmp_path):
    unit.does("install", story(tmp_path, 2))
    named = story(tmp_path, 1, name="Weir")
    with unit.started(named) as live_library, marked_running(unit.data):
        assert names(live_library) == ["Weir 1"]
        said = unit.does("install", story(tmp_path, 3))
        assert "in place of Mill 2" in said
        assert "a restart goes back" in said
        asyncio.run(live_library.refresh())
        assert names(live_library) == ["Mill 3"]
    with unit.started(named) as live_library:
        assert names(live_library) == ["Weir 1"]
    assert unit.shows == ["Mill 3"]


@pytest.mark.parametrize("begun_on", [1, 2])
def test_a_visit_keeps_its_version_through_updates_and_a_restart(unit, tmp_path, begun_on):
    def visitor(live_library):
        return VisitorState(
            live_library.installs.store,
            live_library.library,
            Preferences("en"),
            live_library.recall,
        )

    if begun_on == 2:
        unit.does("install", story(tmp_path, 2))
    with unit.started() as live_library:
        asyncio.run(visitor(live_library).begin(live_library.library.editions[0]))
    del live_library
    for version in (3, 4, 5):
        unit.does("install", story(tmp_path, version))
    with unit.started() as live_library:
        resumed = visitor(live_library)
        assert (resumed.edition.name, names(live_library)) == (f"Mill {begun_on}", ["Mill 5"])
        assert live_library.library.translation(resumed.edition, "en").name == "Mill 5"
        live_library.installs.store.save_visit("mill", "SECRET")
        asyncio.run(resumed.leave())
        assert live_library.installs.store.rows("SELECT * FROM visits") == []
    unit.does("rollback")
    assert unit.copies == ["Mill-4-en", "Mill-5-en"]


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_draft_is_never_taken_for_the_kiosks_stories(tmp_path, is_installed):
    for name in ("Mill", "Weir"):
        story(tmp_path / "shelf", 1, name=name)
    unit = Unit(tmp_path, None if is_installed else tmp_path / "shelf")
    if is_installed:
        unit.does("install", tmp_path / "shelf")
    with marked_running(unit.data), unit.started(story(tmp_path, 1, name="Draft")) as live_library:
        said = unit.does("backup", tmp_path / "all.wayside")
        assert ("Mill 1" in said, "Weir 1" in said, "Draft" in said) == (True, True, False)
        unit.does("install", story(tmp_path, 2))
        live_library.installs.switch(live_library.installs.prepare(story(tmp_path, 1, name="Barn")))
    assert unit.shows == ["Mill 2", "Weir 1", "Barn 1"]


def test_a_copy_that_a_kiosk_has_open_is_not_pruned(unit, tmp_path):
    unit.does("install", story(tmp_path, 2))
    with unit.started() as live_library:
        for version in (3, 4):
            unit.does("install", story(tmp_path, version))
        assert live_library.library.editions[0].story.package.asset("manifest.json")


def test_a_damaged_copy_gives_way_to_the_story_before(unit, tmp_path):
    for version in (2, 3):
        unit.does("install", story(tmp_path, version))
    next(unit.data.glob("stories/*/Mill-3-en/manifest.json")).write_text("{")
    assert unit.shows == ["Mill 2"]


def test_installs_at_once_on_a_fresh_unit_all_arrive(unit, tmp_path):
    def install(name):
        with unit.started() as live_library:
            live_library.installs.switch(
                live_library.installs.prepare(story(tmp_path, 1, name=name), beside=True)
            )

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(install, "ABC"))
    assert sorted(unit.shows) == ["A 1", "B 1", "C 1", "Mill 1"]


@pytest.mark.parametrize(("command", "new"), [("install", "Mill 4"), ("rollback", "Mill 2")])
def test_a_power_cut_at_any_step_leaves_the_old_story_or_the_new(unit, tmp_path, command, new):
    unit.bind(tmp_path / "Mill-1-en")
    for version in (2, 3):
        unit.does("install", story(tmp_path, version))
    update, seen = story(tmp_path, 4), []
    for data in cuts(unit.data, lambda: unit.does(command, *[update] * (command == "install"))):
        after = Unit(tmp_path, tmp_path / "Mill-1-en", data=data)
        seen += after.shows
        assert after.bound == [TAG]
        after.does("rollback")
        assert len(list(data.glob("stories/*"))) == 2
    assert seen == sorted(seen, key=new.__eq__)
    assert set(seen) == {"Mill 3", new}


def test_the_whole_copy_is_flushed_before_the_switch(unit, tmp_path, monkeypatch):
    flushed = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    with unit.started() as live_library:
        live_library.installs.prepare(story(tmp_path, 2))
    written = (unit.data, *unit.data.glob("stories"), *unit.data.glob("stories/**/*"))
    assert {path.stat().st_ino for path in written} <= flushed


def test_watching_reloads_a_good_save_and_keeps_the_story_through_a_broken_one(unit, tmp_path):
    async def save(live_library, text):
        before = live_library.library.editions[0]
        path.write_text(text)
        for _ in range(3):
            await live_library.refresh()
        fresh = live_library.reloaded(before)
        return fresh and fresh.story.package.parts[0].text.strip()

    async def write(live_library):
        assert await save(live_library, "-> nowhere") is None
        assert [line[:24] for line in told] == [
            "error: mill.rea, line 1:",
            "The last good version st",
        ]
        assert await save(live_library, "Three.") == "Three."

    (path := tmp_path / "mill.rea").write_text("One.")
    own, told = DefaultStories([path]), []
    with unit.store() as store:
        watch = Watch(own, told.append)
        asyncio.run(write(LiveLibrary.open(store, unit.data, own, named=own, watch=watch)))


def test_the_story_that_stands_in_for_a_damaged_copy_is_backed_up_and_gone_back_to(tmp_path):
    unit = Unit(tmp_path)
    for version in (1, 2):
        unit.does("install", story(tmp_path, version))
    next(unit.data.glob("stories/*/Mill-2-en/story/main.rea")).unlink()
    assert "with Mill 1" in unit.does("backup", tmp_path / "hall.wayside")
    unit.does("install", story(tmp_path, 3))
    unit.does("rollback")
    assert unit.shows == ["Mill 1"]


def test_a_name_that_is_not_utf_8_is_installed_backed_up_and_named(unit, tmp_path):
    (odd := tmp_path / os.fsdecode(b"caf\xe9.rea")).write_text("Hello.\n* [Go]\n- Gone.\n")
    unit.does("install", odd)
    unit.does("backup", tmp_path / "hall.wayside")
    (spare := Unit(tmp_path / "spare")).does("restore", tmp_path / "hall.wayside")
    assert spare.shows == unit.shows != ["Mill 1"]
    unit.does("rollback")
    assert unit.shows == ["Mill 1"]
    with unit.started(odd):
        assert read_named(unit.data).paths == [odd]
