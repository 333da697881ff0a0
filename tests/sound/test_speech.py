"""Read-aloud and `{voice}`, with the real espeak-ng."""

import sys
from contextlib import closing

import numpy as np
import pytest

from kiosk.engine.view import Block, CardView, Hand, Voice
from kiosk.sound import speech, spoken_lines
from kiosk.sound.piper import PiperVoices
from tests.rigs.sound import (
    RATE,
    clip,
    finished,
    loudness,
    pitch,
    prose,
    running,
    tone,
    until,
    view,
)

CARDS = {"key": CardView("key", "Brass key", "It is cold."), "lamp": CardView("lamp", "Lamp")}

# It answers as Piper does: a file for each line, and its name on standard error.
PIPER = """\
import os, pathlib, sys
here, folder = pathlib.Path(__file__).parent, pathlib.Path(sys.argv[-1])
(here / f"started-{os.getpid()}").touch()
for line in sys.stdin:
    with (here / "asked").open("a") as asked:
        print(pathlib.Path(sys.argv[2]).name, *sys.argv[3:-2], line, end="", file=asked)
    if "fatal" in line:
        sys.exit("out of memory")
    (folder / "1.wav").write_bytes((here / "tone.wav").read_bytes())
    print("INFO:__main__:Wrote", folder / "1.wav", file=sys.stderr, flush=True)
"""


@pytest.fixture
def said(monkeypatch):
    sentences, speak = [], speech.speak

    def overheard(text, *more):
        sentences.append(text)
        return speak(text, *more)

    monkeypatch.setattr(speech, "speak", overheard)
    return sentences


@pytest.fixture
def voices(tmp_path, monkeypatch):
    (tmp_path / "piper").write_text(f"#!{sys.executable}\n{PIPER}")
    (tmp_path / "piper").chmod(0o755)
    (tmp_path / "tone.wav").write_bytes(tone(400))
    for name in ("en_GB-a-low", "en_US-a-high", "en_US-b-medium"):
        (tmp_path / f"{name}.onnx").touch()
        (tmp_path / f"{name}.onnx.json").touch()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with closing(PiperVoices(lambda: tmp_path)) as voices:
        yield voices


async def spoken(sound, card, text, **voice):
    sound.update(view(prose(text, voice=Voice(**voice))))
    await finished(sound)
    return card.take()


async def test_new_text_is_read_and_then_the_choices_or_the_hand(card, said):
    async with running(card=CARDS.get) as sound:
        sound.read_aloud = True
        first = prose("Hi. Come in.", speaker="Ada"), clip("a", "Birds", autoplay=False)
        sound.update(view(*first, choices=("Stay", "Go")))
        await finished(sound)
        played = Block("card", source="key")
        sound.update(view(played, page=(*first, played), hand=Hand("d", ("lamp",), 1, 1)))
        await finished(sound)
    assert said == ["Ada", "Hi.", "Come in.", "Stay", "Go", "Brass key", "It is cold.", "Lamp"]
    assert loudness(card.take()) > 0.02


async def test_with_read_aloud_off_only_a_voice_speaks_and_turning_it_on_reads_the_page(card, said):
    async with running() as sound:
        sound.update(view(prose("Dark."), prose("Boo.", voice=Voice()), choices=("Run",)))
        sound.say("Back")
        await finished(sound)
        assert said == ["Boo."]
        sound.read_aloud = True
        await finished(sound)
    assert said[1:] == ["Dark.", "Boo.", "Run"]


async def test_a_long_page_is_cut_off_by_a_new_one_but_not_by_a_position_fix(card, said):
    async with running() as sound:
        sound.read_aloud = True
        page = (prose("The long hall goes on. " * 1000),)
        sound.update(view(*page, choices=("Go",)))
        await until(lambda: sound.speaking)
        card.hung = True
        sound.update(view(page=page, choices=("Go",), step=2))
        sound.update(view(page=page, choices=("Go",), result="no_match"))
        assert sound.playing
        sound.update(view(prose("Out.")))
        card.hung = False
        await finished(sound)
    assert said[-1] == "Out."
    assert "Go" not in said


async def test_a_control_is_named_without_a_caption(card, said):
    async with running() as sound:
        sound.read_aloud, seen = True, set()
        sound.on_change = lambda: seen.add(sound.playing)
        sound.say("Back")
        await finished(sound)
    assert (said, seen) == (["Back"], {False})
    assert card.chunks


async def test_a_voice_has_its_speed_pitch_and_volume(card):
    def fundamental(samples):
        likeness = np.fft.irfft(np.abs(np.fft.rfft(samples)) ** 2)
        return RATE / (RATE // 250 + likeness[RATE // 250 : RATE // 55].argmax())

    async with running() as sound:
        usual, fast, high, quiet = [
            await spoken(sound, card, "All along the lonely moor", **voice)
            for voice in ({}, {"speed": 9}, {"pitch": 9}, {"volume": 1})
        ]
    assert len(fast) < 0.8 * len(usual)
    assert fundamental(high) > 1.2 * fundamental(usual)
    assert loudness(quiet) == pytest.approx(loudness(usual) / 2, rel=0.05)


async def test_the_story_s_language_is_spoken(card):
    async with running() as sound:
        heard = {}
        for sound.language in ("en", "de", "de_AT"):
            heard[sound.language] = len(await spoken(sound, card, "777"))
    assert heard["en"] != heard["de"] == heard["de_AT"] > 0


async def test_text_is_never_a_flag_or_markup(card, tmp_path):
    async with running() as sound:
        assert len(await spoken(sound, card, f"-w{tmp_path}/out.wav")) > RATE
        assert not list(tmp_path.iterdir())
        plain = len(await spoken(sound, card, "h@l'oU 400S there"))
        assert len(await spoken(sound, card, "[[h@l'oU]] \x01400S there")) == plain
        word = len(await spoken(sound, card, "there"))
        assert len(await spoken(sound, card, '<mark name="here"/>there')) > 2 * word


@pytest.mark.parametrize("language", ["zzz", "../en", "no program"])
async def test_no_voice_is_silence_and_one_log_line(card, caplog, monkeypatch, language):
    if language == "no program":
        monkeypatch.setenv("PATH", "")
        language = "en"
    async with running({}, language) as sound:
        for _ in range(2):
            assert not len(await spoken(sound, card, "One. Two."))
    [line] = caplog.messages
    assert line.startswith("Cannot read aloud")


async def test_music_is_lowered_under_speech(card):
    async with running({"a": tone(6000, 1, rate=RATE)}) as sound:
        sound.update(view(clip("a", loop=True)))
        await until(lambda: card.chunks)
        chunks = card.chunks
        await spoken(sound, card, "Hush now.")
    levels = [np.abs(np.fft.rfft(chunk))[300] for chunk in chunks]
    assert min(levels) == pytest.approx(0.3 * levels[0], rel=0.1)


async def test_piper_is_used_where_it_has_a_voice_and_espeak_where_not(
    card, voices, said, tmp_path
):
    async with running({}, "en-US", voices) as sound:
        assert pitch(await spoken(sound, card, "--help [[x]]\nTwo.")) == 400
        high = await spoken(sound, card, "High.", pitch=9)
        assert pitch(high) == pytest.approx(500, abs=10)
        sound.language = "fr"
        assert len(await spoken(sound, card, "Oui."))
    assert said == ["Oui."]
    assert (tmp_path / "asked").read_text().splitlines() == [
        "en_US-b-medium.onnx --help   x",
        "en_US-b-medium.onnx Two.",
        "en_US-b-medium.onnx High.",
    ]


async def test_one_piper_serves_every_visit_and_speed(card, voices, tmp_path):
    (tmp_path / "tone.wav").write_bytes(tone(400, 1))
    lengths = []
    for speed in (1, 5, 9):
        async with running({}, "en", voices) as sound:
            heard = await spoken(sound, card, "Hello.", speed=speed)
        assert pitch(heard) == pytest.approx(400, abs=10)
        lengths.append(np.sum(np.abs(heard) > 0.01))
    assert np.divide(lengths, lengths[1]) == pytest.approx([1.7, 1, 1 / 1.7], rel=0.1)
    assert len(list(tmp_path.glob("started-*"))) == 1


async def test_only_the_first_sentence_is_cut_for_a_quick_start(card, said):
    rest = "the miller went down to the river to look at his wheel."
    async with running() as sound:
        await spoken(sound, card, f"Every morning, {rest} Every night, {rest}", speed=9)
    assert said == ["Every morning,", rest, f"Every night, {rest}"]


async def test_when_piper_dies_espeak_carries_on_from_that_sentence(card, voices, said, caplog):
    async with running({}, "en", voices) as sound:
        await spoken(sound, card, "One. A fatal one. Three.")
    assert said == ["A fatal one.", "Three."]
    assert caplog.messages == ["Piper failed, so espeak-ng reads aloud: out of memory"]


def test_sentences_are_short_and_nothing_is_lost():
    assert list(spoken_lines.sentences("“Who?” she said. * * *\n你好。再见。")) == [
        "“Who?” she said.",
        "你好。",
        "再见。",
    ]
    for text in ("word " * 5000, "W" * 8192):
        pieces = list(spoken_lines.sentences(text))
        assert max(map(len, pieces)) <= spoken_lines.LONGEST
        assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
