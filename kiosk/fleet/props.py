"""Links props, which speak MQTT: their messages are triggers, and they hear of woken cards."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import replace

from nats.aio.msg import Msg

from hardware.adapter import Link
from hardware.health import DeviceError, DeviceHungError
from kiosk.engine.state.step_log import StepEvent
from kiosk.fleet import names
from kiosk.fleet.connection import OUTAGE, Connection, stop_if_cancelled
from kiosk.health.status import SERVER
from kiosk.rea.input_kinds import PROP

FORMAT = 1
EVERY_KIOSK = "all"
LONGEST_PAYLOAD = 256
LATE_SECONDS = 3.0
PULSE_SECONDS = 0.5
MOST_WAITING = 256

_NOT_IN_A_TOPIC = re.compile(r"[^\w-]")


class Props:
    """A device to attach, whose health is the server's, and an observer of visits."""

    name = SERVER
    kinds = frozenset({PROP})

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._kiosk = connection.settings.name
        self._failed_in: asyncio.Task[object] | None = None
        self._heard_up_to = 0.0
        """All that the server sent before this moment has been dealt with."""
        self._sending: set[asyncio.Task[None]] = set()

    async def run(self, link: Link) -> None:
        connection, refused = self._connection, self._connection.refused
        # A retry waits here for the server, as the supervisor's back-off would outlast an outage.
        is_retry = self._failed_in is asyncio.current_task()
        while is_retry and not connection.is_up and connection.refused == refused:
            await asyncio.sleep(PULSE_SECONDS)
        try:
            await connection.reach()
            await self._serve(link)
        except OUTAGE:
            self._failed_in = asyncio.current_task()
            raise self._fault() from None

    def observe(self, event: StepEvent) -> None:
        """Tells props of each woken card and its kind of input, unless the server is away."""
        for kind, card in event.step_log.triggered:
            if len(self._sending) < MOST_WAITING:
                sending = asyncio.create_task(self._announce(card, kind))
                self._sending.add(sending)
                sending.add_done_callback(self._sending.discard)

    async def _announce(self, card: str, kind: str) -> None:
        subject = f"{names.CARDS}.{self._kiosk}.{_NOT_IN_A_TOPIC.sub('_', card)}"
        news = {"format": FORMAT, "kiosk": self._kiosk, "card": card, "by": kind}
        with suppress(*OUTAGE):
            await self._connection.client.publish(subject, json.dumps(news).encode())

    async def _serve(self, link: Link) -> None:
        """Publishes props' messages. These bear no time, so pings tell whether one is late."""
        client, clock = self._connection.client, link.bus.clock

        async def hear(message: Msg) -> None:
            if clock() - self._heard_up_to <= LATE_SECONDS:
                name = "/".join(message.subject.removeprefix(f"{names.TRIGGERS}.").split(".")[1:])
                payload = message.data[:LONGEST_PAYLOAD].decode(errors="replace").strip()
                link.bus.publish(replace(link.event(PROP, name), details={"payload": payload}))

        self._heard_up_to = clock()
        subjects = {f"{names.TRIGGERS}.{whom}.>" for whom in (EVERY_KIOSK, self._kiosk)}
        subscriptions = [
            await client.subscribe(subject, cb=hear, pending_msgs_limit=MOST_WAITING)
            for subject in subjects
        ]
        try:
            await client.flush()  # This ping overtakes the subscriptions, and the next cannot.
            stop_if_cancelled()
            while True:
                asked_at = clock()
                await client.flush()
                stop_if_cancelled()
                link.working()
                await asyncio.sleep(PULSE_SECONDS)
                self._heard_up_to = asked_at
        finally:
            for subscription in subscriptions:
                with suppress(*OUTAGE):
                    await subscription.unsubscribe()

    def _fault(self) -> DeviceError:
        trouble = self._connection.trouble or "The server has stopped answering."
        if self._connection.refused:
            return DeviceError(
                f"{trouble} For this kiosk's [fleet], run wayside fleet add on the server."
            )
        return DeviceHungError(f"{trouble} This kiosk goes on alone. Check the network.")
