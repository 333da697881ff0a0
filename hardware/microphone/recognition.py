"""From sound to text, with Vosk. It can abort its process, so only the child uses this.

A grammar makes the recogniser choose among the story's words, whatever it hears. `[unk]` is its
way to say "none of them". For a model without it, a result must be one whole phrase, said in a
voice, and must fit the sound nearly as well as the best that free recognition can do.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hardware.health import DeviceError, DeviceMissingError
from hardware.microphone.grammar import Grammar, grammar_for
from hardware.microphone.noise import has_pitch, is_steady

SAMPLE_BYTES = 2
UNKNOWN = "[unk]"
OTHER_WORDS = "…"
"""Stands for `[unk]` in a value, so that `^open$` does not take "do not open"."""
LARGEST_SHORTFALL = 15.0
"""How far a phrase's log likelihood may fall below free recognition's, for each second of it."""
_MARGIN_SECONDS = 0.3


class Utterance(NamedTuple):
    text: str
    """Empty if it was speech, but nothing that the story listens for."""
    start: float
    """Seconds into the sound."""


class _Transcript(NamedTuple):
    text: str
    score: float
    start: float
    end: float


class Recogniser:
    """Turns mono 16-bit sound into text: `begin`, `feed` until a pause, then `finish`."""

    def __init__(self, folder: Path, rate: int) -> None:
        try:
            import vosk
        except Exception as error:
            raise DeviceMissingError(
                "The speech library is missing. Install Wayside's `microphone` extra, "
                "and the system package libatomic1."
            ) from error
        if not folder.is_dir():
            raise DeviceMissingError(
                f"There is no speech model at {folder}. Unpack a Vosk model there, "
                "or set `model` under [microphone]."
            )
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(model_path=str(folder))
        except Exception as error:
            raise DeviceError(
                f"The speech model at {folder} cannot be loaded. It must be the folder that "
                "holds `am` and `conf`. Unpack it again, or choose a smaller model."
            ) from error
        self._vosk = vosk
        self._rate = rate
        self._has_unknown = self._knows(UNKNOWN)
        # A model with a precompiled graph ignores grammars.
        self._takes_grammar = not any(folder.glob("**/HCLG.fst"))
        self._phrases: Sequence[str] = ()
        self._sound = bytearray()
        self._decoder: Any = None
        # A damaged graph loads, and crashes at its first use. Let that not be a visitor's.
        self._score(bytes(SAMPLE_BYTES * rate // 10), ())

    def expect(self, patterns: Sequence[str | None]) -> Grammar:
        """Set what to listen for. Call it between utterances."""
        grammar = grammar_for(patterns, self._knows)
        self._phrases = grammar.phrases if self._takes_grammar else ()
        return grammar

    def begin(self) -> None:
        # A decoder adapts to a voice, and the next utterance may be another visitor's.
        self._decoder = self._new_decoder(self._phrases)

    def feed(self, sound: bytes) -> bool:
        """Take a chunk of sound, and say whether a pause has come."""
        self._sound += sound
        return bool(self._decoder.AcceptWaveform(sound))

    def finish(self) -> Utterance | None:
        """What was said, or None if nobody spoke. The sound is forgotten."""
        sound, self._sound = bytes(self._sound), bytearray()
        transcript, self._decoder = _transcript(self._decoder), None
        if not transcript.text or is_steady(sound, self._rate):
            return None
        if self._phrases and not self._has_unknown and not self._confirms(transcript, sound):
            return Utterance("", transcript.start)
        text = transcript.text.replace(UNKNOWN, OTHER_WORDS)
        return Utterance(text if text.strip(f"{OTHER_WORDS} ") else "", transcript.start)

    def _confirms(self, transcript: _Transcript, sound: bytes) -> bool:
        if transcript.text not in self._phrases or not has_pitch(sound, self._rate):
            return False
        # Silence scores differently in the two graphs, so compare them on the speech alone.
        first, last = (
            max(0, round(seconds * self._rate)) * SAMPLE_BYTES
            for seconds in (transcript.start - _MARGIN_SECONDS, transcript.end + _MARGIN_SECONDS)
        )
        bound, free = (self._score(sound[first:last], phrases) for phrases in (self._phrases, ()))
        return free - bound <= LARGEST_SHORTFALL * (transcript.end - transcript.start)

    def _score(self, sound: bytes, phrases: Sequence[str]) -> float:
        decoder = self._new_decoder(phrases)
        decoder.AcceptWaveform(sound)
        return _transcript(decoder).score

    def _new_decoder(self, phrases: Sequence[str]) -> Any:
        listed = [*phrases, UNKNOWN] if self._has_unknown else list(phrases)
        # Vosk does not decode \u escapes.
        grammar = [json.dumps(listed, ensure_ascii=False)] if phrases else []
        decoder = self._vosk.KaldiRecognizer(self._model, self._rate, *grammar)
        decoder.SetWords(True)
        decoder.SetMaxAlternatives(1)  # Only this form of result has a likelihood.
        return decoder

    def _knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)


def _transcript(decoder: Any) -> _Transcript:
    best = (json.loads(decoder.FinalResult()).get("alternatives") or [{}])[0]
    words = best.get("result") or [{"start": 0.0, "end": 0.0}]
    text = " ".join(best.get("text", "").split())
    return _Transcript(text, best.get("confidence", 0.0), words[0]["start"], words[-1]["end"])
