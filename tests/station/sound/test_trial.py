from kiosk.station.sound.samples import RATE
from kiosk.station.sound.trial import try_sound


async def test_a_trial_plays_a_chime_and_a_sentence_or_says_why_not(card):
    assert await try_sound(None) == []
    assert len(card.take()) > 1.2 * RATE
    assert not card.is_open
    card.missing = True
    assert await try_sound(None) == ["There is no sound: Error querying device -1"]
