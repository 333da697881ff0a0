from kiosk.ui.worlds.board.hand_layout import Grid, HandOrder
from tests.rigs.worlds import CALM, IDLE, Table, card, does, hazard, push


def test_cards_keep_their_places_through_a_turn():
    def names():
        places.follow(table.view)
        held = {each.serial: each.name for each in table.view.hand}
        return [held.get(serial) for serial in places.serials]

    fetch = card("Fetch", does("Draw", player=1, world=1))
    table, places = Table(card("Shove", push(1)), hazard("Twig", 1), CALM, fetch), HandOrder()
    assert names() == ["Twig", "Calm", "Shove", "Fetch", None, None]
    table.play("Shove", on="Twig")
    assert names() == [None, "Calm", None, "Fetch", None, None]
    table.play("Fetch")
    assert names() == ["Calm", "Calm", None, None, None, "Idle"]
    table.end()
    assert names() == ["Calm"] * 3 + [IDLE["id"]] * 3


def test_any_number_of_places_have_one_shape_and_fit():
    grid = Grid((0, 0, 690, 830), 16, 130, 1.8)
    for count in range(1, grid.capacity() + 1):
        for left, bottom, width, height in grid.places(count):
            assert abs(height - 1.8 * width) < 1
            assert width >= 130
            assert 0 <= left <= 690 - width
            assert 0 <= bottom <= 830 - height
