"""How often speech wakes a card, rightly and wrongly, and the work that is left when it stops.

The voice is espeak-ng's Korean, since that is the Vosk model which the tests can install.
"""

import statistics
import time
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

from hardware.microphone.capture import CHUNK_SECONDS
from hardware.microphone.recognition import SpeechRecogniser
from tests.rigs.devices.microphone import MODEL, RATE, silence, speech

PHRASES = ["안녕하세요", "보물 상자", "문을 열어", "무지개", "바다", "감사합니다", "어디에요"]
NEAR_MISSES = ["안녕히 가세요", "선물 상자", "문을 닫아", "지우개", "바람", "감자입니다"]
TALK = [
    *("오늘 날씨가 좋네요", "배가 고파요", "이것 좀 봐", "사진 찍어 줄게", "엄마 같이 가요"),
    *("몇 시에 끝나요", "정말 오래된 그림이다", "커피 마시러 가자", "뛰지 마", "그래", "잠깐만"),
]
HISS = (60, 400)
"""Each sound is tried in a quiet room and in a noisy one."""
_CHUNK = round(RATE * CHUNK_SECONDS)


def noises() -> Iterator[np.ndarray]:
    """A fan, a rustle, knocks, a beep, a whistle and a motor that starts."""
    t = np.arange(RATE) / RATE
    white = np.random.default_rng(0).normal(0, 1, RATE)
    yield 2000 * np.tile(white, 2)
    yield 8000 * white * np.hanning(RATE)
    yield 12000 * np.sin(2 * np.pi * 140 * t) * np.exp(-30 * (t % 0.25))
    yield 8000 * np.sin(2 * np.pi * 440 * t) * (t < 0.5)
    yield 8000 * np.sin(2 * np.pi * (900 + 400 * t) * t) * np.hanning(RATE)
    yield 6000 * (t * 110 % 1 - 0.5) * np.hanning(RATE)


def samples(sound: bytes) -> np.ndarray:
    return np.frombuffer(sound, "<i2")


def hear(recogniser: SpeechRecogniser, sound: np.ndarray, hiss: int) -> tuple[str, float, float]:
    """What was heard, the CPU time after the sound stopped, and the CPU time for each second.

    The sound comes in real time, so work that has fallen behind it counts as after it.
    """
    lead = samples(silence(0.5 if hiss == HISS[0] else 2))
    whole = np.concatenate([lead, sound, samples(silence(3))])
    whole = (whole + np.random.default_rng(hiss).normal(0, hiss, len(whole))).astype("<i2")
    began, behind = time.process_time(), 0.0
    for at in range(0, len(whole), _CHUNK):
        before = time.process_time()
        has_paused = recogniser.feed(whole[at : at + _CHUNK].tobytes())
        behind = max(behind - CHUNK_SECONDS, 0) + time.process_time() - before
        if has_paused and at > len(lead):
            break
    before = time.process_time()
    heard, now = recogniser.finish(), time.process_time()
    return heard.text if heard else "", behind + now - before, (now - began) / (at / RATE)


def main() -> None:
    recogniser = SpeechRecogniser(MODEL, RATE)
    print("Speech, as a model with no [unk]:")
    measure(recogniser)
    print("As a model with [unk], which this one spells <UNK>:")
    with patch("hardware.microphone.recognition.UNKNOWN", "<UNK>"):
        measure(recogniser)


def measure(recogniser: SpeechRecogniser) -> None:
    # With no anchors, a phrase anywhere in the result wakes its card.
    recogniser.expect(PHRASES)
    groups = {
        "Phrases": [(samples(speech(each)), each) for each in PHRASES],
        "Near misses": [(samples(speech(each)), None) for each in NEAR_MISSES],
        "Other talk": [(samples(speech(each)), None) for each in TALK],
        "Noises": [(each, None) for each in noises()],
    }
    for name, sounds in groups.items():
        tries = [(hear(recogniser, s, hiss), said) for s, said in sounds for hiss in HISS]
        woken = [each == said for (text, *_), said in tries for each in PHRASES if each in text]
        _, waits, loads = zip(*(result for result, _ in tries), strict=True)
        print(
            f"{name}: {woken.count(True)} right and {woken.count(False)} wrong, of {len(tries)}. "
            "CPU after the pause: median "
            f"{statistics.median(waits):.2f} s, most {max(waits):.2f} s. "
            f"For each second of sound: {statistics.median(loads):.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
