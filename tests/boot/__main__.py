"""`make boot`: installs Wayside in a Debian image, boots that in QEMU, and works it by finger.

    python -m tests.boot [bookworm|trixie] [--cuts NUMBER] [--seed NUMBER] [--source FOLDER]

The image, and a picture of the screen after each step, are left in `.boot/SUITE`.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.boot.cuts import PowerCuts
from tests.boot.machine import Machine
from tests.boot.screen import Screen
from tests.boot.steps import STEPS

ROOT = Path(__file__).parents[2]
PACKAGES = "debian-archive-keyring dosfstools e2fsprogs mmdebstrap mtools qemu-system-x86"
PACKAGES += " tesseract-ocr"


def build_image(suite, source, folder):
    print(f"Installing Wayside in a new {suite} image", flush=True)
    as_root = ["sudo"] if os.geteuid() else []
    command = [*as_root, ROOT / "tests/boot/image.sh", suite, source, folder]
    with (log := folder / "install.log").open("w") as file:
        if subprocess.run(command, stdout=file, stderr=file, check=False).returncode:
            sys.exit(f"FAILED. See {log}")


def run_steps(screen, steps):
    machine = screen.machine
    for step in steps:
        print(step.__name__.replace("_", " ").capitalize(), end="… ", flush=True)
        started = time.monotonic()
        try:
            figure = step(machine, screen)
        except AssertionError:
            print("FAILED", machine.run("journalctl -n 40 -o cat -u 'wayside*'"), sep="\n")
            raise
        finally:
            with suppress(ConnectionError):
                screen.picture().save(machine.folder / f"{step.__name__}.png")
        print(f"ok, {time.monotonic() - started:.0f} s. {figure or ''}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", choices=("bookworm", "trixie"), default="bookworm")
    parser.add_argument("--source", type=Path, default=ROOT, help="another checkout to install")
    parser.add_argument("--cuts", type=int, default=2, help="how often to cut the power")
    parser.add_argument("--seed", type=int, default=1, help="chooses the moments of the cuts")
    options = parser.parse_args()
    subprocess.run([ROOT / ".ci/system-packages", *PACKAGES.split()], check=True)
    (folder := ROOT / ".boot" / options.suite).mkdir(parents=True, exist_ok=True)
    build_image(options.suite, options.source.resolve(), folder)

    def nothing_is_lost_in_power_cuts(machine, screen):
        return PowerCuts(machine, screen, options.seed).run(options.cuts)

    machine = Machine(folder)
    try:
        run_steps(Screen(machine), [*STEPS, nothing_is_lost_in_power_cuts])
    finally:
        machine.cut_power()
    print("Every step has passed.")


if __name__ == "__main__":
    main()
