from hardware.events import TriggerEvent
from kiosk.engine.bindings import Binding, Bindings
from kiosk.visit.start_triggers import begun_by

MILL, TIDE = object(), object()


def bound(*values, kind="nfc"):
    return Bindings(Binding(kind, value, "moth") for value in values)


def test_one_story_is_begun_by_any_code_or_tag_and_by_whatever_else_is_bound():
    shelf = {MILL: bound("red", kind="button")}
    for event in (("scan", "anything"), ("nfc", "anything"), ("button", "red")):
        assert begun_by(TriggerEvent(*event), shelf) is MILL
    assert "Nobody was reading" in begun_by(TriggerEvent("button", "blue"), shelf)


def test_on_a_shelf_only_what_is_bound_in_one_story_begins_it():
    shelf = {MILL: bound("wheel", "both"), TIDE: bound("04A1B2C3D4E580", "both")}
    assert begun_by(TriggerEvent("nfc", "wheel"), shelf) is MILL
    assert begun_by(TriggerEvent("nfc", "x", details={"uid": "04A1B2C3D4E580"}), shelf) is TIDE
    for value in ("both", "neither"):
        assert "shelf" in begun_by(TriggerEvent("nfc", value), shelf)
