"""A real nats-server on loopback: plain, or with the settings that set-up writes."""

import json
import os
import signal
import socket
import subprocess
import threading
import tomllib
from contextlib import ExitStack
from queue import Queue

from kiosk.fleet import names
from kiosk.fleet.setup.files import SERVER_SETTINGS
from kiosk.fleet.setup.folder import FOR_STAFF, RECORD, add_kiosks, find_program, kiosk_file, set_up
from kiosk.site.settings.model import FleetSettings

HOST = "127.0.0.1"
PROGRAM = os.environ.get("NATS_SERVER") or find_program()


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


class Server:
    """`with Server(folder) as server:`. With `secured`, it has TLS, users and MQTT."""

    def __init__(self, folder, secured=False):
        self.port, self.mqtt_port = free_ports(2)
        self.url = f"nats://{HOST}:{self.port}"
        self.folder, self._secured = folder, secured
        self._process = None
        folder.mkdir(parents=True, exist_ok=True)
        self._arguments = ["-js", "-a", HOST, "-p", str(self.port), "-sd", folder / "data"]
        if secured:
            set_up(folder, {"listen": HOST, "port": self.port, "mqtt_port": self.mqtt_port})
            add_kiosks(folder, ["hall"])
            self._arguments = ["-c", folder / SERVER_SETTINGS]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def passwords(self):
        """Of staff, of props, and of each kiosk by its name."""
        record = json.loads((self.folder / RECORD).read_text())
        logins = record["logins"] | record.get("kiosks", {})
        return {user: login["password"] for user, login in logins.items()}

    def settings(self, name="hall", user=names.KIOSK):
        return FleetSettings(**self._table(name, user))

    def toml(self, name="hall", user=names.KIOSK):
        """The [fleet] table of a settings file."""
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in self._table(name, user).items())
        return "[fleet]\n" + "".join(lines)

    def start(self):
        """Also after `kill`, with the same ports and data."""
        assert PROGRAM, "These tests need nats-server: apt install nats-server"
        self._process = subprocess.Popen(
            [PROGRAM, *self._arguments],
            cwd=self.folder,
            env={**os.environ, "STATE_DIRECTORY": json.dumps(str(self.folder / "data"))},
            stderr=subprocess.PIPE,
            text=True,
        )
        said = []
        for line in self._process.stderr:
            said.append(line)
            if "Server is ready" in line:
                self._reloads = Queue()
                log = self._process.stderr, self._reloads
                threading.Thread(target=_drain, args=log, daemon=True).start()
                return
        raise AssertionError("".join(said))

    def kill(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.kill()
        self.start()

    def reload(self):
        """Twice, as the unit does."""
        for _ in range(2 if self._process and self._process.poll() is None else 0):
            self._process.send_signal(signal.SIGHUP)
            assert "Reloaded" in (said := self._reloads.get(timeout=20)), said

    def freeze(self):
        """As a pulled cable does: connections stay open, and nothing answers."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def pasted(self, name):
        """All that staff paste into a kiosk's settings."""
        return self._kiosk_file(name).read_text() if self._secured else self.toml(name)

    def _kiosk_file(self, name):
        """A kiosk that is new is added, as staff would while the server runs."""
        if not (file := self.folder / kiosk_file(name)).exists():
            add_kiosks(self.folder, [name])
            self.reload()
        return file

    def _table(self, name, user):
        if not self._secured:
            return {"server": self.url, "name": name}
        file = self.folder / FOR_STAFF if user == names.STAFF else self._kiosk_file(name)
        table = tomllib.loads(file.read_text())["fleet"]
        return {key: value for key, value in table.items() if key != "secret"}


def _drain(log, reloads):
    with log:
        for line in log:
            if "Reloaded server configuration" in line or "Failed to reload" in line:
                reloads.put(line)
