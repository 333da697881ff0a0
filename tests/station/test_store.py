import os
import sqlite3
from contextlib import closing

import pytest

from kiosk.station.store import MIGRATIONS, Store, StoreError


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


def test_a_damaged_database_is_set_aside_and_never_overwritten(tmp_path):
    for damage in (b"first" * 999, b"second" * 999):
        (tmp_path / "w.db").write_bytes(damage)
        store = Store(tmp_path / "w.db")
        store.save_visit("mill", 1)
        assert "damaged" in store.trouble
        store.close()
    assert Store(tmp_path / "w.db").load_visit("mill") == 1
    assert [file.read_bytes()[:5] for file in sorted(tmp_path.glob("w.damaged-?"))] == [
        b"first",
        b"secon",
    ]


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
    store._database.execute("PRAGMA max_page_count = 4")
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


def test_visits_and_the_journal_do_not_rewrite_the_copy(tmp_path):
    with_a_binding(tmp_path / "w.db")
    os.link(tmp_path / "w.last-good", tmp_path / "so that its number is not used again")
    before = (tmp_path / "w.last-good").stat().st_ino
    with closing(Store(tmp_path / "w.db")) as store:
        store.save_visit("mill", "more" * 9999)
    with closing(Store(tmp_path / "w.db")) as store, store.transaction() as database:
        database.execute("INSERT INTO journal VALUES ('2026-01-01', 'mill', 'visits', '', 1)")
    assert (tmp_path / "w.last-good").stat().st_ino == before


def test_with_the_copy_damaged_too_it_starts_afresh(tmp_path):
    for name in ("w.db", "w.last-good"):
        (tmp_path / name).write_bytes(b"rubbish" * 999)
    store = Store(tmp_path / "w.db")
    store.save_visit("mill", 1)
    assert "a new one is in use" in store.trouble
    assert Store(tmp_path / "w.db").load_visit("mill") == 1
