"""`wayside run --kiosk`, as systemd starts it."""

import socket
from contextlib import closing

import pytest

from kiosk.site.pin import Pin
from kiosk.storage.store import Store
from kiosk.ui.monitor import connected_card
from tests.rigs.screen.window import PATIENCE, Kiosk


@pytest.fixture
def _set_up(tmp_path):
    with closing(Store(tmp_path / "data/wayside.db")) as store:
        Pin(store).set("2580")


@pytest.mark.usefixtures("_set_up")
def test_it_reports_ready_and_outlives_a_spoilt_story_and_settings(tmp_path):
    (tmp_path / "mill.rea").write_text("The mill.\n* [Go in]\n- Flour everywhere.\n* [Leave]")
    options = {
        "size": (480, 800),
        "settings": 'story = "mill.rea"\nscreen.rotation = 90',
        "environment": {"NOTIFY_SOCKET": str(tmp_path / "notify"), "WATCHDOG_USEC": "600000000"},
    }
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(PATIENCE)
        with Kiosk(tmp_path, "--kiosk", **options) as kiosk:
            kiosk.wait(lambda _: list(tmp_path.glob("data/last-good/story/0*")), "the copy")
            kiosk.process.terminate()
            assert kiosk.process.wait(PATIENCE) == 0
            (tmp_path / "mill.rea").unlink()
            (tmp_path / "settings.toml").write_text("story = “mill.rea”")
            kiosk.start()
            kiosk.rotation = 90
            kiosk.tap("Go in")
            kiosk.see("Flour everywhere.")
            assert "last good settings are in use" in kiosk.log
            assert "last good story is in use" in kiosk.log
        assert [systemd.recv(99) for _ in range(4)] == [b"READY=1", b"WATCHDOG=1"] * 2


@pytest.mark.usefixtures("_set_up")
def test_a_spoilt_story_on_a_shelf_leaves_the_others_standing(tmp_path, story):
    (tmp_path / "torn.reast").write_text("not an archive")
    (mill := tmp_path / "mill.rea").write_text("The mill.")
    with Kiosk(tmp_path, story, tmp_path / "torn.reast", mill, "--kiosk", size=(800, 480)) as kiosk:
        assert kiosk.texts(kind="StoryCover") == ["Story", "Mill"]
        assert "torn.reast" in kiosk.log
        kiosk.wait(lambda _: list(tmp_path.glob("data/last-good/shelf-mill.rea/0*")), "the copy")


def test_the_card_with_the_panel_is_chosen(tmp_path):
    def plug(connector, status):
        (tmp_path / connector).mkdir()
        (tmp_path / connector / "status").write_text(f"{status}\n")
        return connected_card(tmp_path)

    assert plug("card0-Writeback-1", "connected") is None
    assert plug("card1-HDMI-A-1", "disconnected") is None
    assert plug("card1-HDMI-A-2", "connected") == "1"
    assert plug("card2-DSI-1", "connected") == "2"
