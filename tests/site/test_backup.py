import asyncio
import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from kiosk.site import backup as backups
from kiosk.site.drafts import StoredDrafts
from kiosk.site.installs import Installs
from kiosk.site.pin import Pin
from kiosk.site.settings import load_settings
from kiosk.site.settings.changes import change, with_changes
from kiosk.site.stories.last_good import keep_settings
from kiosk.storage import store as store_module
from tests.rigs.live_library import TAG, Unit, names, story
from tests.rigs.power import cuts

COUNT = ("2026-05-01", "mill", "visits", "", 7)


@pytest.fixture
def hall(tmp_path):
    unit = Unit(tmp_path / "hall", story(tmp_path, 1), "[visit]\nidle_after = 45")
    unit.bind(tmp_path / "Mill-1-en")
    with unit.store() as store:
        store.save_visit("mill", "SECRET")
        store.set_setting("url_prefix", "https://example.org/")
        with store.transaction() as database:
            database.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?)", COUNT)
    return unit


@pytest.fixture
def file(hall, tmp_path):
    hall.does("backup", tmp_path / "hall.wayside")
    return tmp_path / "hall.wayside"


@pytest.fixture
def spare(tmp_path):
    return Unit(tmp_path / "spare", story(tmp_path, 1, name="Weir"), "[visit]\nhandheld = true")


def nature(unit):
    with unit.store() as store:
        visit = with_changes(load_settings(unit.file), store).visit
        site = store.setting("url_prefix"), store.rows("SELECT * FROM journal")
    return unit.shows, unit.bound, visit.idle_after, visit.handheld, *site


HALL = (["Mill 1"], [TAG], 45, False, "https://example.org/", [COUNT])
SPARE = (["Weir 1"], [], 120, True, None, [])


def test_a_fresh_unit_becomes_this_one_and_can_undo_that(file, spare):
    with zipfile.ZipFile(file) as archive:
        assert not any(b"SECRET" in archive.read(name) for name in archive.namelist())
    undo = spare.does("restore", "--yes", file).split()[-1]
    assert nature(spare) == HALL
    spare.does("restore", "--yes", undo)
    assert nature(spare) == SPARE


def test_drafts_come_along_once_and_none_is_taken_away(hall, spare, tmp_path):
    def add_draft(unit, words):
        (folder := tmp_path / "exhibit" / ".studio" / "undo").mkdir(parents=True)
        (folder / "1.gz").touch()
        (record := tmp_path / "exhibit" / "exhibit.json").write_text(words)
        os.utime(record, (1_700_000_000, 1_700_000_000))
        StoredDrafts(unit.data).add(tmp_path / "exhibit")

    add_draft(hall, "The hall's")
    add_draft(spare, "The spare's")
    hall.does("backup", file := tmp_path / "drafts.wayside")
    for _ in range(2):
        spare.does("restore", "--yes", file)
    own, restored = StoredDrafts(spare.data).paths()
    assert (own / "exhibit.json").read_text() == "The spare's"
    (record,) = restored.iterdir()
    assert (record.read_text(), record.stat().st_mtime) == ("The hall's", 1_700_000_000)


def test_a_running_kiosk_notices_and_starts_again_once(file, spare):
    with spare.started() as live_library:
        spare.does("restore", "--yes", file)
        asyncio.run(live_library.refresh())
        assert (names(live_library), live_library.wants_restart) == (["Mill 1"], True)
    with spare.started() as live_library:
        asyncio.run(live_library.refresh())
        assert not live_library.wants_restart


def test_a_later_table_comes_along_and_an_older_backup_still_opens(hall, file, spare, monkeypatch):
    later = (*store_module.MIGRATIONS, "CREATE TABLE walks (name)")
    for module in (store_module, backups):
        monkeypatch.setattr(module, "MIGRATIONS", later)
    with hall.store() as store, store.transaction() as database:
        database.execute("INSERT INTO walks VALUES ('ridge')")
    hall.does("backup", newer := file.with_stem("newer"))
    for backup, walks in ((newer, [("ridge",)]), (file, [])):
        spare.does("restore", "--yes", backup)
        with spare.store() as store:
            assert store.rows("SELECT * FROM walks") == walks


def rewrite(file, change):
    with zipfile.ZipFile(file) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries["backup.json"] = json.dumps(json.loads(entries["backup.json"]) | change.pop("json", {}))
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (entries | change).items():
            if content is not None:
                archive.writestr(name, content)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"json": {"format": 2}}, "newer Wayside"),
        ({"json": {"database": 99}}, "newer Wayside"),
        ({"json": {"kind": "recipes"}}, "not a Wayside backup"),
        ({"backup.json": None}, "not a Wayside backup"),
        ({"json": {"stories": ["../.."]}}, "damaged"),
        ({"json": {"files": ["database/wayside.db", "stories/0/../../x"]}}, "damaged"),
        ({"database/wayside.db": "rubbish" * 99}, "damaged"),
        ({"json": {"stories": [""]}}, "damaged"),
        ({"json": {"files": ["database/wayside.db"] * 2, "stories": []}}, "damaged"),
        ({"database/wayside.db": ""}, "damaged"),
        ({"stories/0/Mill-1-en/manifest.json": None}, "damaged"),
    ],
)
def test_a_wrong_file_is_refused_and_nothing_changes(file, spare, change, words, caplog):
    rewrite(file, change)
    assert words in spare.refuses("restore", file)
    assert (nature(spare), caplog.messages) == (SPARE, [])


@pytest.mark.parametrize(
    "change",
    ["DROP TABLE bindings", "UPDATE journal SET count = 'many'", "PRAGMA user_version = 99"],
)
def test_a_backup_with_a_wrong_database_is_refused(file, spare, tmp_path, change):
    with zipfile.ZipFile(file) as archive:
        path = tmp_path / archive.extract("database/wayside.db", tmp_path)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(change)
    rewrite(file, {"database/wayside.db": path.read_bytes()})
    assert "damaged" in spare.refuses("restore", file)


def test_a_crowded_archive_is_refused_unread_unless_it_is_a_backup(file, spare, monkeypatch):
    monkeypatch.setattr("kiosk.package.archive._MOST_ENTRIES", 0)
    with zipfile.ZipFile(photos := file.with_name("photos.zip"), "w") as archive:
        archive.writestr("1.jpg", "")
    spare.does("restore", "--yes", file)
    monkeypatch.delattr("zipfile.ZipFile")
    assert "not a Wayside backup" in spare.refuses("restore", photos)


def test_a_restore_that_fails_does_not_spoil_the_undoing_of_the_last(file, spare, monkeypatch):
    undo = spare.does("restore", "--yes", file).split()[-1]

    def fail(*_, **__):
        raise OSError("no power")

    monkeypatch.setattr(Installs, "switching", fail)
    assert spare.run("restore", "--yes", file).exit_code == 2
    with spare.started() as live_library:
        assert list(map(str, backups.replaced(live_library.installs))) == [undo]


def test_a_file_that_is_cut_or_spoilt_anywhere_is_refused_or_still_whole(file, spare):
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert "cut short" in spare.refuses("restore", file)
    for at in range(0, len(whole), len(whole) // 8):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        if spare.run("restore", "--yes", file).exit_code == 0:
            assert nature(spare) == HALL


def test_a_backup_overwrites_only_a_backup(hall, file, tmp_path):
    hall.does("backup", file)
    assert "not overwritten" in hall.refuses("backup", hall.file)
    assert "No kiosk has kept" in Unit(tmp_path / "mistyped").refuses("backup", file)
    assert "cannot be saved" in hall.refuses("backup", tmp_path / "no/such/folder.wayside")


def test_a_power_cut_at_any_step_leaves_one_unit_or_the_other(file, spare, tmp_path):
    assert nature(spare) == SPARE
    seen = [
        nature(Unit(spare.file.parent, tmp_path / "Weir-1-en", "[visit]\nhandheld = true", data))
        for data in cuts(spare.data, lambda: spare.does("restore", "--yes", file))
    ]
    before = seen.index(HALL)
    assert before > 5
    assert seen == [SPARE] * before + [HALL] * (len(seen) - before)


@pytest.mark.parametrize("typed", ["n\n", "\n", ""])
def test_a_restore_says_what_will_go_and_waits_for_a_yes(hall, file, spare, typed):
    with spare.store() as store:
        Pin(store).set("9713")
    spare.does("backup", file := file.with_stem("spare"))
    with hall.store() as store:
        Pin(store).set("2580")
    asked = hall.run("restore", file, typed=typed)
    for loss in ("Mill 1", "1 binding", "7 visits", "URL prefix", "its PIN"):
        assert loss in asked.stdout
    assert (asked.exit_code, nature(hall)) == (2, HALL)
    assert hall.run("restore", file, typed="y\n").exit_code == 0
    with hall.store() as store:
        assert (hall.shows, Pin(store).attempt("9713")) == (["Weir 1"], True)


@pytest.mark.parametrize("backups_pin", [None, {"format": 99}])
def test_a_restore_never_takes_the_pin_away(hall, file, spare, backups_pin):
    if backups_pin:
        with hall.store() as store:
            store.set_setting("pin", backups_pin)
        hall.does("backup", file)
    with spare.store() as store:
        Pin(store).set("2580")
    assert "keeps its own" in spare.does("restore", "--yes", file)
    with spare.store() as store:
        assert Pin(store).attempt("2580")


@pytest.mark.parametrize(
    "mishap", ["story", "copy", "settings", "database", "no database", "both", "both, mended"]
)
def test_a_fallback_never_replaces_a_good_backup(hall, file, tmp_path, mishap):
    if mishap == "story":
        (tmp_path / "Mill-1-en/manifest.json").write_text("{")
    elif mishap == "copy":
        hall.does("install", story(tmp_path, 2))
        next(hall.data.glob("stories/*/*/manifest.json")).write_text("{")
    elif mishap == "settings":
        hall.file.write_text("")
    elif mishap == "no database":
        (hall.data / "wayside.db").unlink()
    else:
        for name in ["wayside.db"] + ["wayside.last-good"] * ("both" in mishap):
            (hall.data / name).write_bytes(b"rubbish" * 999)
    if "mended" in mishap:
        assert hall.shows == ["Mill 1"]
    good = file.read_bytes()
    result = hall.run("backup", file)
    assert (result.exit_code, file.read_bytes()) == (2, good)
    if mishap in ("copy", "database"):
        assert "Warning" in hall.run("backup", file.with_stem("other")).stderr
        assert file.with_stem("other").exists()


def test_the_kiosks_own_words_come_along_and_an_undo_brings_back_the_others(hall, spare, tmp_path):
    def words(unit):
        return {path.name: path.read_text() for path in unit.data.glob("translations/kiosk/*")}

    for unit, name in (hall, "fr.po"), (spare, "it.po"):
        (unit.data / "translations/kiosk").mkdir(parents=True)
        (unit.data / "translations/kiosk" / name).write_text(f"# {name}")
    hall.does("backup", tmp_path / "hall.wayside")
    undo = spare.does("restore", "--yes", tmp_path / "hall.wayside").split()[-1]
    assert words(spare) == {"fr.po": "# fr.po"}
    spare.does("restore", "--yes", undo)
    assert words(spare) == {"it.po": "# it.po"}


@pytest.mark.parametrize("arrival", ["install", "restore"])
@pytest.mark.parametrize("name", ["story/main.rea", "assets/wheel.png"])
@pytest.mark.parametrize("kept", [None, 0, 20])
def test_a_damaged_copy_never_replaces_a_good_backup(hall, tmp_path, arrival, name, kept):
    (mill := story(tmp_path, 2, cards="[!A wheel < assets/wheel.png]\n") / "assets").mkdir()
    Image.new("RGB", (9, 9)).save(mill / "wheel.png")
    hall.does("install", mill.parent)
    hall.does("backup", file := tmp_path / "hall.wayside")
    if arrival == "restore":
        (hall := Unit(tmp_path / "spare", tmp_path / "Mill-1-en")).does("restore", "--yes", file)
    good, [damaged] = file.read_bytes(), hall.data.glob(f"stories/*/*/{name}")
    if kept is None:
        damaged.unlink()
    else:
        os.truncate(damaged, kept)
    assert "not overwritten" in hall.run("backup", file).stderr
    assert file.read_bytes() == good
    assert "Warning" in hall.run("backup", file.with_stem("other")).stderr
    assert hall.shows == ["Mill 1" if name.endswith(".rea") else "Mill 2"]


def test_a_copy_whose_hashes_are_damaged_still_opens(hall, tmp_path):
    hall.does("install", story(tmp_path, 2))
    next(hall.data.glob("stories/*/.hashes.json")).write_text("")
    assert hall.shows == ["Mill 2"]


def test_a_restore_names_the_settings_that_would_change_unless_they_are_the_installers(tmp_path):
    with (hall := Unit(tmp_path / "hall", settings="visit.idle_after = 45")).store():
        hall.does("backup", file := tmp_path / "hall.wayside")
    trail = Unit(tmp_path / "trail", settings='[gps]\n[hours]\nmonday = "closed"')
    asked = trail.run("restore", file)
    assert "its settings for gps.enabled, hours.monday, visit.idle_after\n" in asked.stdout
    assert (asked.exit_code, trail.data.exists()) == (2, False)
    installers = (Path(__file__).parents[2] / "systemd/settings.toml").read_text()
    assert "loses" not in Unit(tmp_path / "new", settings=installers).does("restore", file)


@pytest.mark.parametrize("on_screen", [{}, {"visit.handheld": True}])
def test_a_backup_keeps_its_settings_when_their_file_is_emptied(tmp_path, on_screen):
    hall = Unit(tmp_path, settings=(text := "visit.idle_after = 45"))
    with hall.store() as store:
        change(load_settings(hall.file), store, on_screen)
    hall.does("backup", file := tmp_path / "hall.wayside")
    hall.file.write_text("")
    assert "lacks: its settings" in hall.refuses("backup", file)
    hall.file.write_text(text)
    keep_settings(hall.file, hall.data)
    hall.file.write_text("")
    assert "last good settings" in hall.run("backup", file).stderr
    with zipfile.ZipFile(file) as archive:
        assert json.loads(archive.read("backup.json"))["settings"]["visit.idle_after"] == 45


def test_a_folder_that_is_not_there_is_not_taken_for_a_name(hall, tmp_path):
    assert "no folder" in hall.refuses("backup", f"{tmp_path}/stick/")
    hall.does("backup", tmp_path / "stick")
    assert "no folder" in hall.refuses("backup", f"{tmp_path}/stick/")
    hall.does("backup", f"{tmp_path}/")
    assert list(tmp_path.glob("*.wayside"))


def test_a_private_backup_stays_private(hall, file):
    file.chmod(0o600)
    hall.does("backup", file)
    assert file.stat().st_mode & 0o777 == 0o600
