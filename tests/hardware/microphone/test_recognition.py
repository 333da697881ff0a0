import numpy as np
import pytest

from hardware.health import DeviceError, DeviceMissingError
from hardware.microphone import recognition
from hardware.microphone.recognition import SpeechRecogniser
from hardware.models import MODELS_VARIABLE
from tests.rigs.devices.microphone import MODEL, RATE, silence, speech

PATTERNS = ["^안녕하세요$", "보물 상자", "사과|바다"]


@pytest.fixture(scope="module")
def recogniser():
    return SpeechRecogniser(MODEL, RATE)


def with_hiss(sound, level):
    samples = np.frombuffer(sound, "<i2")
    noisy = samples + np.random.default_rng(1).normal(0, level, len(samples))
    return noisy.clip(-32768, 32767).astype("<i2").tobytes()


def hear(recogniser, sound, patterns=PATTERNS, hiss=200):
    """Vosk adds random noise of its own, which sways it less when there is some hiss."""
    recogniser.expect(patterns)
    recogniser.feed(with_hiss(sound + silence(1), hiss))
    return recogniser.finish()


def test_a_phrase_is_heard_with_its_start(recogniser):
    heard = hear(recogniser, silence(1) + speech("보물 상자"))
    assert heard.text == "보물 상자"
    assert heard.start == pytest.approx(1.3, abs=0.25)


@pytest.mark.parametrize(("words", "pattern"), [("상자", "보물 상자"), ("지우개", "무지개")])
def test_a_near_miss_is_not_forced_into_a_phrase(recogniser, words, pattern):
    assert hear(recogniser, speech(words), [pattern]).text == ""


def test_noise_is_not_speech(recogniser):
    assert hear(recogniser, silence(3), ["열어"], hiss=3000) is None
    rustle = silence(0.4) + with_hiss(silence(0.5), 8000)
    heard = hear(recogniser, rustle, ["열어|시작|하늘"])
    assert not (heard and heard.text)
    assert recogniser.finish() is None


def test_a_beep_is_no_word(recogniser):
    beep = (8000 * np.sin(2 * np.pi * 440 * np.arange(RATE // 2) / RATE)).astype("<i2")
    heard = hear(recogniser, silence(0.5) + beep.tobytes(), ["상자|보물"])
    assert not (heard and heard.text)


def test_free_recognition_goes_beyond_the_storys_words(recogniser):
    words = hear(recogniser, speech("어디에요"), [*PATTERNS, None]).text.split()
    assert set(words) - {"안녕하세요", "보물", "상자", "사과", "바다"}


def test_a_model_with_an_unknown_word_is_guarded_too(recogniser, monkeypatch):
    """This model spells it otherwise."""
    monkeypatch.setattr(recognition, "UNKNOWN", "<UNK>")
    assert hear(recogniser, speech("보물 상자")).text == "보물 상자"
    assert hear(recogniser, speech("정말 오래된 그림이다")).text == ""


@pytest.mark.parametrize(
    ("free", "text"), [("do not open", "… open"), ("open it", "open …"), ("do not hope", "")]
)
def test_among_other_words_a_phrase_must_be_heard_freely(recogniser, monkeypatch, free, text):
    monkeypatch.setattr(recogniser, "_phrases", ["open"])
    both = (recognition._Transcript(words, 0, 0, 1) for words in ("[unk] open", free))
    assert recogniser._confirmed(*both) == text


def test_each_utterance_is_timed_from_its_own_start(recogniser):
    recogniser.expect([None])
    for _ in range(2):
        recogniser.feed(with_hiss(silence(1) + speech("보물 상자") + silence(1), 200))
        assert recogniser.finish().start == pytest.approx(1.3, abs=0.25)


def test_with_no_path_the_installed_model_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv(MODELS_VARIABLE, str(tmp_path))
    with pytest.raises(DeviceMissingError, match="wayside models get speech"):
        SpeechRecogniser(None, RATE)
    (tmp_path / "vosk-model-empty").mkdir()
    with pytest.raises(DeviceError, match="vosk-model-empty cannot be loaded"):
        SpeechRecogniser(None, RATE)


def test_a_model_is_only_ever_loaded_from_its_folder(tmp_path):
    with pytest.raises(DeviceMissingError, match="no speech model"):
        SpeechRecogniser(tmp_path / "vosk-model-small-en-us", RATE)


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(DeviceError, match="cannot be loaded"):
        SpeechRecogniser(tmp_path, RATE)
