"""The server as set-up leaves it: who gets in, and that only staff change what is pushed."""

import asyncio
import json
import os
from contextlib import suppress

import pytest
from nats.js.api import ConsumerConfig, ExternalStream, RePublish, StreamSource
from nats.js.errors import BucketNotFoundError

from kiosk.fleet import names
from kiosk.fleet.connection import OUTAGE, Connection, UnreachableError
from kiosk.fleet.shelf import Shelf
from kiosk.station.settings import FleetSettings
from tests.rigs.devices import on_loop
from tests.rigs.nats import Server
from tests.rigs.prop import Prop

ROLLOUT, STORIES = f"KV_{names.ROLLOUT.name}", f"OBJ_{names.STORIES}"
KEY, PIECE = f"$KV.{names.ROLLOUT.name}.now", f"$O.{names.STORIES}.C.more"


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
        ("kiosk", "a-guess", wrong),
        ("staff", passwords["kiosk"], wrong),
        ("staff-shelf", passwords["kiosk"], wrong),
        ("staff-shelf", passwords["prop"], wrong),
        ("prop-shelf", passwords["prop"], wrong),
        ("prop", passwords["prop"], wrong),  # A prop may speak only MQTT.
    ]:
        settings = FleetSettings(server=server.url, user=user, password=password)
        async with Connection(settings) as connection:
            with pytest.raises(UnreachableError) as caught:
                await connection.reach()
            assert (str(caught.value), connection.refused) == (words, True)
    for user, password in [(None, None), ("prop", "a-guess"), ("kiosk", passwords["kiosk"])]:
        with Prop(server, user, password) as prop:
            assert prop.answer == "Not authorized"


async def write_by_every_route(client):
    await client.subscribe("_INBOX.x")
    for target in (KEY, PIECE):
        await client.publish(target, b"forged")
    for api in ("$JS.API", names.SHELF_API):
        for stream in (ROLLOUT, STORIES):
            for order in ("STREAM.PURGE", "STREAM.DELETE"):
                await client.publish(f"{api}.{order}.{stream}", reply="_INBOX.x")
            for order, body in {
                "STREAM.MSG.DELETE": {"seq": 1},
                "STREAM.UPDATE": {"name": stream, "subjects": ["open.>"]},
                "CONSUMER.CREATE": {"stream_name": stream, "config": {"deliver_subject": KEY}},
            }.items():
                await client.publish(
                    f"{api}.{order}.{stream}", json.dumps(body).encode(), "_INBOX.x"
                )
            for reply in (KEY, PIECE, f"$JS.API.STREAM.PURGE.{stream}"):
                for question in ("STREAM.MSG.GET", "DIRECT.GET"):
                    await client.publish(f"{api}.{question}.{stream}", b'{"seq": 1}', reply)
    await client.flush()


async def write_through_streams(kiosk):
    streams = kiosk.jetstream
    await streams.add_stream(name="RELAY", subjects=["relay"], republish=RePublish("relay", KEY))
    await streams.add_consumer("RELAY", ConsumerConfig(deliver_subject=KEY))
    await streams.add_consumer("RELAY", ConsumerConfig(deliver_subject=PIECE))
    source = StreamSource(ROLLOUT, external=ExternalStream(names.SHELF_API, "$KV"))
    with suppress(*OUTAGE):
        await streams.add_stream(name="COPY", sources=[source])
    await streams.publish("relay", b"forged")
    await (await kiosk.bucket(names.ROLLOUT)).put("now", b"forged")


@on_loop
async def test_only_staff_can_change_what_kiosks_take(server, tmp_path):
    story = os.urandom(300_000)
    async with (
        Shelf(server.settings(user=names.STAFF)) as staff,
        Shelf(server.settings()) as shelf,
        Shelf(server.settings("other")) as other,
        Connection(server.settings()) as kiosk,
    ):
        await asyncio.gather(*(each.reach() for each in (staff, shelf, other, kiosk)))
        with pytest.raises(BucketNotFoundError):
            await other.bucket(names.ROLLOUT)
        await (await staff.bucket(names.ROLLOUT)).put("now", b"mill")
        await (await staff.files()).put("mill", story)

        async def held():
            found = [await staff.jetstream.stream_info(name) for name in (ROLLOUT, STORIES)]
            return [(each.config, each.state) for each in found]

        before = await held()
        overheard = [await each.client.subscribe(f"{names.SHELF_API}.>") for each in (shelf, kiosk)]
        await write_by_every_route(kiosk.client)
        await write_by_every_route(shelf.client)
        await write_through_streams(kiosk)
        with Prop(server) as prop:
            for subject in (KEY, f"$JS.API.STREAM.DELETE.{ROLLOUT}"):
                prop.say(subject.replace(".", "/"), "")
        own = [each.pending_msgs for each in overheard]

        assert (await (await other.bucket(names.ROLLOUT)).get("now")).value == b"mill"
        await other.download("mill", tmp_path / "mill")
        assert (tmp_path / "mill").read_bytes() == story
        assert await held() == before
        # No kiosk hears another's question, so none can answer in the server's place.
        assert [each.pending_msgs for each in overheard] == own


@on_loop
async def test_a_prop_has_only_its_own_topics(server):
    async with Connection(server.settings()) as kiosk:
        await kiosk.reach()
        heard = await kiosk.client.subscribe("wayside.>")
        tokens = await kiosk.bucket(names.TOKENS)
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
