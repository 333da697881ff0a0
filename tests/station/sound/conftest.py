import asyncio
import inspect
import sys

import pytest

from tests.rigs.sound import Card


@pytest.fixture
def card(monkeypatch):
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
