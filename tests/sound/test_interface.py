"""The interface's own sounds: how they are made, when they play, and what a story may change."""

import asyncio
import json
import zipfile

import numpy as np
import pytest
from typer.testing import CliRunner

from hardware.bus import Bus
from kiosk.cli import app
from kiosk.engine.commands import Choose, Input, Locate, Undo
from kiosk.package.package import SOUND_NAMES
from kiosk.package.story import load_story
from kiosk.site.stories.checks import check_story
from kiosk.site.stories.copying import StoryCopy
from kiosk.sound.interface import sound_of
from kiosk.sound.synthesis import synthesise
from kiosk.visit.visit import DueCommand, Visit
from tests.rigs.sound import RATE, loudness, pitch, prose, running, tone, until, view


def theme(sounds):
    return json.dumps({"sounds": sounds}).encode()


async def heard(card, sound, *names):
    """What comes of these sounds, once they are over."""
    before = asyncio.all_tasks()
    for name in names:
        sound.interface.play(name)
    assert not any((sound.holds_visit, sound.playing, sound.caption))
    await asyncio.gather(*asyncio.all_tasks() - before, return_exceptions=True)
    return card.take()


@pytest.mark.parametrize("name", SOUND_NAMES)
def test_a_sound_is_short_and_soft_and_suits_a_small_loudspeaker(name):
    wave = synthesise(name)[:, 0]
    assert 0.1 < len(wave) / RATE < 1.6
    assert np.abs(wave).max() < 0.5
    assert 0.03 < loudness(wave) < 0.12
    assert np.abs(wave[[0, -1]]).max() < 0.001, "it would click"
    power, hertz = np.abs(np.fft.rfft(wave)) ** 2, np.fft.rfftfreq(len(wave), 1 / RATE)
    assert power[(hertz > 250) & (hertz < 5000)].sum() > 0.6 * power.sum()
    assert power[hertz > 6000].sum() < 0.01 * power.sum()


async def test_they_obey_the_volume_and_the_switch_and_do_not_pile_up(card):
    async with running() as sound:
        full = np.abs(await heard(card, sound, "hit", "hit", "hit")).max()
        assert full == pytest.approx(np.abs(synthesise("hit")).max())
        sound.volume = 0.5
        assert np.abs(await heard(card, sound, "hit")).max() == pytest.approx(full / 4)
        sound.interface.enabled = False
        assert not len(await heard(card, sound, "hit"))


async def test_speech_goes_on_through_one(card):
    async with running() as sound:
        sound.read_aloud = True
        sound.update(view(prose("The tide is coming in. " * 40)))
        await until(lambda: sound.speaking)
        card.hung = True
        sound.interface.play("find")
        await asyncio.sleep(0.1)
        assert sound.speaking


async def test_a_story_replaces_or_silences_them(card, caplog):
    sounds = {"find": "ping.wav", "flip": False, "win": "gone.wav"}
    async with running({"theme.json": theme(sounds), "ping.wav": tone(300, 8)}) as sound:
        own = await heard(card, sound, "find")
        assert (pitch(own), len(own)) == (300, 5 * RATE)
        assert not len(await heard(card, sound, "flip"))
        assert len(await heard(card, sound, "win"))
        assert "Cannot play 'gone.wav'" in caplog.text
    async with running({"theme.json": theme(False)}) as sound:
        assert not len(await heard(card, sound, *SOUND_NAMES))


def test_a_storys_own_are_checked_packed_and_installed(tmp_path):
    (folder := tmp_path / "mill").mkdir()
    (story := folder / "mill.rea").write_text("The wheel turns.")
    (folder / "ping.wav").write_bytes(tone(300))
    (folder / "theme.json").write_bytes(
        theme({"find": "ping.wav", "win": "gone.wav", "swype": False, "hit": 3})
    )
    said = " ".join(each.message for each in check_story(load_story(story)))
    assert all(word in said for word in ("gone.wav", "swype", "`hit`"))
    assert "ping.wav" not in said
    (folder / "theme.json").write_bytes(theme({"find": "ping.wav"}))
    assert load_story(StoryCopy(story).save_in(tmp_path / "copy")).package.file("ping.wav")
    packed = tmp_path / "mill.reast"
    result = CliRunner().invoke(app, ["pack", str(folder), "-o", str(packed)])
    assert result.exit_code == 0, result.output
    assert "ping.wav" in zipfile.ZipFile(packed).namelist()


STORY = """
{define card coin trigger=scan, match="^C$" begin}
  A coin.
{end card}
{define card bell trigger=scan, match="^B$" begin}
  {audio src="bell.wav"}
{end card}
{define deck birds}
{define card wren deck="birds" begin}A wren.{end card}
{define card rook deck="birds" begin}A rook.{end card}
* [Set out]
- {waypoint mill, circle(@(54, 1), 25) begin}{end waypoint}
* [Look up]
- {play deck="birds", deal=2}
"""


def test_finds_arrivals_and_deals_have_their_sounds(tmp_path):
    (story := tmp_path / "walk.rea").write_text(STORY)
    visit, names = Visit(load_story(story), None, Bus()), []
    visit.observe(lambda step: names.append(sound_of(step)))
    scans = [Input("scan", code) for code in "CXB"]
    for command in (*scans, Choose(0), Locate(54, 1, 5), Choose(0), Undo()):
        visit.publish(visit.apply(DueCommand(command)))
    assert names == ["find", None, None, None, "arrive", "deal", None]
