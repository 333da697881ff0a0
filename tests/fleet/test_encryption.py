"""What crosses the network, and which servers a kiosk will speak to."""

import asyncio
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from kiosk.fleet.connection import Connection, UnreachableError
from kiosk.fleet.setup.files import AUTHORITY, SERVER_KEY
from kiosk.fleet.setup.folder import set_up
from tests.rigs import tokens
from tests.rigs.devices.prop import Prop
from tests.rigs.devices.supervised import on_loop
from tests.rigs.fleet import Gallery
from tests.rigs.live_library import story
from tests.rigs.nats import HOST, Server


@contextmanager
def recording(port):
    """A relay to `port`. Gives its own port, and each direction of each connection through it."""
    streams = []

    def copy(source, target):
        streams.append(seen := bytearray())
        with suppress(OSError):
            while data := source.recv(65536):
                seen += data
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def relay(client, *_):
        with socket.create_connection((HOST, port)) as server:
            back = threading.Thread(target=copy, args=(server, client))
            back.start()
            copy(client, server)
            back.join()

    with socketserver.ThreadingTCPServer((HOST, 0), relay) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, args=[0.02]).start()
        try:
            yield listener.server_address[1], streams
        finally:
            listener.shutdown()


class Relayed:
    """A server as its clients see it through a relay."""

    def __init__(self, server, port):
        self._server, self._address = server, f"nats://{HOST}:{port}"

    def settings(self, name):
        return self._server.settings(name).model_copy(update={"server": self._address})

    def reroute(self, file):
        file.write_text(file.read_text().replace(self._server.url, self._address))


@pytest.mark.parametrize("secured", [True, False], ids=["as set up", "an open server, to compare"])
def test_a_capture_of_a_push_and_a_tokens_move_has_no_password_or_story(tmp_path, secured):
    async def move_a_token():
        async with tokens.Gallery(tmp_path / "booths", relayed) as booths:
            hall, attic = await booths.booth("hall"), await booths.booth("attic")
            await hall.show(tokens.ANN)
            await hall.step()
            await booths.has(1)
            assert (await attic.show(tokens.ANN), attic.page) == ("back", "yard")

    (tmp_path / "booths").mkdir()
    with Server(tmp_path / "server", secured) as server, recording(server.port) as (port, streams):
        relayed, gallery = Relayed(server, port), Gallery(tmp_path, server)
        if not secured:
            gallery.staff_file.write_text(server.toml())
        hall = gallery.kiosk("hall", story(tmp_path, 0))
        relayed.reroute(gallery.staff_file), relayed.reroute(hall.file)
        gallery.does("push", story(tmp_path, 1))
        assert hall.comes_on() == ["Mill 1"]
        asyncio.run(move_a_token())

    private = ["Mill 1", "wayside-tokens", '"packed"', "CONNECT {"]
    private += server.passwords.values() if secured else []
    seen = [text for text in private if any(text.encode() in each for each in streams)]
    assert (len(streams), seen) == (12, [] if secured else private)


@on_loop
async def test_nothing_is_sent_to_a_server_with_no_tls_or_with_anothers(tmp_path):
    ours = Server(tmp_path / "ours", secured=True).settings()
    with Server(tmp_path / "open") as plain, Server(tmp_path / "other", secured=True) as other:
        for server, change, words in [
            (plain, {}, "offers no encryption"),
            (plain, {"authority": None}, "offers no encryption"),
            (other, {}, "another fleet's certificate"),
            (other, {"authority": None}, "has its authority"),
        ]:
            with recording(server.port) as (port, streams):
                settings = ours.model_copy(update={"server": f"nats://{HOST}:{port}", **change})
                async with Connection(settings) as connection:
                    with pytest.raises(UnreachableError, match=words):
                        await connection.reach()
            captured = b"".join(streams)
            assert b"INFO {" in captured
            assert ours.password.get_secret_value().encode() not in captured


@pytest.mark.parametrize("seconds", [0, 200 * 365 * 86400], ids=["1970", "2169"])
def test_certificates_pass_strict_checks_whatever_the_clock_says(tmp_path, seconds):
    for host, check in ("gallery.local", "-verify_hostname"), ("192.0.2.7", "-verify_ip"):
        set_up(tmp_path, {}, address=host)
        command = ["openssl", "verify", "-x509_strict", "-purpose", "sslserver", check, host]
        command += ["-attime", str(seconds), "-CAfile", AUTHORITY, SERVER_KEY]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.stdout == f"{SERVER_KEY}: OK\n", done.stderr


def test_a_prop_needs_tls_until_staff_turn_it_off(tmp_path):
    with Server(tmp_path, secured=True) as server:
        with Prop(server) as prop:
            assert prop.answer == "Success"
        with socket.create_connection((HOST, server.mqtt_port)) as plain:
            plain.sendall(b"\x10\x0c\x00\x04MQTT\x04\x02\x00\x3c\x00\x00")
            with suppress(ConnectionResetError):
                assert not plain.recv(1).startswith(b"\x20")  # MQTT's answer to a connection.
        set_up(tmp_path, {"plain_mqtt": True})
        server.restart()
        with Prop(server, tls=False) as prop:
            assert prop.answer == "Success"
        with socket.create_connection((HOST, server.port)) as kiosk:
            assert b'"tls_required":true' in kiosk.recv(4096)
