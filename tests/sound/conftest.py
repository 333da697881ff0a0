import asyncio
import inspect
import sys

import pytest

from kiosk.sound import outputs
from tests.rigs.sound import Card


@pytest.fixture
def card(monkeypatch, tmp_path):
    """The system's default, and the only output."""
    monkeypatch.setattr(outputs, "ROOT", tmp_path)
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/socket")
    monkeypatch.setitem(sys.modules, "sounddevice", made := Card())
    yield made
    made.hung = False


def pytest_pyfunc_call(pyfuncitem):
    """The tests of this folder may be coroutines."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(
        test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters})
    )
    return True
