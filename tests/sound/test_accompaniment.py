"""A game's music and cues."""

from tests.rigs.sound import finished, pitch, running, tone, until


async def test_music_loops_uncaptioned_until_it_is_left_out_and_a_cue_plays_once(card):
    async with running({"music": tone(440, 0.2), "cue": tone(880, 0.2)}) as sound:
        sound.accompany(["music", "missing"])
        await until(lambda: len(card.chunks) > 10)
        assert not sound.playing
        assert not sound.holds_visit
        assert pitch(card.take()) == 440

        sound.accompany([])
        await until(lambda: not card.is_open)
        card.take()
        sound.cue("cue")
        await finished(sound)
    assert pitch(card.take()) == 880
