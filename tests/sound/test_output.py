"""What really comes out, through PortAudio and ALSA, recorded from a PulseAudio server."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tests.rigs.screen.window import ROOT
from tests.rigs.sound import RATE, Speaker, loudness, pitch

PLAYER = """\
import asyncio
from pathlib import Path
from kiosk.engine.view import Voice
from kiosk.sound import outputs
from tests.rigs.sound import clip, finished, prose, running, tone, until, view

async def main():
    async with running({"a": tone(3000, 0.6, "OGG"), "b": tone(5000, 0.6, "MP3")}) as sound:
        for block in (clip("a"), prose("Mind the step.", voice=Voice()), clip("b")):
            sound.update(view(block))
            await finished(sound)
        sound.volume = 0
        sound.update(view(clip("a")))
        await finished(sound)

outputs.ROOT = Path.home()  # Not the cards of this computer.
asyncio.run(main())
"""


@pytest.fixture
def speaker(tmp_path_factory):
    made = Speaker(tmp_path_factory.mktemp("pulse"))
    yield made
    made.unplug()


def play(speaker):
    environment = os.environ | speaker.environment
    command = [sys.executable, "-c", PLAYER]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stderr.decode()


def test_recordings_and_speech_reach_the_speaker_in_order(speaker):
    speaker.plug()
    with speaker.recording() as recorded:
        assert "There is no sound" not in play(speaker)
    samples = recorded()
    moments = np.array_split(samples, len(samples) // (RATE // 20))
    pitches = [round(pitch(moment), -2) for moment in moments if loudness(moment) > 0.02]
    heard = ["speech" if hertz < 2500 else hertz for hertz in pitches]
    assert [one for one in dict.fromkeys(heard) if heard.count(one) > 3] == [3000, "speech", 5000]


def test_with_no_sound_card_there_is_one_line_in_the_log(speaker):
    assert play(speaker).count("There is no sound") == 1
