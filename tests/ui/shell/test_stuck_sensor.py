import signal

from kiosk.ui.base.stuck_sensor import StuckSensorFilter
from tests.rigs.screen.window import Kiosk

STORY = """\
{define card bell trigger=scan, match="^BELL$" begin}
  It rings.
{end card}
A hall.
* [Go on]
- A stair.
* [Go on]
- A roof.
* [Go on]
- The sky.
* [Stay]
"""


class StuckKiosk(Kiosk):
    launcher = ("-m", "tests.rigs.screen.stuck_sensor")


def test_a_thousand_events_a_second_stop_neither_taps_nor_the_idle_reset(tmp_path):
    (story := tmp_path / "story.rea").write_text(STORY)
    settings = "camera.enabled = false\nvisit.idle_after = 60"
    with StuckKiosk(tmp_path, story, size=(480, 320), settings=settings) as kiosk:

        def shown(text):
            return lambda report: any(text in thing["text"] for thing in report["things"])

        button = kiosk.see("Go on", tappable=True).point()
        kiosk.process.send_signal(signal.SIGUSR1)
        kiosk.wait(shown("That did nothing"), "the sensor to stick")
        for place in ("A stair.", "A roof.", "The sky."):
            kiosk.tap_at(*button)
            kiosk.wait(shown(place), place)
            # A page takes no tap in its first frames, and each report is a frame.
            for _ in range(5):
                report = kiosk.report()
        assert not shown("That did nothing")(report)

        kiosk.process.send_signal(signal.SIGUSR2)
        kiosk.wait(shown("A hall."), "the reset, after which a scan begins a visit")


def test_only_a_run_of_inputs_too_quick_for_a_person_is_chatter():
    def verdicts(moments):
        chatter = StuckSensorFilter(iter(moments).__next__)
        return [chatter.is_visitor() for _ in moments]

    assert all(verdicts([n / 4 for n in range(40)]))
    assert verdicts([n / 100 for n in range(12)] + [3]) == [True] * 9 + [False] * 3 + [True]
