import tempfile

import pytest

from tests.soak import fuzz


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_damage_is_read_or_refused_in_one_line(target):
    counts, faults = fuzz.fuzz(target, range(6))
    assert (faults, counts.total()) == ([], 6)


def test_a_hang_is_a_fault_even_inside_a_parser_that_catches_everything(monkeypatch, tmp_path):
    def stubborn(*_):
        while True:
            try:
                sum(range(999))
            except Exception:
                continue

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(fuzz, "HANG_SECONDS", 0.01)
    monkeypatch.setitem(fuzz.TARGETS, stubborn, ValueError)
    _, (fault,) = fuzz.fuzz(stubborn, [0])
    assert "Still at work" in fault
