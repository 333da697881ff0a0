"""A whole visit with two keys, and the dark screen that they wake."""

from tests.rigs.screen.window import Kiosk

SMALL = (800, 480)


def test_two_keys_play_choices_hands_the_bag_and_sheets(tmp_path, story):
    wiring = {"settings": "[gpio]\nnext = 5", "environment": {"RIG_GPIO": str(tmp_path)}}
    with Kiosk(tmp_path, story, size=SMALL, **wiring) as kiosk:
        assert not kiosk.things(kind="Ring")
        # The button does nothing until its adapter has started.
        kiosk.wait(lambda _: kiosk.report("pin 5") and kiosk.things(kind="Ring"), "the ring")
        kiosk.tap("Open the case")
        kiosk.tap("Back")
        kiosk.see("Open the case")
        kiosk.key("select")
        visited = []
        for _ in range(5):
            visited.append(kiosk.ring())
            kiosk.key("next")
        assert visited == ["Open the case", "Scan", "Bag", "Menu", "Open the case"]

        kiosk.select("Menu")
        kiosk.select("Start over")
        assert kiosk.ring() == "Keep reading", "a double press erases nothing"
        kiosk.key("select")
        assert kiosk.ring() == "Menu", "the ring goes back to what opened the sheet"
        kiosk.select("Open the case")
        kiosk.select("lamp")
        assert kiosk.ring() == "Take"
        kiosk.key("select")
        kiosk.select("Bag")
        assert kiosk.ring() == "lamp"
        kiosk.key("select", "select")
        kiosk.see("The lamp burns.")
        assert kiosk.ring() == "Back to the story"
        kiosk.key("select")

        kiosk.tap("Go down")
        kiosk.see("The cellar is dark.")
        assert not kiosk.things(kind="Ring"), "a finger puts the ring away"
        kiosk.select("Go up")
        kiosk.select("jade")
        kiosk.select("Choose")
        kiosk.select("Play")
        kiosk.see("Green.")


def test_the_keys_reach_all_that_is_out_of_sight(tmp_path):
    cards = [f'{{define card c{n} deck="d" begin}}\n  Card {n}.\n{{end card}}' for n in range(7)]
    text = [f"Paragraph {n}." for n in range(14)] + ["A [word > ^Its note.] at the end."]
    choices = "\n".join(f"* [Door {n}]" for n in range(9))
    (story := tmp_path / "long.rea").write_text(
        "\n\n".join(
            ['{define deck d name="D"}', *cards, *text, choices, '- {play deck="d", deal=7}']
        )
    )
    with Kiosk(tmp_path, story, size=SMALL) as kiosk:
        assert len(kiosk.things("More", kind="PushButton")) == 1, "the choices follow the page"
        kiosk.key("next")
        while kiosk.ring() == "More":
            kiosk.key("select")
        height = kiosk.see("Door 8", kind="Option").box[3]
        kiosk.select("To the top")
        kiosk.see("Paragraph 0.")
        kiosk.key("next", "select")
        kiosk.see("Its note.")
        kiosk.select("Close")
        for door in range(9):
            kiosk.key("next")
            assert kiosk.see(f"Door {door}", kind="Ring").box[3] == height

        kiosk.select("Door 0")
        visited = set()
        for _ in range(7):
            visited.add(kiosk.ring())
            kiosk.key("next")
        assert visited == {f"c{n}" for n in range(7)}


def test_the_screen_sleeps_and_what_wakes_it_presses_nothing(tmp_path, story):
    with Kiosk(tmp_path, story, size=SMALL, settings="screen.sleep_after = 600") as kiosk:
        choice = kiosk.see("Open the case").point()
        kiosk.key("next")
        kiosk.skip(400)
        kiosk.key("presence")
        kiosk.skip(400)
        assert not kiosk.things(kind="Dark")

        for wake in (
            lambda: kiosk.key("select"),
            lambda: kiosk.key("presence"),
            lambda: kiosk.tap_at(*choice),
        ):
            kiosk.skip(600)
            kiosk.see(kind="Dark")
            assert kiosk.screenshot().getbbox() is None, "every pixel is black"
            wake()
            assert not kiosk.things(kind="Dark")
            kiosk.see("Open the case")

        kiosk.skip(600)
        kiosk.see(kind="Dark")
        kiosk.type("MOTH")
        kiosk.see("A moth spells")
        assert not kiosk.things(kind="Dark")
