"""After a kill, the visitor is back on the very page that they were reading."""

import json
import sqlite3
from contextlib import closing

from tests.rigs.screen.window import PATIENCE, Kiosk
from tests.ui.swipe.test_swipe import COURT
from tests.ui.worlds.test_board import write_world

SMALL = (800, 480)


def restart(kiosk, folder, saved):
    """Kills it once `saved` holds for the visit on disk, as a page is shown before it is saved."""

    def is_saved(_):
        with closing(sqlite3.connect(folder / "data" / "wayside.db")) as database:
            saves = [json.loads(save) for (save,) in database.execute("SELECT save FROM visits")]
        return any(saved(save["scene"]) for save in saves if save.get("scene"))

    kiosk.wait(is_saved, "the page to be saved")
    before = kiosk.texts()
    kiosk.process.kill()
    kiosk.process.wait(PATIENCE)
    kiosk.start()
    assert set(before) <= set(kiosk.texts())


def test_a_card_is_still_up_until_the_visitor_has_left_it(tmp_path, story):
    with Kiosk(tmp_path, story, size=SMALL) as kiosk:
        kiosk.type("OWL")
        kiosk.tap("Me")
        kiosk.see("The owl nods.")
        restart(kiosk, tmp_path, lambda scene: scene["card"] == "owl")
        kiosk.see("owl", kind="Card")

        kiosk.tap("Back to the story")
        kiosk.see("You are in the hall.")
        restart(kiosk, tmp_path, lambda scene: not scene["in_aside"])

        kiosk.tap("Open the case")
        kiosk.tap("key", kind="Card")
        kiosk.tap("Take")
        kiosk.tap("Bag")
        kiosk.tap("key", kind="Card")
        kiosk.tap("Play")
        kiosk.see("FROM YOUR BAG")
        restart(kiosk, tmp_path, lambda scene: scene["from_bag"])
        kiosk.tap("Back to the story")
        kiosk.see("The case is shut.")


def test_the_page_of_a_death_is_still_up(tmp_path):
    (story := tmp_path / "court.rea").write_text(COURT.replace("gold - 40", "gold - 100"))
    with Kiosk(tmp_path, story, size=SMALL) as kiosk:
        kiosk.tap("Continue")
        kiosk.tap("", kind="PushButton", within="FadeIn")
        for words in "Riders on the border.", "It is over.":
            kiosk.see(words)
            card = kiosk.see(kind="SwipeCard")
            kiosk.drag(card.point(0.5), card.point(0.9))
        kiosk.see("Gold: too low")
        restart(kiosk, tmp_path, lambda scene: scene.get("reign_interludes"))
        kiosk.tap("Continue")
        kiosk.see("You are forgotten.")


def test_a_game_that_has_been_begun_does_not_open_again(tmp_path):
    write_world(tmp_path / "tale" / "worlds")
    (tmp_path / "tale" / "story").mkdir()
    (tmp_path / "tale" / "story" / "main.rea").write_text('* [Go out]\n- A gale.\n{world "yard"}')
    with Kiosk(tmp_path, tmp_path / "tale", size=SMALL) as kiosk:
        kiosk.tap("Go out")
        kiosk.tap("Continue")
        kiosk.see("Begin", kind="PushButton")
        restart(kiosk, tmp_path, lambda scene: scene.get("world_interludes") == [{}])
        assert not kiosk.things("A gale.")
