"""The better voice, where staff have installed it. Speaking blocks.

A voice takes seconds to load, so Piper is kept running. It is given a line, writes a file in a
private folder and prints its name. The file is read and removed at once.
"""

import os
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PATIENCE = 30
MOST_RUNNING = 2
"""Piper's pace is set when it starts, so there is one for each. Each takes about 200 MB."""


class Piper:
    """One voice of the Piper speech engine, for one thread at a time."""

    def __init__(self, program: str, model: Path) -> None:
        self._command = [program, "--model", str(model.absolute())]
        self._running: dict[float, _Process] = {}

    @classmethod
    def find(cls, voices: Path | None, language: str) -> "Piper | None":
        """The voice for a language, of its region if possible, such as `en_GB-cori-high.onnx`."""
        places = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        program = shutil.which("piper", path=places)
        if not (program and voices):
            return None
        models = [m for m in sorted(voices.glob("*.onnx")) if Path(f"{m}.json").is_file()]
        for wanted in (language, language.partition("-")[0]):
            for model in models:
                if f"{model.stem.lower().replace('_', '-')}-".startswith(f"{wanted}-"):
                    return cls(program, model)
        return None

    def speak(self, text: str, pace: float) -> bytes:
        """A WAV file of one line of text."""
        process = self._running.pop(pace, None)
        if len(self._running) >= MOST_RUNNING:
            self._running.pop(next(iter(self._running))).close()
        stretch = ["--length_scale", f"{1 / pace:.3f}"] if pace != 1 else []
        self._running[pace] = process = process or _Process([*self._command, *stretch])
        return process.speak(text)

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1].close()


class _Process:
    def __init__(self, command: list[str]) -> None:
        self._folder = tempfile.TemporaryDirectory(
            prefix="wayside-speech-", ignore_cleanup_errors=True
        )
        self._process = subprocess.Popen(
            [*command, "--output_dir", self._folder.name],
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
        asking.write(text.encode() + b"\n")
        last = b""
        while select.select([answers], [], [], PATIENCE)[0] and (line := answers.readline()):
            last = line.strip()
            if last.endswith(b".wav") and (file := next(Path(self._folder.name).iterdir(), None)):
                sound = file.read_bytes()
                file.unlink()
                return sound
        raise RuntimeError(last.decode(errors="replace") or "it gave no answer")

    def close(self) -> None:
        with self._process:
            self._process.kill()
        self._folder.cleanup()
