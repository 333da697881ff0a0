"""A real nats-server on loopback: plain, or with the settings that set-up writes."""

import json
import os
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack

from kiosk.fleet import names
from kiosk.fleet.setup import RECORD, SERVER_SETTINGS, find_program, set_up
from kiosk.station.settings import FleetSettings

HOST = "127.0.0.1"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


class Server:
    """`with Server(folder) as server:`. With `secured`, it has users and an MQTT port."""

    def __init__(self, folder, secured=False):
        self.port, self.mqtt_port = free_ports(2)
        self.url = f"nats://{HOST}:{self.port}"
        self.folder, self._secured = folder, secured
        self._process = None
        folder.mkdir(parents=True, exist_ok=True)
        self._arguments = ["-js", "-a", HOST, "-p", str(self.port), "-sd", folder / "data"]
        if secured:
            set_up(folder, {"listen": HOST, "port": self.port, "mqtt_port": self.mqtt_port})
            self._arguments = ["-c", folder / SERVER_SETTINGS]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def passwords(self):
        record = json.loads((self.folder / RECORD).read_text()) if self._secured else {"logins": {}}
        return {user: login["password"] for user, login in record["logins"].items()}

    def settings(self, name="hall", user=names.KIOSK):
        return FleetSettings(**self._table(name, user))

    def toml(self, name="hall", user=names.KIOSK):
        """The [fleet] table of a settings file."""
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in self._table(name, user).items())
        return "[fleet]\n" + "".join(lines)

    def start(self):
        """Also after `kill`, with the same ports and data."""
        program = find_program()
        assert program, "These tests need nats-server: apt install nats-server"
        self._process = subprocess.Popen(
            [program, *self._arguments],
            env={**os.environ, "STATE_DIRECTORY": json.dumps(str(self.folder / "data"))},
            stderr=subprocess.PIPE,
            text=True,
        )
        said = []
        for line in self._process.stderr:
            said.append(line)
            if "Server is ready" in line:
                threading.Thread(target=_drain, args=[self._process.stderr], daemon=True).start()
                return
        raise AssertionError("".join(said))

    def kill(self):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.kill()
        self.start()

    def freeze(self):
        """As a pulled cable does: connections stay open, and nothing answers."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def _table(self, name, user):
        login = {"user": user, "password": self.passwords[user]} if self.passwords else {}
        return {"server": self.url, "name": name, **login}


def _drain(log):
    with log:
        log.read()
