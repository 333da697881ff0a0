"""The memory that a minute's and an hour's recording take: `python -m tests.bench.recordings`."""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from kiosk.package.loader import open_package
from kiosk.sound import decoder
from kiosk.sound.track import RATE


def decode(path):
    started = time.process_time()
    length = sum(map(len, decoder.sound(open_package(path).file("talk.mp3").open)))
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    seconds = time.process_time() - started
    print(f"{length / RATE / 60:.0f} min: {int(peak) / 1024:.0f} MB, {seconds:.1f} s of processor")


def main():
    from tests.rigs.sound import tone

    minute = tone(440, 60, "MP3", 44_100, "stereo", bit_rate=128_000)
    with tempfile.TemporaryDirectory() as folder:
        for minutes in (1, 60):
            with zipfile.ZipFile(path := Path(folder, "talk.reast"), "w") as archive:
                archive.writestr("story.rea", "")
                archive.writestr("talk.mp3", minute * minutes)
            subprocess.run([sys.executable, "-m", "tests.bench.recordings", path], check=True)


if __name__ == "__main__":
    decode(Path(sys.argv[1])) if sys.argv[1:] else main()
