"""A sensor that reports without end, from a thread of its own as a device's library does.

Run as a module, it is the probe with a sensor that sticks when the process gets SIGUSR1.
After SIGUSR2 the clock skips a little at each event, since one long skip would be a pause in them.
"""

import signal
import threading
import time
from contextlib import ExitStack, contextmanager

from hardware.events import TriggerEvent


@contextmanager
def stuck_sensor(bus, rate):
    """`rate` scans a second that no card answers to. It catches up after a delay."""
    mended = threading.Event()

    def report():
        began, sent = time.monotonic(), 0
        while not mended.wait(0.001):
            while sent < (time.monotonic() - began) * rate:
                bus.publish_threadsafe(TriggerEvent("scan", "STUCK", "stuck", bus.clock()))
                sent += 1

    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield
    finally:
        mended.set()
        thread.join()


def main():
    from tests.rigs.screen import probe

    make_bus = probe.Probe.make_bus

    def make_bus_with_sensor(self):
        bus = make_bus(self)
        signal.signal(signal.SIGUSR1, lambda *_: sensors.enter_context(stuck_sensor(bus, 1000)))
        signal.signal(signal.SIGUSR2, lambda *_: hurry(self, bus))
        return bus

    def hurry(self, bus):
        def skip(_):
            self._skipped += 0.05

        bus.subscribe(skip)

    probe.Probe.make_bus = make_bus_with_sensor
    with ExitStack() as sensors:
        probe.main()


if __name__ == "__main__":
    main()
