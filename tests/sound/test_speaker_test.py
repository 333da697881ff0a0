from kiosk.health.status import sound_status
from kiosk.sound import Loudspeaker
from kiosk.sound.speaker_test import try_sound
from kiosk.sound.track import RATE
from tests.rigs.sound import clip, running, tone, until, view


async def test_a_trial_plays_a_chime_and_a_sentence_or_health_says_why_not(card):
    loudspeaker = Loudspeaker(lambda: None)
    card.missing = True
    await try_sound(loudspeaker, None)
    assert sound_status(loudspeaker).state == "Not working"
    card.missing = False
    assert await try_sound(loudspeaker, None) == []
    assert len(card.take()) > 1.2 * RATE
    assert not card.is_open
    assert sound_status(loudspeaker).verdict == "good"


async def test_a_trial_shares_the_stream_with_a_visit_that_staff_mode_has_muted(card):
    loudspeaker = Loudspeaker(lambda: None)
    async with running({"a": tone(440)}, loudspeaker=loudspeaker) as sound:
        sound.volume = 0
        sound.update(view(clip("a", loop=True)))
        await until(lambda: sound.playing)
        await try_sound(loudspeaker, None)
        assert len(card.take()) > 1.2 * RATE
        assert not loudspeaker.faults
        sound.volume = 1
        await until(lambda: card.chunks)
    assert not card.is_open
    sound.update(view(clip("a")))
    await until(lambda: not sound.holds_visit)
    assert not card.is_open
