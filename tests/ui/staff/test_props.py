from tests.rigs.devices.prop import Prop
from tests.rigs.nats import Server
from tests.rigs.screen.staff import StaffKiosk

STORY = """
{define card lamp name="The lamp", repeatable begin}The lamp is lit.{end card}
The hall.
* [Leave]
"""
HEALTH = "kiosk.ui.staff.health.overview:HealthPage"


def test_staff_bind_a_prop_and_see_how_the_server_is(tmp_path):
    (story := tmp_path / "mill.rea").write_text(STORY)
    with (
        Server(tmp_path / "server", secured=True) as server,
        Prop(server) as prop,
        StaffKiosk(
            tmp_path, story, page=HEALTH, begin=True, size=(480, 854), settings=server.toml()
        ) as kiosk,
    ):

        def work_until(text, *topics):
            """Nothing is kept for a kiosk that is not yet listening."""

            def is_shown(report):
                if any(text in (thing.get("text") or "") for thing in report["things"]):
                    return True
                for topic in topics:
                    prop.say(f"wayside/trigger/{topic}")
                return False

            kiosk.wait(is_shown, text)

        kiosk.see("Connected")
        kiosk.scroll_to(f"This is “hall”, on {server.url}.")
        kiosk.tap("Back")
        kiosk.tap("Bind")
        kiosk.tap("The lamp")
        kiosk.tap_at(*kiosk.scroll_to("Work a prop", tappable=True).point())
        work_until("Prop “switch”", "hall/switch")
        kiosk.tap("Bind")
        kiosk.see("Bind another")
        kiosk.leave()

        work_until("The lamp is lit.", "all/stray", "all/switch")
        kiosk.staff("kiosk.ui.staff.recent_inputs:RecentInputsPage")
        kiosk.scroll_to("stray")

        kiosk.leave()
        kiosk.staff(HEALTH)
        kiosk.see("Connected")
        first = kiosk.texts(kind="Row")[:3]
        server.kill()
        kiosk.see("This kiosk goes on alone.")
        assert kiosk.texts(kind="Row")[:3] == first, "no row moves from under a finger"
        assert server.passwords["hall"] not in kiosk.log
