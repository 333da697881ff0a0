"""Binding by showing, on the real window, with real nfcpy and the camera's decoder."""

import ndef
from PIL import Image
from typer.testing import CliRunner

from kiosk.cli import app
from tests.rigs.devices.camera import qr
from tests.rigs.devices.nfc import Ntag, radio_field, text
from tests.rigs.screen.staff import StaffKiosk

STORY = """\
{define card bench name="The old bench" begin}You sit down.{end card}
{define card wheel name="The mill wheel" when story.wet begin}It turns.{end card}
{define card owl name="The owl", trigger=scan, match="^OWL" begin}Who?{end card}
You are in the yard.
* [Go home]
"""
STONES = "".join(f"{{define card stone_{each} begin}}A stone.{{end card}}\n" for each in range(4))
HEADINGS = "card;kind;value;note\n"


def test_staff_bind_test_move_and_import(tmp_path, monkeypatch):
    (story := tmp_path / "mill.rea").write_text(STORY + STONES)
    (stick := tmp_path / "sticks" / "one").mkdir(parents=True)
    (stick / "bad.csv").write_text(HEADINGS + "bench;code;4,5E+12\nbnch;code;x\nowl;code;y")
    (stick / "good.csv").write_text(HEADINGS + "pond;phrase;quack;not in this story")
    with (
        radio_field(monkeypatch) as field,
        StaffKiosk(
            tmp_path,
            story,
            page="kiosk.ui.staff.bindings.card:BindPage",
            size=(800, 480),
            settings=f'[camera]\n[nfc]\ndevice = "{field.device}"',
            environment={"RIG_NFC": "1", "WAYSIDE_STICKS": str(stick.parent)},
        ) as kiosk,
    ):
        kiosk.tap("Search")
        kiosk.answer("BENCH")
        kiosk.see("1 card with")
        kiosk.tap("The old bench")
        for steps in _tags, _code_and_place, _files:
            steps(kiosk, field)
        exported = (stick / "mill-bindings.csv").read_text()
        assert "bench,The old bench,tag,04:A1:B2:C3:D4:E5:80" in exported

        kiosk.leave()
        (tmp_path / "shell.csv").write_text(HEADINGS + "bench;code;from-a-shell")
        site = "--data", tmp_path / "data", "--settings", tmp_path / "settings.toml"
        command = map(str, ("bindings", "import", tmp_path / "shell.csv", *site))
        assert CliRunner().invoke(app, list(command)).stdout == "1 binding added.\n"
        kiosk.key("select")
        kiosk.see("You are in the yard.")
        kiosk.publish("scan", "from-a-shell")
        kiosk.see("You sit down.")
    assert "Traceback" not in kiosk.log


def _tags(kiosk, field):
    kiosk.tap("Tap a tag")
    field.tag = Ntag(uid="08112233")
    kiosk.see("That is a phone")
    field.tag = Ntag(b"")
    kiosk.see("Will wake")
    field.tag = None
    kiosk.tap("Bind")
    kiosk.see("04:A1:B2:C3:D4:E5:80 now wakes “The old bench”")

    kiosk.tap("Write a blank tag")
    field.tag = Ntag(b"", uid="04000000000001").lock()
    kiosk.see("This tag is locked")
    field.tag = used = Ntag(text("milk"), uid="04000000000002")
    kiosk.see("It says “milk”")
    assert used.records == [ndef.TextRecord("milk")]
    kiosk.tap("Overwrite")
    kiosk.see("The tag “bench” now wakes")
    assert used.records == [ndef.TextRecord("bench")]
    field.tag = None
    kiosk.tap("Back")


def _code_and_place(kiosk, _):
    kiosk.tap("Show all")
    kiosk.tap("The mill wheel")
    kiosk.tap("Show a code")
    kiosk.see(kind="CameraPicture")
    kiosk.show_camera(qr("OWL-1"))
    kiosk.see("In the story itself, the code “OWL-1” wakes “The owl”")
    kiosk.show_camera(Image.new("L", (64, 48), "grey"))
    kiosk.tap("Bind")
    kiosk.tap("Code “OWL-1”")
    kiosk.tap("Test")
    kiosk.type("OWL-1")
    kiosk.see("did not wake. This part of its condition")
    kiosk.tap("Back")
    kiosk.tap("Replace")
    kiosk.type("wheel-2")
    kiosk.see("“wheel-2”")
    kiosk.tap("Bind")
    kiosk.tap("Code “wheel-2”")
    kiosk.tap("Remove")
    kiosk.tap("Remove it")
    kiosk.see("What should wake it?")

    kiosk.tap("Say a phrase")
    kiosk.publish("listen", "turn round")
    kiosk.publish("listen", "what time is lunch")
    kiosk.see("Phrase “turn round”")
    kiosk.tap("Back")

    kiosk.tap("Stand at a place")
    for step in range(5):
        kiosk.measure("location", lat=48 + step / 1e5, lng=17, acc=8)
    kiosk.see("Accurate to about 8 m")
    kiosk.tap("50 m")
    kiosk.tap("Bind")
    kiosk.tap("Place “The mill wheel”")
    kiosk.see("Within 50 m of 48.00002, 17.0")
    kiosk.tap("Back")
    kiosk.tap("Back")


def _files(kiosk, _):
    kiosk.tap("CSV and URL")
    kiosk.tap("URL prefix")
    kiosk.answer("https://example.org/t/")
    kiosk.see("now counts as bench-1")
    for name, *words in ("bad", "Nothing was", "Row 2", "Row 3"), ("good", "1 binding added."):
        kiosk.tap("Import from")
        kiosk.tap(f"{name}.csv")
        for each in words:
            kiosk.see(each)
        kiosk.tap("Back")
    kiosk.tap("Export to")
    kiosk.tap("OK")
    kiosk.tap("Back")
    kiosk.tap("1 binding without a card")
    kiosk.tap("Phrase “quack”")
    kiosk.tap("Move")
    kiosk.tap("The owl")
    kiosk.see("Every binding has a card.")
