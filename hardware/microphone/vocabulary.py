"""Asks a speech model which words it lacks, in a child process, since Vosk can abort its own.

No microphone is opened, so this is safe while the kiosk runs.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from hardware.health import DeviceError
from hardware.subprocesses import child_command, child_environment

LOAD_SECONDS = 300.0
"""For a large model on a cold SD card."""
_RATE = 16_000


def missing_words(model: Path | None, patterns: Sequence[str]) -> list[list[str]]:
    """List each pattern's words that the model lacks. It blocks, and raises `DeviceError`."""
    try:
        done = subprocess.run(
            child_command(__name__, str(model or "")),
            input=json.dumps(patterns).encode(),
            capture_output=True,
            env=child_environment(),
            timeout=LOAD_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise DeviceError("The speech model is damaged or too large.") from error
    answer = json.loads(done.stdout.splitlines()[-1])
    if isinstance(answer, str):
        raise DeviceError(answer)
    return list(answer)


def main() -> None:
    from hardware.microphone.recognition import SpeechRecogniser

    try:
        recogniser = SpeechRecogniser(Path(sys.argv[1]) if sys.argv[1] else None, _RATE)
        print(json.dumps([recogniser.expect([one]).missing for one in json.load(sys.stdin)]))
    except DeviceError as error:
        print(json.dumps(str(error)))


if __name__ == "__main__":
    main()
