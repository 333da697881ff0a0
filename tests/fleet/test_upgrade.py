"""A server that Wayside 0.1 set up. `format-1` has its files, as that release wrote them."""

import asyncio
import json
import shutil
import tomllib
import zlib
from datetime import date
from pathlib import Path

import nats
import pytest

from kiosk.fleet import names
from kiosk.fleet.connection import Connection, UnreachableError
from kiosk.fleet.tokens import TokenExchange
from kiosk.site.journal import store as ledger
from kiosk.site.journal.origin import origin_for
from kiosk.site.journal.visit_counts import Outline, VisitCounts, day_of
from kiosk.site.settings import load_settings
from tests.rigs.fleet import Gallery, fleet
from tests.rigs.live_library import Unit, story
from tests.rigs.nats import Server

OLD = Path(__file__).with_name("format-1")
OLD_KIOSK = tomllib.loads((OLD / "kiosk.toml").read_text())["fleet"]


def old_server(folder):
    server = Server(folder, secured=True)
    shutil.rmtree(folder)
    folder.mkdir()
    for file in OLD.iterdir():
        text = file.read_text().replace(": 4222", f": {server.port}")
        text = text.replace(":4222", f":{server.port}").replace(": 1883", f": {server.mqtt_port}")
        (folder / file.name).write_text(text)
    return server


async def store_as_0_1_did(server, pages):
    client = await nats.connect(server.url, user="kiosk", password=OLD_KIOSK["password"])
    for bucket, values in {
        names.TOKENS: {"ticket": b"a reading"},
        names.KIOSKS: {"hall": b"{}", "yard": b"{}"},
        names.JOURNALS: pages,
    }.items():
        made = await client.jetstream().create_key_value(
            bucket=bucket.name, ttl=400 * names.DAY, max_bytes=bucket.max_bytes
        )
        for key, value in values.items():
            await made.put(key, value)
    await client.close()


def test_what_a_fleet_has_stored_survives_the_upgrade(tmp_path, monkeypatch):
    server, day = old_server(tmp_path / "server"), day_of(date.today())
    gallery, folder = Gallery(tmp_path, server), ("--folder", server.folder)
    with Unit(tmp_path / "hall").store() as store:
        ledger.write(store, [VisitCounts(Outline("mill", "Mill", {}, []), day, seconds=60)] * 3)
        origin, entries = origin_for(store, "hall").id, ledger.read(store).entries
    pages = {
        f"{key}.{day}": zlib.compress(json.dumps({"kiosk": kiosk, "entries": entries}).encode())
        for kiosk, key in (("hall", origin), ("yard", "0123456789ab"))
    }
    old_login = load_settings(server.folder / "kiosk.toml").fleet

    async def afterwards():
        async with Connection(server.settings()) as hall:
            await hall.reach()
            assert await TokenExchange(hall).read("ticket") == (b"a reading", 1)
            for bucket in names.SHARED_BUCKETS:
                about = await hall.jetstream.stream_info(bucket.stream)
                assert not about.config.allow_rollup_hdrs
                assert (about.config.max_age or None) == bucket.keep_for
            trusting = old_login.model_copy(update={"authority": hall.settings.authority})
        async with Connection(trusting) as shared:
            with pytest.raises(UnreachableError, match="refused the user"):
                await shared.reach()

    with server:
        asyncio.run(store_as_0_1_did(server, pages))
        assert "offers no encryption" in gallery.refuses("status")
        with monkeypatch.context() as patch:
            patch.setattr(Connection, "_tls", None)
            patch.setattr(Connection, "secure_buckets", lambda _: asyncio.sleep(0))
            gallery.does("push", story(tmp_path, 1))
        old_passwords = set(server.passwords.values())

        assert "First run: wayside fleet setup" in fleet("add", "hall", *folder).stderr
        assert "now uses TLS" in fleet("setup", *folder).stdout
        fleet("add", "hall", *folder)
        server.restart()

        assert not old_passwords & set(server.passwords.values())
        assert not (server.folder / "kiosk.toml").exists()
        assert list(gallery.status) == ["hall", "yard"]
        hall = gallery.kiosk("hall", story(tmp_path, 0))
        assert load_settings(hall.file).fleet.secret == OLD_KIOSK["secret"]
        assert hall.comes_on() == ["Mill 1"]
        assert "6 visits" in gallery.does("report", "-o", tmp_path / "all.csv")
        asyncio.run(afterwards())


@pytest.mark.parametrize(("more", "port"), [((), 8883), (("--plain-mqtt",), 1883)])
def test_only_props_that_stay_plain_keep_their_port_and_password(tmp_path, more, port):
    shutil.copytree(OLD, tmp_path, dirs_exist_ok=True)
    password = json.loads((OLD / "setup.json").read_text())["logins"]["prop"]["password"]
    assert f"{port} for props" in fleet("setup", "--folder", tmp_path, *more).stdout
    assert (password in (tmp_path / "props.txt").read_text()) == bool(more)
