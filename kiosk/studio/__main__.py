"""The Studio's process on a kiosk. `kiosk.site.studio_process` starts it, and hears from it."""

import asyncio
import os
import socket
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import ifaddr
import uvicorn

from kiosk.site.installs import DefaultStories, Installs
from kiosk.site.studio_process import PAIRING_MINUTES, StudioOrder, StudioStatus
from kiosk.storage.files import AlreadyRunningError, in_words
from kiosk.storage.store import DATABASE, Store
from kiosk.studio.certificate import certificate_for, fingerprint_of
from kiosk.studio.pairing import Pairing
from kiosk.studio.session import StudioSession
from kiosk.studio.trials import ScreenTrial
from kiosk.studio.workspace import Workspace


class KioskStudio:
    """The Studio on a kiosk. It listens until its standard input closes, or it is left idle."""

    def __init__(self, order: StudioOrder) -> None:
        self._order, self._status = order, StudioStatus()
        self._pairing = Pairing(self._on_code_spent)

    def run(self) -> None:
        try:
            self._serve()
        except AlreadyRunningError:
            self._tell(ended="Another Studio is running on this kiosk.")
        except OSError as error:
            self._tell(ended=f"The Studio cannot start: {in_words(error)}.")

    def _serve(self) -> None:
        # Importing the web library is most of the start, so it comes after `_lower_priority`.
        from kiosk.studio.server import serve

        order = self._order
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store(order.data / DATABASE)))
            own = DefaultStories(order.own, order.data)
            workspace = Workspace(Installs(store, order.data, own, order.named))
            stack.enter_context(workspace.opened())
            hosts = [order.settings.address] if order.settings.address else _own_addresses()
            certificate = certificate_for(hosts[0], workspace.home)
            sockets = [socket.create_server((host, order.settings.port)) for host in hosts]
            origins = ["https://{}:{}".format(*each.getsockname()) for each in sockets]
            trial = ScreenTrial(workspace, lambda path: self._tell(trial=path))
            session = StudioSession(workspace, trial, is_at_desk=False)

            async def announce_and_wait(server: uvicorn.Server) -> None:
                code, fingerprint = self._pairing.code, fingerprint_of(certificate)
                self._tell(addresses=origins, code=code, fingerprint=fingerprint)
                await self._wait_for_end(session)
                server.should_exit = True

            serve(
                session,
                sockets,
                origins,
                announce_and_wait,
                pairing=self._pairing,
                certificate=certificate,
            )

    async def _wait_for_end(self, session: StudioSession) -> None:
        closed, minutes = asyncio.Event(), self._order.settings.idle_minutes
        asyncio.get_running_loop().add_reader(sys.stdin, closed.set)
        while not (closed.is_set() or self._status.ended):
            limit = minutes if self._pairing.is_paired else min(minutes, PAIRING_MINUTES)
            if session.idle_seconds > 60 * limit:
                self._tell(ended="The Studio ended because nobody was using it.")
            await asyncio.sleep(0.25)
        asyncio.get_running_loop().remove_reader(sys.stdin)

    def _on_code_spent(self, is_paired: bool) -> None:
        ended = "" if is_paired else "The Studio ended because of too many wrong codes."
        self._tell(code="", is_paired=is_paired, ended=ended)

    def _tell(self, **changes: object) -> None:
        self._status = self._status.model_copy(update=changes)
        with suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), f"{self._status.model_dump_json()}\n".encode())


def _own_addresses() -> list[str]:
    """The kiosk's IPv4 addresses, or the loopback one if it is on no network."""
    found = [str(ip.ip) for each in ifaddr.get_adapters() for ip in each.ips if ip.is_IPv4]
    return [each for each in found if not each.startswith("127.")] or ["127.0.0.1"]


def _lower_priority() -> None:
    """Puts a visit first, for the processor and for memory."""
    os.nice(5)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


if __name__ == "__main__":
    os.umask(0o077)
    _lower_priority()
    KioskStudio(StudioOrder.model_validate_json(sys.stdin.readline())).run()
