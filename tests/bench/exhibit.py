"""Measure how an import grows with its rows.

Run it with `python -m tests.bench.exhibit [ROWS ...]`. Each row has two languages and a small
photograph of its own, and each import is a process of its own.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import Workbook
from PIL import Image

from tests.rigs.command import WAYSIDE


def measure(folder, rows):
    book = Workbook()
    book.active.append(["Code", "Title", "Text", "Title (cy)", "Text (cy)", "Photo"])
    for n in range(rows):
        Image.new("RGB", (320, 240), (n % 256, n // 256, 90)).save(folder / f"{n}.png")
        texts = f"Lamp {n}", f"It is lamp {n}. " * 25, f"Llusern {n}", f"Dyma lusern {n}. " * 25
        book.active.append([f"1974.{n}", *texts, f"{n}.png"])
    book.save(source := folder / "objects.xlsx")
    command = [*WAYSIDE, "new", folder / "story", "--from", source]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(*sizes):
    for rows in map(int, sizes or (500, 1000, 2000)):
        with TemporaryDirectory() as folder:
            seconds, megabytes = measure(Path(folder), rows)
        print(f"{rows:>6,} rows: {seconds:.1f} CPU seconds, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
