import sqlite3
from contextlib import closing

from kiosk.station.store import MIGRATIONS, Store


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


def test_a_full_disk_keeps_the_last_save_and_is_logged_once(tmp_path, caplog):
    store = Store(tmp_path / "w.db")
    store.save_visit("mill", "small")
    store._database.execute("PRAGMA max_page_count = 4")
    for _ in range(3):
        store.save_visit("mill", "large" * 99_999)
    assert store.load_visit("mill") == "small"
    assert caplog.messages == ["The visit cannot be saved: database or disk is full"]
