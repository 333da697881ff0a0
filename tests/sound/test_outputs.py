import pytest

from kiosk.health.status import sound_status
from kiosk.sound import Loudspeaker, outputs
from kiosk.sound.outputs import find_outputs
from tests.rigs.devices.sound_cards import HDMI_1, HDMI_2, JACK, USB, CardLists, Model, usb


@pytest.fixture
def lists(tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "ROOT", tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.delenv("PULSE_SERVER", raising=False)
    return CardLists(tmp_path)


def names():
    return [output.name for output in find_outputs()]


def test_what_somebody_took_the_trouble_to_plug_in_comes_first(lists):
    assert names() == []
    lists.list(JACK, HDMI_1, HDMI_2)
    assert names() == ["Headphone socket"]
    lists.screen(1, speakers=False)
    lists.screen(2)
    yeti = usb("Microphone", "Yeti Stereo Microphone", 1, "playback 1 : capture 1")
    lists.list(JACK, HDMI_1, HDMI_2, yeti, usb("C270", "Webcam", 2, "capture 1"), USB)
    assert [(output.name, output.pcm) for output in find_outputs()] == [
        ("USB: Pebble V3", "plughw:CARD=Pebble,DEV=0"),
        ("HDMI 2", "sysdefault:CARD=vc4hdmi1"),
        ("Headphone socket", "plughw:CARD=Headphones,DEV=0"),
        ("HDMI 1", "sysdefault:CARD=vc4hdmi0"),
        ("USB: Yeti Stereo Microphone", "plughw:CARD=Microphone,DEV=0"),
    ]


def test_two_of_a_kind_keep_their_names_whichever_is_found_first(lists):
    for first, second in ((1, 2), (2, 1)):
        lists.list(usb("Device", "Speaker", first), usb("Device_1", "Speaker", second))
        assert names() == ["USB: Speaker", "USB: Speaker (2)"]
        assert ("Device_1" in find_outputs()[0].pcm) == (second == 1)


def test_a_card_is_not_offered_until_it_may_be_used(lists):
    lists.list(USB)
    (lists.root / "dev/snd/pcmC0D0p").unlink()
    assert names() == []


@pytest.mark.parametrize("sign", ["pulse/native", "pipewire-0", ".asoundrc", "etc/asound.conf"])
def test_a_default_that_a_desk_has_set_comes_before_its_cards(lists, sign):
    devices = "ALC892 Analog", "ALC892 Digital", "HDMI 0", "HDMI 1"
    lists.list(Model("PCH", "HDA-Intel", "HDA Intel PCH", "HDA Intel PCH at 0xf7", devices))
    assert names() == ["Headphone socket", "Digital socket", "HDMI", "HDMI (2)"]
    (lists.root / sign).parent.mkdir(exist_ok=True)
    (lists.root / sign).touch()
    assert names()[0] == "System default"


def test_health_follows_the_chosen_one(lists):
    loudspeaker = Loudspeaker(lambda: " headphone Socket")
    assert sound_status(loudspeaker).state == "Not found"
    lists.list(USB)
    assert sound_status(loudspeaker).state == "Missing"
    assert "plays through “USB: Pebble V3”" in sound_status(loudspeaker).advice
    lists.list(USB, JACK)
    assert sound_status(loudspeaker).advice == "It plays through “Headphone socket”."
