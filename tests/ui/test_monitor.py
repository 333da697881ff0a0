"""The display's real size."""

from types import SimpleNamespace

import pytest

from kiosk.ui import monitor


@pytest.mark.parametrize(
    ("pixels", "turned", "millimetres", "width"),
    [
        ((720, 1280), False, (87, 155), 87),
        ((720, 1280), True, (87, 155), 155),
        ((720, 1280), False, (155, 87), 87),
        ((800, 480), False, (154, 86), 151),
        ((1920, 1080), False, (0, 0), None),
        ((1920, 1080), False, (160, 90), None),
        ((1024, 600), False, (410, 310), None),
    ],
)
def test_a_size_is_taken_only_if_it_can_be_true(monkeypatch, pixels, turned, millimetres, width):
    monkeypatch.setattr(monitor, "reported_millimetres", lambda: [millimetres])
    window = SimpleNamespace(system_size=pixels, size=pixels[::-1] if turned else pixels)
    assert monitor.Monitor(window, is_filled=True).width_mm == pytest.approx(width, abs=0.5)
    assert monitor.Monitor(window, is_filled=False).width_mm is None
