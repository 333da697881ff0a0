"""A real nats-server on loopback: plain, or with the settings that set-up writes."""

import json
import os
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack

import bcrypt

from kiosk.fleet import names
from kiosk.fleet.setup_files import Place, server_settings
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
        self.passwords = {}
        self._process = None
        folder.mkdir(parents=True, exist_ok=True)
        self._arguments = ["-js", "-a", HOST, "-p", str(self.port), "-sd", folder / "data"]
        if secured:
            self.passwords = {u: f"{u}-secret" for u in (names.KIOSK, names.PROP, names.STAFF)}
            hashes = {
                u: bcrypt.hashpw(p.encode(), bcrypt.gensalt(4)).decode()
                for u, p in self.passwords.items()
            }
            place = Place(HOST, self.port, self.mqtt_port, folder / "data")
            (folder / "server.conf").write_text(server_settings(place, hashes))
            self._arguments = ["-c", folder / "server.conf"]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def settings(self, name="hall", user=names.KIOSK):
        return FleetSettings(**self._table(name, user))

    def toml(self, name="hall", user=names.KIOSK):
        """The [fleet] table of a settings file."""
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in self._table(name, user).items())
        return "[fleet]\n" + "".join(lines)

    def start(self):
        """Also after `kill`, with the same ports and data."""
        program = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "These tests need nats-server: apt install nats-server"
        self._process = subprocess.Popen(
            [program, *self._arguments], stderr=subprocess.PIPE, text=True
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
