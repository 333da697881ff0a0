"""Turns lines into samples, with the best voice that works. It runs off the event loop."""

import io
import re
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kiosk.rea.instructions import Voice
from kiosk.sound import decoder
from kiosk.sound.piper import Piper
from kiosk.sound.spoken_lines import SpokenLine, sentences
from kiosk.sound.track import Samples, silence

PATIENCE = 20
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
    done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=PATIENCE)
    if done.returncode == 0 and done.stdout:
        return done.stdout
    if "-" in language:
        return speak(text, language.rpartition("-")[0], voice, pace)
    raise RuntimeError(done.stderr.decode(errors="replace") or "espeak-ng said nothing")


class Speech:
    def __init__(self, voices: Path | None, warn: Callable[[str, object], None]) -> None:
        self._language = ""
        self._piper: Piper | None = None
        self._voices, self._warn = voices, warn
        self._turn = threading.Lock()

    def samples(
        self, lines: Iterable[SpokenLine], language: str, cut_off: Callable[[], bool]
    ) -> Iterator[Samples]:
        try:
            for line in lines:
                gain = HEADROOM * _scale(line.voice.volume, 2)
                for sentence in sentences(line.text):
                    with self._turn:
                        if cut_off():
                            return
                        self._tune(language.lower().replace("_", "-"))
                        spoken = self._speak(sentence, line.voice)
                    yield from (piece * gain for piece in spoken)
                    yield silence(AFTER_SENTENCE)
                yield silence(AFTER_LINE)
        except Exception as error:
            self._warn(f"Cannot read aloud in {language!r}", error)

    def close(self) -> None:
        """Stops the voice. It blocks until the sentence in hand is done."""
        with self._turn:
            self._drop_piper()

    def _drop_piper(self) -> None:
        piper, self._piper = self._piper, None
        if piper:
            piper.close()

    def _tune(self, language: str) -> None:
        if language != self._language:
            self._drop_piper()
            self._language, self._piper = language, Piper.find(self._voices, language)

    def _speak(self, sentence: str, voice: Voice) -> Iterator[Samples]:
        pace = _scale(voice.speed, 1.7)
        if piper := self._piper:
            # Piper has no pitch, so it speaks slower and is played faster.
            pitch = _scale(voice.pitch, 1.25)
            try:
                return _decode(piper.speak(sentence, pace / pitch), faster=pitch)
            except (OSError, RuntimeError, ValueError) as error:
                self._warn("Piper failed, so espeak-ng reads aloud", error)
                self._drop_piper()
        return _decode(speak(sentence, self._language, voice, pace))


def _decode(wav: bytes, faster: float = 1) -> Iterator[Samples]:
    return decoder.sound(lambda: io.BytesIO(wav), faster=faster)


def _scale(level: int, most: float) -> float:
    """A factor of 1 at level 5, `most` at 9, and its inverse at 1."""
    return float(most ** ((min(max(level, 1), 9) - 5) / 4))
