"""The server as set-up leaves it: who gets in, and what each may change."""

import asyncio
import json
import os
from subprocess import CompletedProcess

import pytest
from nats.js.errors import BucketNotFoundError

from kiosk.fleet import names
from kiosk.fleet.connection import OUTAGE, Connection, UnreachableError
from kiosk.fleet.push.store import PushStore
from kiosk.fleet.setup import folder
from kiosk.site.settings.model import FleetSettings
from tests.rigs.devices.prop import Prop
from tests.rigs.devices.supervised import on_loop, until
from tests.rigs.fleet import fleet
from tests.rigs.nats import Server

PUSH_STATE, STORIES = f"KV_{names.PUSH_STATE.name}", f"OBJ_{names.STORIES}"
KEY, PIECE = f"$KV.{names.PUSH_STATE.name}.now", f"$O.{names.STORIES}.C.more"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), secured=True) as server:
        yield server


@on_loop
async def test_wrong_credentials_are_refused_in_plain_words(server):
    wrong = f"The server at {server.url} refused the user or the password."
    passwords = server.passwords
    for user, password, words in [
        (None, None, f"The server at {server.url} needs a user and a password."),
        ("kiosk-hall", "a-guess", wrong),
        ("staff", passwords["hall"], wrong),
        ("staff-shelf", passwords["hall"], wrong),
        ("staff-shelf", passwords["prop"], wrong),
        ("prop-shelf", passwords["prop"], wrong),
        ("prop", passwords["prop"], wrong),  # A prop may speak only MQTT.
    ]:
        login = {"user": user, "password": password}
        settings = FleetSettings(**server.settings().model_dump() | login)
        async with Connection(settings) as connection:
            with pytest.raises(UnreachableError) as caught:
                await connection.reach()
            assert (str(caught.value), connection.refused) == (words, True)
    for user, password in [(None, None), ("prop", "a-guess"), ("kiosk-hall", passwords["hall"])]:
        with Prop(server, user, password) as prop:
            assert prop.answer == "Not authorized"


async def write_by_every_route(client, streams, targets):
    await client.subscribe("_INBOX.x")
    targets = [f"{prefix}{each}" for each in targets for prefix in ("", f"{names.KIOSK_API}.")]
    for target in targets:
        await client.publish(target, b"forged")
    for api in ("$JS.API", names.KIOSK_API):
        for stream in (*streams, names.TOKENS.stream):
            for order in ("STREAM.PURGE", "STREAM.DELETE"):
                await client.publish(f"{api}.{order}.{stream}", reply="_INBOX.x")
            for target in (*targets, f"$JS.API.STREAM.PURGE.{streams[0]}"):
                relay = {"name": stream, "republish": {"src": ">", "dest": target}}
                delivery = {"stream_name": stream, "config": {"deliver_subject": target}}
                for order, body in {
                    "STREAM.MSG.DELETE": {"seq": 1},
                    "STREAM.CREATE": relay,
                    "STREAM.UPDATE": relay,
                    "CONSUMER.CREATE": delivery,
                }.items():
                    await client.publish(
                        f"{api}.{order}.{stream}", json.dumps(body).encode(), "_INBOX.x"
                    )
                for question in ("STREAM.MSG.GET", "DIRECT.GET"):
                    await client.publish(f"{api}.{question}.{stream}", b'{"seq": 1}', target)
    await client.flush()


@on_loop
async def test_a_kiosk_writes_only_its_own_status_and_counts(server):
    keys = {names.KIOSKS: "{}", names.JOURNALS: "{}.origin.day"}
    async with Connection(server.settings("yard")) as yard, Connection(server.settings()) as hall:
        await asyncio.gather(yard.reach(), hall.reach())
        await yard.secure_buckets()
        for bucket, key in keys.items():
            await (await yard.bucket(bucket)).put(key.format("yard"), b"the yard's")
            await (await hall.bucket(bucket)).put(key.format("hall"), b"the hall's")
            with pytest.raises(OUTAGE):
                await (await hall.bucket(bucket)).put(key.format("yard"), b"forged")
            own = f"{names.KIOSK_API}.{bucket.subject(key.format('hall'))}"
            with pytest.raises(OUTAGE):
                await hall.jetstream.publish(own, headers={"Nats-Rollup": "all"})
        targets = [bucket.subject(key.format("yard")) for bucket, key in keys.items()]
        await write_by_every_route(hall.client, [each.stream for each in keys], targets)
        for bucket, key in keys.items():
            entry = await (await hall.bucket(bucket)).get(key.format("yard"))
            assert (entry.value, entry.revision) == (b"the yard's", 1)


@on_loop
async def test_one_kiosk_is_revoked_or_added_and_the_rest_stay_connected(tmp_path, monkeypatch):
    def run(*arguments):
        return fleet(*arguments, "--folder", server.folder).stdout

    def systemctl(command, **_):
        assert command == ["systemctl", "try-reload-or-restart", folder.UNIT]
        server.reload()
        return CompletedProcess(command, 0)

    monkeypatch.setattr(folder, "ENABLED_UNITS", tmp_path)
    with Server(tmp_path / "server", secured=True) as server, Prop(server) as prop:
        assert "once the server has reloaded" in run("add", "yard")
        server.reload()
        (tmp_path / folder.UNIT).symlink_to(server.folder / folder.UNIT)
        monkeypatch.setattr(folder.subprocess, "run", systemctl)
        async with (
            Connection(server.settings()) as hall,
            Connection(server.settings("yard")) as yard,
        ):
            await asyncio.gather(hall.reach(), yard.reach())
            await (await yard.bucket(names.KIOSKS)).put("yard", b"last words")
            client, triggers = hall.client, await hall.client.subscribe(f"{names.TRIGGERS}.>")
            await client.flush()
            assert prop.follow("wayside/card/#")

            assert "yard is shut out" in run("revoke", "yard")
            await until(lambda: yard.refused)
            assert not (server.folder / "kiosks/yard.toml").exists()
            assert "reloaded" not in run("add", "yard", "shop")
            assert server.settings("yard").password != yard.settings.password
            async with Connection(server.settings("shop")) as shop:
                await shop.reach()
                await (await shop.bucket(names.KIOSKS)).put("shop", b"first words")

            kiosks = await hall.bucket(names.KIOSKS)
            assert (await kiosks.get("yard")).value == b"last words"
            assert await kiosks.put("hall", b"once") == (await kiosks.get("hall")).revision == 3
            for name in "lever", "door":
                prop.say(f"wayside/trigger/all/{name}")
                assert (await triggers.next_msg(5)).subject.endswith(name)
                await client.publish(f"wayside.card.hall.{name}")
                await client.flush()
                assert prop.next_heard().topic.endswith(name)
            assert hall.client is client


@on_loop
async def test_only_staff_can_change_what_kiosks_take(server, tmp_path):
    story = os.urandom(300_000)
    async with (
        PushStore(server.settings(user=names.STAFF)) as staff,
        PushStore(server.settings("other")) as other,
        Connection(server.settings()) as kiosk,
    ):
        await asyncio.gather(*(each.reach() for each in (staff, other, kiosk)))
        with pytest.raises(BucketNotFoundError):
            await other.bucket(names.PUSH_STATE)
        await (await staff.bucket(names.PUSH_STATE)).put("now", b"mill")
        await (await staff.files()).put("mill", story)

        async def held():
            found = [await staff.jetstream.stream_info(name) for name in (PUSH_STATE, STORIES)]
            return [(each.config, each.state) for each in found]

        before = await held()
        await kiosk.secure_buckets()
        await write_by_every_route(kiosk.client, (PUSH_STATE, STORIES), (KEY, PIECE))
        overheard = await kiosk.client.subscribe(f"{names.KIOSK_API}.*.*.{STORIES}")
        await kiosk.client.flush()
        with Prop(server) as prop:
            for subject in (KEY, f"$JS.API.STREAM.DELETE.{PUSH_STATE}"):
                prop.say(subject.replace(".", "/"), "")

        assert (await (await other.bucket(names.PUSH_STATE)).get("now")).value == b"mill"
        await other.download("mill", tmp_path / "mill")
        assert (tmp_path / "mill").read_bytes() == story
        assert await held() == before
        # No kiosk hears another's question, so none can answer in the server's place.
        assert overheard.pending_msgs == 0


@on_loop
async def test_a_prop_has_only_its_own_topics(server):
    async with Connection(server.settings()) as kiosk:
        await kiosk.reach()
        tokens = await kiosk.bucket(names.TOKENS)
        heard = await kiosk.client.subscribe("wayside.>")
        await kiosk.client.flush()
        with Prop(server) as prop, Prop(server) as lamp:
            others = "#", "wayside/#", "wayside/trigger/#", "$KV/#", "_INBOX/#"
            assert [topic for topic in others if lamp.follow(topic)] == []
            assert lamp.follow("wayside/card/#")
            for qos in (0, 1):
                prop.say("wayside/card/hall/forged", qos=qos, retain=True)
            prop.say(f"$KV/{names.TOKENS.name}/forged")
            prop.say("wayside/trigger/all/lever")
            assert (await heard.next_msg(20)).subject == "wayside.trigger.all.lever"
            assert (await tokens.status()).values == 0
            await kiosk.client.publish("wayside.card.hall.bell")
            await kiosk.client.flush()
            assert lamp.next_heard().topic == "wayside/card/hall/bell"
            assert prop.follow("wayside/card/#")
            await kiosk.client.publish("wayside.card.hall.lamp")
            await kiosk.client.flush()
            assert prop.next_heard().topic == "wayside/card/hall/lamp"
