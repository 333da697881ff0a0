"""Photographs the examples on the real window.

python -m tests.ui.screenshots           the pictures in docs/images
python -m tests.ui.screenshots FOLDER    every screen at every size, to look over
"""

import sys
import tempfile
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path

from PIL import Image

from kiosk.examples import examples
from tests.rigs.nats import Server
from tests.rigs.screen.staff import StaffKiosk
from tests.rigs.screen.window import ROOT, Kiosk
from tests.ui.test_group import VOYAGE, code_on, terminal

TALL, WIDE, LARGE = (720, 1280), (800, 480), (1920, 1080)
MILLIMETRES = {TALL: 87, WIDE: 154, LARGE: 476}
"""How wide the real panels are."""
STORY = next(path for path in examples() if path.name == "the-other-mitten")
GAME = next(path for path in examples() if path.name == "do-not-disturb-the-whale")
WORLDS = STORY.with_name("three-doors")
IDLE_SECONDS = 1000
NO_CAMERA = "scanner = true\ncamera.enabled = false"
TRAIL = """\
{timer duration=90 begin}
  {scan target="GATE" begin}
    The miller has seen you, and he is coming down the hill with his keys.

    There is a label on the garden gate. Find it before he does.
  {end scan}
{end timer}

The gate swings open, and you are away down the lane.
"""


def story_tour(kiosk):
    """Play the story, and name each screen that is worth a look."""

    def choose(text):
        kiosk.tap(text, kind="Option")

    def first_card():
        kiosk.tap_at(*kiosk.see(kind="Card", within="CardGrid").point())

    yield "attract"
    kiosk.tap("Access")
    yield "access"
    kiosk.tap("", spoken="Close")
    kiosk.tap("Touch to begin")
    kiosk.see("Ring the bell")
    yield "opening"
    choose("Ring the bell")
    kiosk.see(kind="CardGrid")
    yield "hand"
    kiosk.key("next", "next")
    yield "keys"
    first_card()
    kiosk.tap("Play")
    for text in ("Have you lost", "Who was it", "Leave it to me"):
        kiosk.see(text)
        yield "page"
        choose(text)
    kiosk.see("Look in a case")
    yield "gallery"
    with Image.open(STORY / "labels" / "tuba.png") as label:
        kiosk.show_camera(label)
    kiosk.see("Blow it")
    yield "found"
    choose("Blow it")
    kiosk.see("Back to the story")
    yield "found-ending"
    kiosk.tap("Back to the story")
    with kiosk.answered_with("That did nothing… yet"):
        kiosk.type("5012345678900")
    yield "returned"
    choose("Visit the tea trolley")
    first_card()
    kiosk.tap("Choose")
    yield "several"
    kiosk.tap("Take")
    kiosk.see("Look in a case")
    kiosk.tap("Bag")
    yield "bag"
    kiosk.tap("mitten", kind="Card")
    yield "card"
    kiosk.tap("Turn over")
    yield "detail"
    kiosk.tap("Play")
    kiosk.see("Back to the story")
    yield "from-bag"
    kiosk.tap("Back to the story")
    choose("Look in a case")
    kiosk.see(kind="CardGrid")
    yield "cases"
    first_card()
    kiosk.tap("Play")
    kiosk.see(kind="Option")
    yield "played"
    kiosk.menu("Collection")
    yield "collection"
    kiosk.xdotool("key", "Escape")
    kiosk.see(kind="Bar")
    kiosk.menu("Start over")
    yield "start-over"
    kiosk.tap("Keep reading")
    kiosk.skip(IDLE_SECONDS)
    yield "still-there"


def swipe_tour(kiosk):
    kiosk.tap("Take the job")
    yield "objectives"
    kiosk.tap("Begin")
    kiosk.key("right", "right")
    card = kiosk.see(kind="SwipeCard")
    kiosk.press(*card.point())
    kiosk.move(*card.point(0.68))
    yield "swipe"
    kiosk.release(*card.point(0.68))
    while cards := kiosk.things(kind="SwipeCard"):
        kiosk.drag(cards[0].point(0.3), cards[0].point(0.99))
    yield "death"
    kiosk.tap("Chronicle")
    yield "chronicle"


def world_tour(kiosk):
    kiosk.see(kind="Poster")
    yield "worlds"
    kiosk.tap("The Paper Zoo")
    kiosk.see("Begin")
    yield "world-opening"
    kiosk.tap("Begin")
    kiosk.see(kind="Board")
    yield "world-table"
    kiosk.menu("How to play")
    yield "world-help"
    kiosk.tap("", spoken="Close")
    kiosk.menu("Give up")
    yield "world-give-up"
    kiosk.tap("Keep playing")
    while kiosk.things(kind="Board"):
        kiosk.tap("End turn")
    if kiosk.things(within="LossWarning"):
        yield "world-warning"
        kiosk.tap("End turn")
    yield "world-lost"


def staff_tour(kiosk):
    def home():
        while not kiosk.things("Change the PIN"):
            kiosk.tap("Back")

    kiosk.gesture()
    for prompt in ("Choose a PIN", "Enter it again"):
        kiosk.see(prompt)
        kiosk.enter_pin("2580")
    kiosk.see("Bind a card")
    kiosk.leave()
    kiosk.publish("scan", "5012345678900")
    kiosk.see(kind="VisitScreen")
    kiosk.publish("scan", "5012345678900")
    kiosk.gesture()
    kiosk.see("Enter the PIN")
    yield "staff-pin"
    kiosk.enter_pin("2580")
    kiosk.see("Bind a card")
    yield "staff-home"
    kiosk.tap("Bind a card")
    kiosk.tap("", kind="Row")
    kiosk.tap("Show a code")
    kiosk.publish("scan", "CASE-14")
    kiosk.tap("Bind", kind="PushButton")
    kiosk.see("Bind another")
    yield "staff-bind"
    home()
    kiosk.tap("Why did nothing happen?")
    kiosk.tap("5012345678900")
    yield "staff-why"
    home()
    kiosk.tap("Opening round")
    kiosk.publish("scan", "CASE-14")
    yield "staff-round"
    for door, name in (("Health", "health"), ("Visits", "visits"), ("Update the", "update")):
        home()
        kiosk.tap(door)
        yield f"staff-{name}"


def group_screens(folder, size):
    (story := folder / "the-voyage.rea").write_text(VOYAGE)
    with (
        Server(folder / "server") as server,
        Kiosk(folder, story, size=size, settings=server.toml() + panel(size), begin=False) as kiosk,
    ):
        kiosk.key("select")
        yield "group-asking", kiosk
        kiosk.tap("Start a group")
        with terminal(story, server, code_on(kiosk)) as send:
            kiosk.see("Ada")
            yield "group-code", kiosk
            kiosk.tap("Begin")
            kiosk.tap("mate", kind="Card")
            kiosk.tap("Take")
            kiosk.tap("Go on deck")
            yield "group-waiting", kiosk
            send(pick=["cook"])
            send(choose="Go on deck")
            kiosk.see("Where to?")
            kiosk.wait(lambda _: send(choose="North")["result"] == "ok", "the vote to reach Ada")
            kiosk.see("1 of 2")
            yield "group-vote", kiosk


def panel(size):
    return f"\n[screen]\nwidth_mm = {MILLIMETRES[size]}"


def story_screens(folder, size):
    settings = f"visit.idle_after = {IDLE_SECONDS}{panel(size)}"
    with Kiosk(folder, STORY, "--seed", "1", size=size, settings=settings, begin=False) as kiosk:
        for name in story_tour(kiosk):
            yield name, kiosk


def trail_screens(folder, size):
    (trail := folder / "the-mill-trail.rea").write_text(TRAIL)
    with Kiosk(folder, STORY, trail, size=size, settings=NO_CAMERA + panel(size)) as kiosk:
        yield "shelf", kiosk
        kiosk.tap("The mill trail")
        kiosk.see(kind="VisitScreen")
        kiosk.skip(40)
        yield "waiting", kiosk
        kiosk.type("GATE")
        kiosk.tap("The End")
        yield "ending", kiosk


def game_screens(game, tour, folder, size):
    with Kiosk(folder, game, "--seed", "1", size=size, settings=NO_CAMERA + panel(size)) as kiosk:
        for name in tour(kiosk):
            yield name, kiosk


def staff_screens(folder, size):
    with StaffKiosk(folder, STORY, size=size, settings=NO_CAMERA + panel(size), page=None) as kiosk:
        for name in staff_tour(kiosk):
            yield name, kiosk


FOR_DOCS = {
    story_screens: {
        TALL: {"attract", "hand", "found", "access"},
        WIDE: {"card", "keys", "still-there"},
        LARGE: {"collection"},
    },
    trail_screens: {WIDE: {"waiting"}},
    partial(game_screens, GAME, swipe_tour): {TALL: {"swipe", "objectives", "death", "chronicle"}},
    partial(game_screens, WORLDS, world_tour): {
        TALL: {"worlds", "world-opening", "world-table"},
        WIDE: {"world-help", "world-lost"},
    },
    group_screens: {WIDE: {"group-code", "group-vote"}},
    staff_screens: {
        WIDE: {f"staff-{page}" for page in ("pin", "home", "bind", "why", "round", "health")}
    },
}
"""The pictures that the manual takes from each run of screens, at each size."""


def save_for_docs(screens, size, names):
    wanted = set(names)
    with tempfile.TemporaryDirectory() as scratch, closing(screens(Path(scratch), size)) as shown:
        while wanted:
            name, kiosk = next(shown)
            if name in wanted:
                wanted.remove(name)
                kiosk.screenshot().save(ROOT / "docs" / "images" / f"{name}.webp", quality=85)


def save_all(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for size, (run, screens) in product(MILLIMETRES, enumerate(FOR_DOCS)):
        with tempfile.TemporaryDirectory() as scratch:
            for number, (name, kiosk) in enumerate(screens(Path(scratch), size)):
                kiosk.screenshot().save(folder / f"{size[0]}-{run}-{number:02}-{name}.png")


def main(folder=None):
    if folder:
        save_all(Path(folder))
        return
    for screens, sizes in FOR_DOCS.items():
        for size, names in sizes.items():
            save_for_docs(screens, size, names)


if __name__ == "__main__":
    main(*sys.argv[1:])
