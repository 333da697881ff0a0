"""A new kind of input takes a record, an adapter and an entry point, and no other code."""

from tests.rigs.screen.staff import StaffKiosk

RECORD = """
    InputKind(
        "knock", is_supplied=True, has_block=True, is_activation=True,
        prompt=(tr("Knock on the door"), tr("Type your knock")),
        touch=("keyboard", tr("Type a knock")),
        noun="rhythm", device="knock sensor", adapter="knock",
        binding=BindingWords("Knock a rhythm", "Knock for {card}.", "The rhythm"),
    ),
"""
ADAPTER = """
import asyncio
from hardware.options import DeviceOptions

class KnockAdapter:
    name, kinds, Options = "knock", frozenset({"knock"}), DeviceOptions

    def __init__(self, options):
        pass

    async def run(self, link):
        link.working()
        await asyncio.Event().wait()
"""
ENTRY_POINT = "[wayside.adapters]\nknock = knock:KnockAdapter\n"
LAUNCHER = """
import pathlib, runpy, sys
import kiosk.rea
sys.path.append({folder!r})
kiosk.rea.__path__.insert(0, {folder!r})
runpy.run_module("tests.rigs.screen.staff", run_name="__main__")
"""
STORY = """\
{define card owl name="The owl" begin}Who is there?{end card}
{knock target="ab" begin}
  The door is shut.
{end knock}
It opens.
* [Leave]
"""


def test_a_trial_kind_is_bound_awaited_prompted_for_and_typed(tmp_path, pytestconfig):
    (info := tmp_path / "added" / "knock-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: knock\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINT)
    (info.parent / "knock.py").write_text(ADAPTER)
    records = (pytestconfig.rootpath / "kiosk/rea/input_kinds.py").read_text()
    records = records.replace("_RECORDS = (", "_RECORDS = (" + RECORD)
    (info.parent / "input_kinds.py").write_text(records)
    (story := tmp_path / "door.rea").write_text(STORY)

    class TrialKiosk(StaffKiosk):
        launcher = ("-c", LAUNCHER.format(folder=str(info.parent)))

    with TrialKiosk(tmp_path, story, page=None, begin=True, settings="[knock]") as kiosk:
        kiosk.see("Knock on the door")
        kiosk.tap("Type a knock", within="PageLayout")
        for key in ("a", "b", "Done"):
            kiosk.tap(key, within="KeyboardSheet", kind="PushButton")
        kiosk.see("It opens.")

        kiosk.staff("kiosk.ui.staff.bindings.card:BindPage")
        kiosk.tap("The owl")
        kiosk.tap("Knock a rhythm")
        kiosk.see("Knock for “The owl”.")
        kiosk.publish("knock", "twice")
        kiosk.see("Rhythm “twice”")
        kiosk.tap("Bind")
        kiosk.see("Bind another")
        kiosk.leave()
        kiosk.publish("knock", "twice")
        kiosk.see("Who is there?")
