import asyncio
from contextlib import aclosing

import pytest

from kiosk.fleet import connection as module
from kiosk.fleet import names
from kiosk.fleet.connection import Connection, UnreachableError
from tests.rigs.devices.supervised import on_loop, until
from tests.rigs.nats import Server


@on_loop
async def test_it_waits_for_a_server_and_watches_on_after_each_outage(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "PING_SECONDS", 0.1)
    server = Server(tmp_path)
    async with Connection(server.settings()) as connection:
        with pytest.raises(UnreachableError, match=f"{server.url} does not answer"):
            await connection.reach()

        async def put(value):
            await connection.up()
            await (await connection.bucket(names.KIOSKS)).put("hall", value)
            while await anext(changes) != ("hall", value):
                pass

        with server:
            async with aclosing(connection.watch(names.KIOSKS)) as changes:
                await put(b"first")
                for stop, start in ((server.kill, server.start), (server.freeze, server.thaw)):
                    stop()
                    await until(lambda: not connection.is_up)
                    with pytest.raises(UnreachableError):
                        await connection.bucket(names.KIOSKS)
                    start()
                    await put(start.__name__.encode())


@on_loop
async def test_it_comes_back_after_a_reset_in_the_middle_of_sending(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "PING_SECONDS", 0.1)
    with Server(tmp_path) as server:
        async with Connection(server.settings()) as connection:
            await connection.up()
            client = connection.client
            server.freeze()
            # A socket that is closed with something unread in it is reset.
            await client.publish("news", b"unread")
            await until(lambda: not client.pending_data_size)
            server.kill()
            while connection.is_up:
                await client.publish("news", b"unsent")
                await asyncio.sleep(0)
            server.start()
            await connection.up()
            assert connection.client is not client
