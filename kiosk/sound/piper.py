"""Piper, the voice that sounds like a person. Speaking blocks.

Piper is a separate program, under the GPL. A voice takes seconds to load, so it is kept running.
It is given a line, writes a file in a private folder and prints its name. The file is read and
removed at once.
"""

import os
import select
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hardware.models import models_folder

REPLY_SECONDS = 30
MOST_RUNNING = 2
"""Voices, as for a story in two languages. Each takes about 200 MB."""


class PiperError(Exception):
    """Piper gave no sound. Its text is Piper's own."""


def piper_program() -> str | None:
    places = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    return shutil.which("piper", path=places)


class PiperVoices:
    """A kiosk's voices, which stay loaded from visit to visit. `folder` names the site's own."""

    def __init__(self, folder: Callable[[], Path | None] = lambda: None) -> None:
        self._folder = folder
        self._running: dict[Path, PiperProcess] = {}
        """The one that spoke last is last."""
        self._turn = threading.Lock()

    def speak(self, text: str, language: str) -> bytes | None:
        """A WAV file of one line, or None if the language has no voice. Raises `PiperError`."""
        if not ((model := self._find(language)) and (program := piper_program())):
            return None
        with self._turn:
            process = self._running.pop(model, None)
            if len(self._running) >= MOST_RUNNING:
                self._running.pop(next(iter(self._running))).close()
            process = process or PiperProcess(program, model)
            try:
                sound = process.speak(text)
            except PiperError:
                process.close()
                raise
            self._running[model] = process
            return sound

    def close(self) -> None:
        with self._turn:
            while self._running:
                self._running.popitem()[1].close()

    def _find(self, language: str) -> Path | None:
        """The site's own voices come first. Of the others, the one that was installed last does."""
        folder = self._folder()
        # A high voice takes five times as long as a medium one.
        own = sorted(
            folder.glob("*.onnx") if folder else (),
            key=lambda model: (not model.stem.endswith("-medium"), model),
        )
        fetched = sorted(models_folder().glob("*/*.onnx"), key=os.path.getmtime, reverse=True)
        for models in (own, fetched):
            for wanted in (language, language.partition("-")[0]):
                for model in models:
                    is_whole = Path(f"{model}.json").is_file()
                    if is_whole and model.stem.lower().replace("_", "-").startswith(f"{wanted}-"):
                        return model
        return None


class PiperProcess:
    """Piper with one voice loaded. It ends by itself when the kiosk does."""

    def __init__(self, program: str, model: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(
            prefix="wayside-speech-", ignore_cleanup_errors=True
        )
        self._process = subprocess.Popen(
            [program, "--model", str(model.absolute()), "--output_dir", self._folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=os.environ | {"PYTHONUTF8": "1"},
        )

    def speak(self, text: str) -> bytes:
        asking, answers = self._process.stdin, self._process.stdout
        assert asking
        assert answers
        with suppress(BrokenPipeError):  # What it printed as it died says more.
            asking.write(text.encode() + b"\n")
        last = b""
        while select.select([answers], [], [], REPLY_SECONDS)[0] and (line := answers.readline()):
            last = line.strip()
            if last.endswith(b".wav") and (file := next(Path(self._folder.name).iterdir(), None)):
                sound = file.read_bytes()
                file.unlink()
                return sound
        raise PiperError(last.decode(errors="replace") or "it gave no answer")

    def close(self) -> None:
        with self._process:
            self._process.kill()
        self._folder.cleanup()
