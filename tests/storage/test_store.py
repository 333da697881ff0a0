import os
import resource
import shutil
import sqlite3
from contextlib import closing

import pytest

from kiosk.storage.salvage import KEPT
from kiosk.storage.store import MIGRATIONS, Store, StoreError


def test_a_visit_is_there_after_reopening(tmp_path):
    Store(tmp_path / "new/w.db").save_visit("mill", {"step": 3})
    store = Store(tmp_path / "new/w.db")
    assert (store.load_visit("mill"), store.load_visit("other"), store.trouble) == (
        {"step": 3},
        None,
        None,
    )
    with closing(sqlite3.connect(tmp_path / "new/w.db")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)


def test_an_erased_visit_leaves_no_trace_on_disk(tmp_path):
    store = Store(tmp_path / "w.db")
    for step in range(3):
        store.save_visit("mill", {"scanned": "SECRET-CODE" * 500 * (3 - step)})
    store.erase_visit("mill")
    assert store.load_visit("mill") is None
    assert not any(b"SECRET" in file.read_bytes() for file in tmp_path.iterdir())


def test_only_the_last_few_damaged_databases_are_kept_and_none_with_a_visit(tmp_path):
    path = tmp_path / "w.db"
    for _ in range(KEPT + 2):
        path.with_suffix(".last-good").unlink(missing_ok=True)
        path.unlink(missing_ok=True)
        with_a_binding(path)
        path.write_bytes(path.read_bytes().replace(b"wheel", b"whelk"))
        Store(path).close()
        assert not any(b"SECRET" in file.read_bytes() for file in tmp_path.iterdir())
    kept = sorted(tmp_path.glob("w.damaged-*"))
    assert [file.name[-1] for file in kept] == ["3", "4", "5"]
    assert '"04A1", "whelk"' in kept[-1].read_text()


def test_what_an_older_wayside_set_aside_loses_its_visits_too(tmp_path):
    with_a_binding(tmp_path / "w.db")
    shutil.copy(tmp_path / "w.db", tmp_path / "w.damaged-1")
    for name in ("w.damaged-2", "w.damaged-2-wal"):
        (tmp_path / name).write_bytes(b"SECRET" * 999)
    Store(tmp_path / "w.db").close()
    assert not any(b"SECRET" in file.read_bytes() for file in tmp_path.glob("w.damaged-*"))
    assert "04A1" in (tmp_path / "w.damaged-1").read_text()


def test_a_newer_database_is_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / "w.db")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (tmp_path / "w.db").read_bytes()
    store = Store(tmp_path / "w.db")
    store.save_visit("mill", 1)
    assert "format 99" in store.trouble
    assert (store.load_visit("mill"), (tmp_path / "w.db").read_bytes()) == (1, before)


def test_with_nowhere_to_write_it_works_in_memory(tmp_path):
    (tmp_path / "file").touch()
    store = Store(tmp_path / "file/w.db")
    store.save_visit("mill", 1)
    assert store.load_visit("mill") == 1
    assert "will not survive a restart" in store.trouble
    with pytest.raises(StoreError, match="would not last"):
        store.set_setting("prefix", "x")


def test_a_full_disk_keeps_the_last_save_and_is_logged_once(tmp_path, caplog):
    store = Store(tmp_path / "w.db")
    store.save_visit("mill", "small")
    store._database.execute("PRAGMA max_page_count = 1")
    for _ in range(3):
        store.save_visit("mill", "large" * 99_999)
    assert store.load_visit("mill") == "small"
    assert caplog.messages == ["The visit cannot be saved: database or disk is full"]


def with_a_binding(path):
    """A database that holds a visit, and something worth keeping."""
    store = Store(path)
    store.save_visit("mill", "SECRET-CODE" * 999)
    with store.transaction() as database:
        database.execute("INSERT INTO bindings VALUES ('mill', 'nfc', '04A1', 'wheel', 0, 0, 0)")
    store.close()


@pytest.mark.parametrize("damage", [b"rubbish" * 999, b""])
def test_a_damaged_database_gives_way_to_the_last_good_one_which_holds_no_visit(tmp_path, damage):
    with_a_binding(tmp_path / "w.db")
    assert b"SECRET" not in (tmp_path / "w.last-good").read_bytes()
    (tmp_path / "w.db").write_bytes(damage)
    assert Store(tmp_path / "w.db").load_visit("mill") is None
    with closing(sqlite3.connect(tmp_path / "w.db")) as database:
        assert database.execute("SELECT value FROM bindings").fetchall() == [("04A1",)]


def test_visits_do_not_rewrite_the_copy_and_the_journal_does_once_a_day(tmp_path):
    with_a_binding(tmp_path / "w.db")
    os.link(tmp_path / "w.last-good", tmp_path / "so that its number is not used again")
    before = (tmp_path / "w.last-good").stat().st_ino
    with closing(Store(tmp_path / "w.db")) as store:
        store.save_visit("mill", "more" * 9999)
    with closing(Store(tmp_path / "w.db")) as store:
        assert (tmp_path / "w.last-good").stat().st_ino == before
        for day, measure in (("1", "visits"), ("1", "seconds"), ("2", "visits"), ("2", "seconds")):
            with store.transaction() as database:
                database.execute("INSERT INTO journal VALUES (?, 'mill', ?, '', 1)", (day, measure))
    (tmp_path / "w.db").unlink()
    assert Store(tmp_path / "w.db").rows("SELECT count(*) FROM journal") == [(3,)]


def test_a_start_on_a_full_disk_keeps_what_staff_set_and_can_be_backed_up(tmp_path):
    with_a_binding(tmp_path / "w.db")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        store = Store(tmp_path / "w.db")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    store.save_visit("mill", "more" * 9999)
    assert (store.lasts, store.rows("SELECT value FROM bindings")) == (False, [("04A1",)])
    assert store.load_visit("mill")
    assert b"04A1" in store.snapshot()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"CREATE TABLE site", b"CREATE TA\xffLE site"),
        (b"latitude", b"latitudf"),
        (b"wheel", b"wh\xffel"),
        (b'{"hash"', b'z"hash"'),
        (b'"ab"', b'"ac"'),
        (b"wheel", b"whelk"),
        (b"2026-06-15", b"2026-06-16"),
    ],
)
def test_one_wrong_byte_that_sqlite_overlooks_is_damage_too(tmp_path, old, new):
    with_a_binding(path := tmp_path / "w.db")
    with closing(Store(path)) as store:
        with store.transaction() as database:
            database.execute("INSERT INTO journal VALUES ('2026-06-15', 'mill', 'visits', '', 1)")
        store.set_setting("pin", {"hash": "ab"})
    path.write_bytes(path.read_bytes().replace(old, new))
    store = Store(path)
    assert store.rows("SELECT card, latitude FROM bindings") == [("wheel", 0)]
    assert (store.setting("pin"), "last good" in store.trouble) == ({"hash": "ab"}, True)


@pytest.mark.parametrize("found_by_a_command", [True, False])
def test_damage_under_a_running_kiosk_is_mended(tmp_path, found_by_a_command):
    with_a_binding(path := tmp_path / "w.db")
    kiosk = Store(path)
    path.write_bytes(b"rubbish" * 9999)
    if found_by_a_command:
        Store(path).close()
    else:
        kiosk.rows("PRAGMA shrink_memory")
        assert kiosk.rows("SELECT value FROM bindings") == []
    kiosk.set_setting("prefix", "x")
    assert kiosk.rows("SELECT value FROM bindings") == [("04A1",)]
    assert Store(path).setting("prefix") == "x"


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away")
def test_a_database_that_root_mends_stays_the_kiosks(tmp_path):
    with_a_binding(path := tmp_path / "w.db")
    os.chown(tmp_path, 1234, 1234)
    path.write_bytes(b"rubbish" * 999)
    Store(path).close()
    assert path.stat().st_uid == 1234


def test_with_the_copy_damaged_too_it_starts_afresh(tmp_path):
    for name in ("w.db", "w.last-good"):
        (tmp_path / name).write_bytes(b"rubbish" * 999)
    store = Store(tmp_path / "w.db")
    store.save_visit("mill", 1)
    assert "a new one is in use" in store.trouble
    assert (tmp_path / "w.last-good-damaged").read_bytes().startswith(b"rubbish")
    assert Store(tmp_path / "w.db").load_visit("mill") == 1


def test_a_byte_that_changes_under_a_running_kiosk_never_reaches_the_last_good_copy(tmp_path):
    with_a_binding(path := tmp_path / "w.db")
    kiosk = Store(path)
    path.write_bytes(path.read_bytes().replace(b"wheel", b"whelk"))
    kiosk.rows("PRAGMA shrink_memory")
    with pytest.raises(StoreError, match="damaged"):
        kiosk.set_setting("prefix", "x")
    assert b"whelk" not in (tmp_path / "w.last-good").read_bytes()
    kiosk.set_setting("prefix", "x")
    assert (kiosk.rows("SELECT card FROM bindings"), kiosk.setting("prefix")) == ([("wheel",)], "x")


def test_every_kind_of_write_keeps_the_checksums_right(tmp_path):
    with closing(Store(tmp_path / "w.db")) as store, store.transaction() as database:
        for place in ((1, -0.0, "25"), (48.1, 1e-7, None), (2**60, 0.1 + 0.2, 25.0)):
            values = ("m\0ühle", "nfc", 401, "🐋", *place)
            database.execute("REPLACE INTO bindings VALUES (?, ?, ?, ?, ?, ?, ?)", values)
            database.execute(
                "INSERT INTO journal VALUES ('1', 'mill', 'visits', '', '2') "
                "ON CONFLICT DO UPDATE SET count = count + 1.0"
            )
        database.execute("UPDATE bindings SET radius = 3, card = 7")
        database.execute("INSERT INTO site VALUES ('a', '1')")
        database.execute("DELETE FROM site")
    store = Store(tmp_path / "w.db")
    assert (store.trouble, store.rows("SELECT count FROM journal")) == (None, [(4,)])


def test_a_damaged_visit_goes_alone(tmp_path):
    with_a_binding(path := tmp_path / "w.db")
    with closing(Store(path)) as store:
        store.save_visit("barn", "hay")
    path.write_bytes(path.read_bytes().replace(b"SECRET", b"SECRES", 1))
    store = Store(path)
    assert (store.load_visit("mill"), store.load_visit("barn")) == (None, "hay")
    assert "visit was damaged" in store.trouble


@pytest.mark.parametrize("how", ["removed", "cut to nothing", "no tables", "no rows"])
def test_an_emptied_database_is_reported_until_a_kiosk_has_heard(tmp_path, how):
    with_a_binding(path := tmp_path / "w.db")
    if how != "no rows":
        path.unlink()
    if how == "cut to nothing":
        path.touch()
    elif how != "removed":
        with closing(sqlite3.connect(path)) as database:
            database.executescript("DELETE FROM bindings" if how == "no rows" else "VACUUM")
    with closing(Store(path)) as command:
        assert "the last good one is in use" in command.trouble
    for told in (command.trouble, None):
        with closing(Store(path)) as kiosk:
            kiosk.take_news()
            assert (kiosk.trouble, kiosk.rows("SELECT card FROM bindings")) == (told, [("wheel",)])
