"""Wayside and inkjs as processes that are driven alike: a line in, a view out."""

import ctypes
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

INKJS = "inkjs@2.4.0"
FOLDER = Path(__file__).parents[2] / ".bench"


def wayside(story):
    """The command that plays a file of Rea."""
    return [Path(sys.executable).with_name("wayside"), "play", story, "--json", "--seed", "1"]


def inkjs(story):
    """The command that compiles and plays a file of ink. The first call installs inkjs."""
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("The peer, inkjs, needs node and npm: install them first.")
    library = FOLDER / "node_modules/inkjs/dist/ink-full.js"
    if not library.exists():
        FOLDER.mkdir(exist_ok=True)
        install = ["npm", "install", "--no-save", "--no-package-lock", "--prefix", FOLDER, INKJS]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    return ["node", Path(__file__).with_suffix(".js"), library, story]


class Session:
    """A player that has shown its first view. Leaving the `with` block ends it."""

    def __init__(self, command):
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.view = json.loads(self._process.stdout.readline())

    def send(self, command):
        self._process.stdin.write(json.dumps(command).encode() + b"\n")
        self._process.stdin.flush()
        self.view = json.loads(self._process.stdout.readline())
        return self.view

    def cpu_seconds(self):
        """Of all its threads since it started, which other work on the machine hardly changes."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self._process.pid, ctypes.byref(clock)):
            raise ProcessLookupError(self._process.pid)
        return time.clock_gettime(clock.value)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
