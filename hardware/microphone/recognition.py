"""From sound to text, with Vosk. It can abort its process, so only the child uses this.

A grammar makes the recogniser choose among the story's words, whatever it hears, and even a model
that has `[unk]` for "none of them" seldom uses it. So a free decoder listens beside it. A phrase
counts only if it fits the sound nearly as well as the best that the free one can do.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hardware.health import DeviceError, DeviceMissingError
from hardware.microphone.grammar import Grammar, grammar_for
from hardware.microphone.noise import has_pitch, is_steady, is_tone
from hardware.models import speech_model

SAMPLE_BYTES = 2
UNKNOWN = "[unk]"
OTHER_WORDS = "…"
"""Stands for the talk around a phrase, so that `^open$` does not take "do not open"."""
LARGEST_SHORTFALL = 15.0
"""How far a phrase's log likelihood may fall below free recognition's, for each second of it."""


class Utterance(NamedTuple):
    text: str
    """Empty if it was speech, but nothing that the story listens for."""
    start: float
    """Seconds into the sound."""


class _Transcript(NamedTuple):
    text: str
    score: float
    start: float
    seconds: float


class _Decoder:
    """One of Vosk's decoders. After `finish` it has forgotten the voice that it adapted to."""

    def __init__(self, decoder: Any, rate: int) -> None:
        decoder.SetWords(True)
        decoder.SetMaxAlternatives(1)  # Only this form of result has a likelihood.
        self._decoder, self._rate = decoder, rate
        # Vosk times words from the first sound that a decoder ever had.
        self._seconds_fed = self._began_at = 0.0

    def feed(self, sound: bytes) -> bool:
        self._seconds_fed += len(sound) / SAMPLE_BYTES / self._rate
        return bool(self._decoder.AcceptWaveform(sound))

    def finish(self) -> _Transcript:
        began_at, self._began_at = self._began_at, self._seconds_fed
        best = (json.loads(self._decoder.FinalResult()).get("alternatives") or [{}])[0]
        words = best.get("result") or [{"start": 0.0, "end": 0.0}]
        start, end = words[0]["start"], words[-1]["end"]
        text = " ".join(best.get("text", "").split())
        return _Transcript(text, best.get("confidence", 0.0), max(start - began_at, 0), end - start)


class SpeechRecogniser:
    """Turns mono 16-bit sound into text: `feed` until a pause, then `finish`."""

    def __init__(self, folder: Path | None, rate: int) -> None:
        try:
            import vosk
        except Exception as error:
            raise DeviceMissingError(
                "The speech library is missing. Install Wayside's `microphone` extra, "
                "and the system package libatomic1."
            ) from error
        if not (folder := folder or speech_model()):
            raise DeviceMissingError(
                "There is no speech model. Install one from a stick, under Health and then "
                "Models, or run `wayside models get speech`."
            )
        if not folder.is_dir():
            raise DeviceMissingError(
                f"There is no speech model at {folder}. Unpack a Vosk model there, "
                "or change `model` under [microphone]."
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
        # A model with a precompiled graph ignores grammars.
        self._takes_grammar = not any(folder.glob("**/HCLG.fst"))
        self._phrases: Sequence[str] = ()
        self._sound = bytearray()
        # Decoders are kept, since each works out its graph as it goes.
        self._free = self._new_decoder(())
        self._bound: _Decoder | None = None
        # A damaged graph loads, and crashes at its first use. Let that not be a visitor's.
        self.feed(bytes(SAMPLE_BYTES * rate // 10))
        self.finish()

    def expect(self, patterns: Sequence[str | None]) -> Grammar:
        """Set what to listen for. Call it between utterances."""
        grammar = grammar_for(patterns, self._knows)
        self._phrases = grammar.phrases if self._takes_grammar else ()
        self._bound = self._new_decoder(self._phrases) if self._phrases else None
        return grammar

    def feed(self, sound: bytes) -> bool:
        """Take a chunk of sound, and say whether a pause has come."""
        self._sound += sound
        has_paused = self._free.feed(sound)
        return self._bound.feed(sound) if self._bound else has_paused

    def finish(self) -> Utterance | None:
        """What was said, or None if nobody spoke. The sound is forgotten."""
        sound, self._sound = bytes(self._sound), bytearray()
        free = self._free.finish()
        heard = self._bound.finish() if self._bound else free
        if not heard.text or is_steady(sound, self._rate):
            return None
        if not has_pitch(sound, self._rate) or is_tone(sound, self._rate):
            return Utterance("", heard.start)
        return Utterance(self._confirmed(heard, free) if self._bound else free.text, heard.start)

    def _confirmed(self, bound: _Transcript, free: _Transcript) -> str:
        """The phrase that was said, or nothing."""
        shortfall = free.score - bound.score
        if bound.text in self._phrases and shortfall <= LARGEST_SHORTFALL * bound.seconds:
            return bound.text
        # Among other words, a phrase counts only if free recognition has heard it too.
        for phrase in sorted(self._phrases, key=len, reverse=True):
            before, found, after = f" {free.text} ".partition(f" {phrase} ")
            if found and found in f" {bound.text} ":
                return f"{before and OTHER_WORDS}{found}{after and OTHER_WORDS}".strip()
        return ""

    def _new_decoder(self, phrases: Sequence[str]) -> _Decoder:
        listed = [*phrases, UNKNOWN] if self._knows(UNKNOWN) else list(phrases)
        # Vosk does not decode \u escapes.
        grammar = [json.dumps(listed, ensure_ascii=False)] if phrases else []
        return _Decoder(self._vosk.KaldiRecognizer(self._model, self._rate, *grammar), self._rate)

    def _knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)
