"""The real Studio in a process of its own, and the system's Chromium to use it with."""

import http.client
import os
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from kiosk.authoring.exhibit.model import RECORD, Exhibit, ExhibitRecord, LastImport

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 60_000
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"
_NO_GPU = "--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"
"""With no graphics card, Chromium would spend most of its time pretending to have one."""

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

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    @property
    def complaints(self):
        return self._log.read_text()


def stored_draft(folder, objects, languages=("en",)):
    """Writes an exhibit's record, as if the objects had been imported."""
    exhibit = Exhibit(id="valley", languages=languages, title={"en": "The valley"}, objects=objects)
    folder.mkdir(parents=True)
    record = ExhibitRecord(exhibit=exhibit, imported=LastImport(objects=objects))
    (folder / RECORD).write_bytes(record.dump())
    return folder


def ask(address, method="GET", headers=(), body=None):
    """One request from no browser. Returns the status, the body and any certificate."""
    parts, headers = urlsplit(address), dict(headers)
    if parts.scheme in ("ws", "wss"):
        headers |= {"Connection": "Upgrade", "Upgrade": "websocket"}
        headers |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": "13"}
    if is_secure := parts.scheme in ("https", "wss"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection(parts.netloc, context=context)
    else:
        connection = http.client.HTTPConnection(parts.netloc)
    with closing(connection):
        path = parts._replace(scheme="", netloc="").geturl() or "/"
        connection.request(method, path, body, headers)
        certificate = is_secure and connection.sock.getpeercert(True)
        response = connection.getresponse()
        return response.status, response.read().decode("latin-1"), certificate


@contextmanager
def chromium():
    """Gives a window, which accepts a kiosk's certificate."""
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=[*_LOOPBACK_ONLY, *_NO_GPU])
        size = {"width": 1000, "height": 600}
        yield browser.new_context(ignore_https_errors=True, reduced_motion="reduce", viewport=size)


class StudioTab:
    """A browser tab, used by what its controls are called. `strays` are faults and far requests."""

    def __init__(self, context):
        self.page, self.strays = context.new_page(), []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.strays.append(str(error)))
        self.asked = set()
        """The method and address of each request."""
        self.page.on("request", self._note)
        self.page.on("websocket", lambda socket: self.asked.add(("GET", socket.url)))

    def _note(self, request):
        self.asked.add((request.method, request.url))
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.strays.append(request.url)

    def open(self, address):
        self.page.goto(address)
        self.ready()

    def follow(self, path):
        """Follows a link to a page, which costs far less than loading one."""
        link = """href => {
            const link = Object.assign(document.createElement("a"), { href });
            document.body.appendChild(link).click();
            link.remove();
        }"""
        self.page.evaluate(link, path)
        self.page.wait_for_function("path => location.pathname == path", arg=path, polling=50)

    def ready(self, heading=None):
        if heading:
            expect(self.page.locator("h1")).to_have_text(heading)
        self.page.wait_for_function("() => window.did_handshake", polling=50)

    def go(self, section):
        self.page.locator("nav a", has_text=section).click()
        self.ready(section)

    def press(self, name):
        self.button(name).click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def answer(self, name):
        """Presses a dialog's button, and waits until the dialog has gone."""
        dialog = self.page.locator(".dialog", has=self.button(name))
        self.press(name)
        expect(dialog).to_have_count(0)

    def tab_to(self, control):
        """Presses Tab until a control has the focus."""
        element = control.element_handle()
        for _ in range(80):
            if element.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def status_is(self, words):
        expect(self.page.locator(".status")).to_have_text(words)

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
            tall = self.page.evaluate("document.documentElement.scrollHeight")
            self.page.set_viewport_size({"width": width, "height": min(tall, 2400)})
            self.page.screenshot(path=path)
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width
