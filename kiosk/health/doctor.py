"""Tries each device, and compares what the site has with what a story needs."""

import asyncio
from dataclasses import dataclass

from hardware.bus import Bus
from hardware.health import Health, State
from kiosk.package.story import Story
from kiosk.rea.input_kinds import PROP, input_kind
from kiosk.site.settings import Settings
from kiosk.visit.devices import ANY_PHRASE, Devices

PATIENCE_SECONDS = 90.0
"""A speech model loads slowly from an SD card."""
SETTLE_SECONDS = 1.0
"""Time for a device that has just answered to fail, or to add a note."""

_FROM_THE_SCREEN = frozenset({"text"})
_WITHOUT_AN_ANSWER = {
    State.IDLE: Health(State.FAILED, "Its table in the settings gives it nothing to do."),
    State.STARTING: Health(State.HUNG, "It has not answered. Check its cable and its power."),
}


@dataclass(frozen=True)
class MissingKind:
    """A kind of input that the story uses and no device supplies."""

    kind: str
    required: bool
    advice: str


async def try_devices(
    devices: Devices, story: Story | None, patience: float = PATIENCE_SECONDS
) -> dict[str, Health]:
    """Runs every device, wanted or not, until each has answered or failed."""
    answered = asyncio.Event()
    tried = [adapter.name for adapter in devices.adapters if adapter.kinds]

    def look() -> None:
        if not any(devices.health[name].state in _WITHOUT_AN_ANSWER for name in tried):
            answered.set()

    look()
    devices.supervisor.subscribe(look)
    devices.want_for_staff(devices.kinds, (story and story.program.phrases) or ANY_PHRASE)
    async with asyncio.TaskGroup() as group:
        running = group.create_task(devices.supervisor.run())
        waiting = group.create_task(answered.wait())
        await asyncio.wait([waiting], timeout=patience)
        if any(health.state is State.WORKING for health in devices.health.values()):
            await asyncio.sleep(SETTLE_SECONDS)
        found = devices.health
        waiting.cancel()
        running.cancel()
    return {name: _WITHOUT_AN_ANSWER.get(each.state, each) for name, each in sorted(found.items())}


def supplied_by(settings: Settings) -> frozenset[str]:
    """The kinds of input that the settings provide. It opens no device, so a kiosk may run."""
    return Devices(settings, Bus()).kinds | ({PROP} if settings.fleet.server else set())


def gaps(story: Story, supplied: frozenset[str]) -> list[MissingKind]:
    required = story.program.required
    lacking = (required | story.program.input_kinds) - supplied - _FROM_THE_SCREEN
    return [
        MissingKind(kind, kind in required, _advice(kind, kind in required))
        for kind in sorted(lacking)
    ]


def _advice(kind: str, required: bool) -> str:
    record, unknown = input_kind(kind), "a button of that kind under [gpio], or an adapter for it"
    table = record.settings or (f"[{record.adapter}]" if record.adapter else unknown)
    return (
        f"The story {'requires' if required else 'uses'} {kind}, and no device supplies it. "
        f"The settings need {table}."
    )
