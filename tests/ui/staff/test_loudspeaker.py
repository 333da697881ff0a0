"""The real window, PortAudio and ALSA, on stand-in cards."""

import pytest

from tests.rigs.devices.sound_cards import HDMI_1, JACK, USB, SoundCards, SoundKiosk
from tests.rigs.sound import tone

HEALTH = "kiosk.ui.staff.health.overview:HealthPage"


@pytest.fixture
def cards(tmp_path_factory):
    with SoundCards(tmp_path_factory.mktemp("s")) as made:  # A socket's path must be short.
        yield made


@pytest.fixture
def story(tmp_path):
    (folder := tmp_path / "story").mkdir()
    (folder / "story.rea").write_text('{audio src="wind.wav", loop}\nThe mill.\n\n* [Go on]\n')
    (folder / "wind.wav").write_bytes(tone(300, 2))
    return folder


def test_a_loop_follows_the_cards_as_they_come_and_go(tmp_path, story, cards):
    options = {"page": None, "begin": True, "environment": cards.environment}
    with SoundKiosk(tmp_path, story, size=(800, 480), **options) as kiosk:

        def hear(card):
            kiosk.wait(lambda _: cards.pitch(card) == 300, f"the wind through {card.id}")

        kiosk.wait(lambda _: "no loudspeaker was found" in kiosk.log, "a line in the log")
        cards.plug(JACK)
        hear(JACK)
        for _ in range(2):
            cards.plug(USB)
            hear(USB)
            kiosk.wait(lambda _: cards.pitch(JACK) is None, "the socket to fall silent")
            cards.unplug(USB)
            hear(JACK)
        assert kiosk.log.count("no loudspeaker was found") == 1


def test_staff_choose_a_loudspeaker_and_it_is_remembered(tmp_path, story, cards):
    cards.plug(JACK)
    options = {"page": HEALTH, "environment": cards.environment, "size": (800, 480)}
    with SoundKiosk(tmp_path, story, **options) as kiosk:
        kiosk.tap_at(*kiosk.scroll_to("Sound", tappable=True).point())
        kiosk.see("Tap one to choose it")
        cards.plug(USB)
        cards.plug(HDMI_1)
        cards.lists.screen(1)
        kiosk.see("USB: Pebble V3")
        kiosk.tap_at(*kiosk.scroll_to("HDMI 1", tappable=True).point())
        kiosk.see("You should have heard")
        assert [cards.has_played(card) for card in (JACK, USB, HDMI_1)] == [False, False, True]
        assert kiosk.faults() == []

        cards.damage(USB)
        kiosk.tap("USB: Pebble V3")
        kiosk.see("“USB: Pebble V3” did not take the last sound")

    cards.unplug(USB)
    with SoundKiosk(tmp_path, story, **options) as kiosk:
        kiosk.scroll_to("“USB: Pebble V3” is missing")
        cards.plug(USB._replace(id="Pebble_1"))
        kiosk.see("It plays through “USB: Pebble V3”.")
