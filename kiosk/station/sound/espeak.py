"""The voice that is always at hand. Speaking blocks."""

import re
import subprocess

from kiosk.engine.view import Voice

PATIENCE = 20
WORDS_A_MINUTE = 165


def speak(text: str, language: str, voice: Voice, pace: float) -> bytes:
    """A WAV file. The text goes by standard input, where it cannot be taken for a flag."""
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
