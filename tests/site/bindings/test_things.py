"""The pictures of taught things, in the store, in backups and in the opening round."""

from dataclasses import replace

from hardware.events import Delivery, TriggerEvent
from kiosk.engine.bindings import Binding
from kiosk.package.story import load_story
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.things import read_views
from kiosk.site.label_check import LabelCheck
from tests.rigs.devices.vision import EXAMPLE
from tests.rigs.live_library import Unit
from tests.rigs.visitor import NOON

BASKET = Binding("vision", "Basket", "hamper")
VIEWS = [b"\xff\xd8 one", b"\xff\xd8 two"]


def test_a_things_pictures_survive_a_move_and_a_restore_and_go_with_its_binding(tmp_path):
    story, moved = load_story(EXAMPLE), replace(BASKET, card="ship")
    hall, spare = (Unit(tmp_path / name, EXAMPLE) for name in ("hall", "spare"))
    with hall.store() as store:
        BindingStore(store).replace(story, None, BASKET, VIEWS)
        BindingStore(store).replace(story, BASKET, moved)
    hall.does("backup", file := tmp_path / "hall.wayside")
    spare.does("restore", "--yes", file)
    with spare.store() as store:
        assert read_views(store, "Basket") == VIEWS
        BindingStore(store).remove(story, moved)
    with spare.store() as store:
        assert (read_views(store, "Basket"), store.trouble) == ([], None)


def test_the_opening_round_has_a_packages_things_and_those_that_were_taught(tmp_path):
    story = load_story(EXAMPLE)
    with Unit(tmp_path / "hall", EXAMPLE).store() as store:
        (bindings := BindingStore(store)).replace(story, None, BASKET, VIEWS)
        check = LabelCheck(store, story, bindings.of(story), NOON)
    for thing, card in ("ship", "The model ship"), ("Basket", "The hamper"):
        assert check.on_arrival(Delivery(TriggerEvent("vision", thing)), NOON).name == card
    assert [item.value for item in check.missing] == ["hamper", "helmet", "humbugs"]
