from tests.rigs.screen.staff import StaffKiosk

WHY = "kiosk.ui.staff.recent_inputs:RecentInputsPage"
STORY = """
{define card bench name="The Bench", trigger=scan, match="^bench-1$" begin}You sit.{end card}
{define card well name="The Well", trigger=scan, match=well when true and story.thirsty begin}
  You drink.
{end card}
The garden.
* [Sleep] {triggers off}
- Dreams.
* [Wake] {triggers on}
"""


def test_staff_see_why_each_input_did_nothing(tmp_path):
    (story := tmp_path / "garden.rea").write_text(STORY)
    with StaffKiosk(tmp_path, story, page=None, begin=True) as kiosk:
        for value in ("bench-10", "bench-10", "well"):
            kiosk.publish("scan", value)
        kiosk.staff(WHY)
        kiosk.see("story.thirsty")
        assert kiosk.texts(kind="Row") == ["Code “well”", "Code “bench-10”, 2 times"]
        kiosk.tap("bench-10", kind="Row")
        kiosk.see("does not fit its pattern: ^bench-1$")
        assert kiosk.texts(kind="Row") == ["The Bench", "The Well"]
        assert not kiosk.faults()
        kiosk.tap("Back")
        kiosk.tap("Clear")
        kiosk.see("Nothing has come in yet.")
        assert not kiosk.texts(kind="Row")
