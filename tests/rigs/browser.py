"""Opens a file in headless Chromium, with no network."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from PIL import Image

_OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
)
# Tests may run as root, where Chromium has no sandbox. It opens only pages that they have made.
_HEADLESS = "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"


@dataclass(frozen=True)
class Opened:
    dom: str
    picture: Image.Image
    console: list[str]
    """Whatever the page's policy blocked is named here."""


def open_page(path: Path, size=(1100, 1900)) -> Opened:
    with TemporaryDirectory() as folder:
        shot = Path(folder, "page.png")
        window = "--window-size={},{}".format(*size), "--hide-scrollbars"
        done = run_chromium(path, "--dump-dom", f"--screenshot={shot}", *window)
        with Image.open(shot) as picture:
            console = [line for line in done.stderr.splitlines() if ":CONSOLE" in line]
            return Opened(done.stdout, picture.convert("RGB"), console)


def run_chromium(path: Path, *flags: str):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        own = f"--user-data-dir={profile}", "--enable-logging=stderr"
        command = [chromium, *_HEADLESS, *_OFFLINE, *own, *flags, path.resolve().as_uri()]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
