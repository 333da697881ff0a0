import sys

from kiosk.station.sound.trial import try_sound


async def test_a_trial_with_no_card_says_why(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    assert [line.partition(":")[0] for line in await try_sound(None)] == ["There is no sound"]
