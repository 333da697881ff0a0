import pytest

from tests.soak import kills


def test_no_kill_loses_a_write(tmp_path):
    counts = kills.soak(tmp_path, 5, seed=1)
    assert counts["kills"] == 5
    assert counts["restarts that opened"] > 1


def test_a_store_that_loses_writes_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(kills.Store, "save_visit", lambda *_: None)
    with pytest.raises(AssertionError, match="was lost"):
        kills.soak(tmp_path, 30, seed=1)
