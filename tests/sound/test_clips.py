"""Audio and video through the real decoders, into a sound card that keeps what it hears."""

import gc
import weakref

import pytest

from kiosk.sound import clips, loudspeaker, mixer
from kiosk.sound.track import SoundTrack
from tests.rigs.sound import (
    RATE,
    clip,
    finished,
    loudness,
    movie,
    pitch,
    prose,
    running,
    tone,
    until,
    view,
)

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.mark.parametrize("kind", ["WAV", "OGG", "MP3", "FLAC", "M4A"])
async def test_a_recording_is_heard_whole_at_its_own_pitch(card, kind):
    data = movie([RED], 440, each=5) if kind == "M4A" else tone(440, 0.5, kind)
    async with running({"a": data}) as sound:
        sound.update(view(clip("a")))
        await finished(sound)
    heard = card.take()
    assert pitch(heard) == 440
    assert len(heard) / RATE == pytest.approx(0.5, abs=0.11)
    assert not card.is_open


async def test_the_story_s_volume_and_the_visitor_s_both_count(card):
    async with running({"a": tone(440)}) as sound:
        levels = []
        for story, visitor in [(1, 1), (0.5, 1), (1, 0.5), (40, 7)]:
            sound.volume = visitor
            sound.update(view(clip("a", volume=story)))
            await finished(sound)
            levels.append(loudness(card.take()))
    assert [level / levels[0] for level in levels] == pytest.approx([1, 0.5, 0.25, 1], rel=0.02)


async def test_a_loop_outlasts_its_page_holds_no_visit_and_is_stopped_by_name(card):
    async with running({"a": tone(440, 0.2), "b": tone(880, 0.2)}) as sound:
        captions = []
        sound.on_change = lambda: captions.append(sound.caption)
        wind, rain = clip("a", "Wind", loop=True, name="wind"), clip("b", "Rain", loop=True)
        sound.update(view(wind, rain))
        sound.update(view(prose("On.")))
        await until(lambda: len(card.chunks) > 30 and sound.caption == "Rain")
        assert sound.playing
        assert not sound.holds_visit

        sound.update(view(stopped=("wind",)))
        assert (sound.is_playing(wind), sound.is_playing(rain)) == (False, True)
        card.take()
        await until(lambda: len(card.chunks) > 30)
        assert pitch(card.take()) == 880

        sound.update(view(stopped=("",)))
        assert not sound.playing
        assert captions[-2:] == ["Rain", ""]
        await until(lambda: not card.is_open)


async def test_a_recording_that_waits_to_be_asked_ends_with_its_page(card):
    async with running({"a": tone(440)}) as sound:
        birds = clip("a", "Birds", autoplay=False, loop=True)
        sound.update(view(birds))
        assert not sound.is_playing(birds)
        sound.play(birds)
        await until(lambda: sound.caption == "Birds")
        sound.update(view(page=(birds,)))
        assert sound.playing
        sound.update(view(prose("On.")))
        assert not sound.playing


async def test_a_story_cannot_pile_up_sounds(card):
    blocks = [clip(str(n), loop=True) for n in range(20)]
    async with running({str(n): tone(440) for n in range(20)}) as sound:
        sound.update(view(*blocks))
        assert [block for block in blocks if sound.is_playing(block)] == blocks[-6:]


@pytest.mark.parametrize(
    ("data", "why"),
    [(None, "not in the story"), (b"", ""), (b"OggS" * 999, ""), (bytes(2_000_000), "damaged")],
    ids=["missing", "empty", "corrupt", "zeros"],
)
async def test_a_bad_file_is_one_log_line_and_then_its_fallback(card, caplog, data, why):
    async with running({"bad": data, "spare": tone(660)}) as sound:
        sound.update(view(bad := clip("bad")))
        await finished(sound)
        assert not card.chunks
        assert not sound.can_play(bad)
        sound.update(view(clip("bad", fallback="spare")))
        await finished(sound)
    assert pitch(card.take()) == 660
    [line] = caplog.messages
    assert line.startswith("Cannot play 'bad'")
    assert why in line


async def test_a_loop_of_nothing_ends(card):
    async with running({"a": tone(440, 0)}) as sound:
        sound.update(view(nothing := clip("a", loop=True)))
        await until(lambda: not sound.is_playing(nothing))


async def test_no_card_is_one_log_line_and_a_card_that_comes_back_is_used(card, caplog):
    card.missing = True
    async with running({"a": tone(440)}) as sound:
        seen = []
        sound.on_change = lambda: seen.append(sound.playing)
        for _ in range(2):
            sound.update(view(clip("a")))
            await finished(sound)
        assert seen == [False] * 4
        card.missing = False
        sound.update(view(clip("a")))
        await finished(sound)
    assert pitch(card.take()) == 440
    assert caplog.messages == [
        "There is no sound through “System default”: Error querying device -1"
    ]


async def test_a_hung_card_does_not_hold_the_visit(card, monkeypatch, caplog):
    monkeypatch.setattr(mixer, "STILL_SECONDS", 0.2)
    card.hung = True
    async with running({"a": tone(440)}) as sound:
        sound.update(view(clip("a")))
        assert sound.holds_visit
        await finished(sound)
        card.hung = False
    assert "stood still" in caplog.text


async def test_a_card_that_stops_taking_sound_is_closed_and_tried_again(card, monkeypatch, caplog):
    monkeypatch.setattr(loudspeaker, "STALL_SECONDS", 0.1)
    async with running({"a": tone(440)}) as sound:
        for card.hung in (True, False):
            assert not card.is_open
            sound.update(view(clip("a")))
            await finished(sound)
    assert pitch(card.take()) == 440
    assert "stopped taking sound" in caplog.text


async def test_a_sound_that_is_cut_off_is_freed_without_the_collector(card, monkeypatch):
    tracks = weakref.WeakSet()
    monkeypatch.setattr(clips, "SoundTrack", lambda *a, **k: _noted(tracks, SoundTrack(*a, **k)))
    gc.disable()
    try:
        async with running({"a": tone(440)}) as sound:
            sound.update(view(clip("a", loop=True)))
            await until(lambda: sound.playing)
            assert tracks
            sound.stop()
            await until(lambda: not tracks)
    finally:
        gc.enable()


def _noted(tracks, track):
    tracks.add(track)
    return track


class Watcher:
    def __init__(self, sound, block):
        self._sound, self._block, self.frames = sound, block, []
        sound.watch(self.look)

    def look(self):
        if frame := self._sound.frame(self._block):
            self.frames.append(frame)


@pytest.mark.parametrize("has_card", [True, False])
async def test_a_film_shows_its_frames_with_or_without_its_sound(card, monkeypatch, has_card):
    monkeypatch.setattr(clips, "LATE", 60)
    card.missing = not has_card
    film = clip("gone", "A gate", "video", fallback="f")
    async with running({"f": movie([RED, BLUE], 550, size=(1920, 1080))}) as sound:
        watcher = Watcher(sound, film)
        sound.update(view(film))
        await finished(sound)
    assert [frame.rgba[0] > frame.rgba[2] for frame in watcher.frames] == [True, True, False, False]
    assert watcher.frames[0].size == (960, 540)
    assert pitch(card.take()) == 550 if has_card else not card.chunks


async def test_a_film_loops_until_its_page_is_left_and_waits_under_reduced_motion(card):
    film = clip("f", kind="video", loop=True, volume=0)
    async with running({"f": movie([RED], 550, each=3)}) as sound:
        watcher = Watcher(sound, film)
        sound.update(view(film))
        await until(lambda: len(watcher.frames) > 3)
        sound.update(view(prose("On.")))
        assert not sound.playing
        sound.calm = True
        sound.update(view(film))
        assert not sound.is_playing(film)
    assert not card.chunks


async def test_what_is_not_a_film_is_not_played(card, caplog):
    files = {"cut": movie([RED])[:200], "list": b"ffconcat version 1.0\nfile other.mp4\n"}
    async with running(files) as sound:
        sound.update(view(film := clip("cut", kind="video", fallback="list")))
        await finished(sound)
        assert not sound.can_play(film)
    assert len(caplog.messages) == 2


@pytest.mark.parametrize("kind", ["WAV", "OGG", "MP3", "FLAC", "M4A", "WMA"])
async def test_a_recording_pauses_and_goes_on_from_where_it_is_moved_to(card, kind):
    talk = clip("a", autoplay=False)
    async with running({"a": tone(440, 60, kind, rate=16000, bit_rate=32_000)}) as sound:
        sound.update(view(talk))
        sound.play(talk)
        await until(lambda: sound.playing)
        sound.pause(talk)
        head = sound.playhead(talk)
        assert not sound.holds_visit
        assert 0 < head.seconds < head.length == pytest.approx(60, abs=0.5)
        sound.seek(talk, 58)
        assert not sound.is_playing(talk)
        await until(lambda: not card.is_open or card.take().size == 0)
        card.take()
        sound.play(talk)
        await finished(sound)
        assert len(card.take()) / RATE == pytest.approx(2, abs=0.4)
        assert sound.playhead(talk) is None


async def test_a_film_seeks_with_its_subtitles_and_is_not_broken_by_a_seek_past_its_end(card):
    film = clip("a", kind="video", autoplay=False, subtitles="s")
    files = {"a": movie([RED, BLUE], 440, each=100), "s": b"1\n00:00:15,000 --> 00:00:19,000\nBlue"}
    async with running(files) as sound:
        sound.play(film)
        await until(lambda: sound.frame(film))
        head = sound.playhead(film)
        assert head.subtitle == ""
        sound.seek(film, 15)
        await until(lambda: head.frame.rgba[2] > 200)
        assert head.subtitle == "Blue"
        sound.seek(film, 99)
        await finished(sound)
        assert sound.can_play(film)
