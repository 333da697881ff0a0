"""Turns lines into samples, with the best voice that works. It runs off the event loop."""

import io
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator

from kiosk.rea.instructions import Voice
from kiosk.sound import decoder
from kiosk.sound.piper import PiperError, PiperVoices
from kiosk.sound.spoken_lines import SpokenLine, sentences, split_opening
from kiosk.sound.track import Samples, silence

ESPEAK_SECONDS = 20
WORDS_A_MINUTE = 165
HEADROOM = 0.7
"""The gain of an ordinary voice, which leaves a loud one room to be louder."""
AFTER_SENTENCE, AFTER_LINE = 0.15, 0.3
"""Seconds of silence."""


def speak(text: str, language: str, voice: Voice, pace: float) -> bytes:
    """Has espeak-ng make a WAV file. The text goes by standard input, so it is never a flag."""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]+)*", language):
        raise ValueError(f"{language!r} is not a language")
    command = ["espeak-ng", "--stdin", "--stdout", "-b", "1", "-v", language]
    command += ["-s", str(round(WORDS_A_MINUTE * pace)), "-p", str(voice.pitch * 10)]
    done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=ESPEAK_SECONDS)
    if done.returncode == 0 and done.stdout:
        return done.stdout
    if "-" in language:
        return speak(text, language.rpartition("-")[0], voice, pace)
    raise RuntimeError(done.stderr.decode(errors="replace") or "espeak-ng said nothing")


class Speech:
    """One visit's speech. Once Piper has failed, espeak-ng reads the rest."""

    def __init__(self, voices: PiperVoices | None, warn: Callable[[str, object], None]) -> None:
        self._voices, self._warn = voices, warn

    def samples(
        self, lines: Iterable[SpokenLine], language: str, cut_off: Callable[[], bool]
    ) -> Iterator[Samples]:
        tag, has_begun = language.lower().replace("_", "-"), False
        try:
            for line in lines:
                gain = HEADROOM * _scale(line.voice.volume, 2)
                for sentence in sentences(line.text):
                    for phrase in [sentence] if has_begun else split_opening(sentence):
                        if cut_off():
                            return
                        yield from (piece * gain for piece in self._speak(phrase, tag, line.voice))
                    has_begun = True
                    yield silence(AFTER_SENTENCE)
                yield silence(AFTER_LINE)
        except Exception as error:
            self._warn(f"Cannot read aloud in {language!r}", error)

    def _speak(self, phrase: str, language: str, voice: Voice) -> Iterator[Samples]:
        pace = _scale(voice.speed, 1.7)
        try:
            if self._voices and (wav := self._voices.speak(phrase, language)):
                # Piper has no pitch, and takes a pace only as it loads, so its sound is altered.
                pitch = _scale(voice.pitch, 1.25)
                return decoder.sound(lambda: io.BytesIO(wav), faster=pitch, tempo=pace / pitch)
        except (OSError, PiperError) as error:
            self._warn("Piper failed, so espeak-ng reads aloud", error)
            self._voices = None
        plain = speak(phrase, language, voice, pace)
        return decoder.sound(lambda: io.BytesIO(plain))


def _scale(level: int, most: float) -> float:
    """A factor of 1 at level 5, `most` at 9, and its inverse at 1."""
    return float(most ** ((min(max(level, 1), 9) - 5) / 4))
