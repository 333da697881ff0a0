"""Runs the real `wayside` command."""

import subprocess
import sys

WAYSIDE = [sys.executable, "-m", "kiosk.cli"]


def wayside(*arguments, stdin=b""):
    done = subprocess.run(
        [*WAYSIDE, *map(str, arguments)], input=stdin, capture_output=True, timeout=120
    )
    return subprocess.CompletedProcess(
        arguments, done.returncode, done.stdout.decode(), done.stderr.decode()
    )
