"""The real Studio in a process of its own, and the system's Chromium to use it with."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 60_000
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"

expect.set_options(timeout=PATIENCE_MS)


class DeskStudio:
    """`wayside studio`, with its data in `folder`."""

    def __init__(self, folder, *arguments):
        self._log = folder / "studio.log"
        (folder / "settings.toml").touch()
        self._command = [sys.executable, "-m", "kiosk.cli", "studio", "--no-browser", *arguments]
        self._command += ["--data", folder / "data", "--settings", folder / "settings.toml"]

    def __enter__(self):
        # The web library behaves differently if it thinks that it is under test.
        environment = {k: v for k, v in os.environ.items() if k != "PYTEST_CURRENT_TEST"}
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, stdout=subprocess.PIPE, stderr=log, env=environment, cwd=ROOT
            )
        found = re.search(r"http://\S+\d", self.process.stdout.readline().decode())
        assert found, self._log.read_text()
        self.address = found[0]
        return self

    def __exit__(self, failure, *_):
        self.process.kill()
        self.process.communicate()
        print(log := self._log.read_text())
        assert failure or "Traceback" not in log


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_LOOPBACK_ONLY)


class StudioTab:
    """A browser tab, used by what its controls are called. `strays` are faults and far requests."""

    def __init__(self, context):
        self.page, self.strays = context.new_page(), []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.strays.append(str(error)))
        self.page.on("request", self._note)

    def _note(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.strays.append(request.url)

    def open(self, address):
        self.page.goto(address)
        self.ready()

    def ready(self, heading=None):
        if heading:
            expect(self.page.get_by_role("heading", level=1)).to_have_text(heading)
        self.page.wait_for_function("() => window.did_handshake")

    def go(self, section):
        self.page.get_by_role("navigation").get_by_role("link", name=section).click()
        self.ready(section)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).blur()

    def choose(self, label, option):
        self.field(label).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def upload(self, name, *files):
        """Reaches the button by keyboard, since a file's own input is hidden."""
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=name).first.press("Enter")
        chooser.value.set_files(files)

    def see(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def until(self, condition):
        for _ in range(PATIENCE_MS // 50):
            if condition():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(self.page.inner_text("body"))

    def picture(self, name):
        """With STUDIO_PICTURES naming a folder, saves the page there at two widths."""
        for width, height in ((390, 800), (1280, 800)) if "STUDIO_PICTURES" in os.environ else ():
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.evaluate("scrollTo(0, 0)")
            self.page.wait_for_timeout(400)
            path = Path(os.environ["STUDIO_PICTURES"], f"{name}-{width}.png")
            self.page.screenshot(path=path, full_page=True)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width
