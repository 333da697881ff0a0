"""What a museum's cards use: photographs, rooms, and questions with shuffled answers."""

from tests.rigs.visitor import Visitor

STORY = """
{define card lamp trigger=scan, match="lamp", image="lamp.jpg", alt="A lamp", credit=1890,
             room="Quarry" begin}
  {menu shuffle, counted begin}
    What did it *burn*, {story.name}?
    * [Oil] Yes.
    * [Gas] No.
    * [Peat] No.
    * [Wax] No.
  {end menu}
{end card}
{define card clogs image="clogs.jpg", room="Dairy", priority=5 begin}Clogs.{end card}
{define card fan room="Quarry " begin}A fan.{end card}
{define card key begin}A key.{end card}
[!A map < map.png, credit="© {1900 + 5}"]
"""


def test_a_card_with_alt_text_has_a_photograph_and_a_picture_has_its_credit():
    visitor = Visitor(STORY)
    assert visitor.page[0].media.credit == "© 1905"
    lamp, clogs = visitor.reading.card("lamp"), visitor.reading.card("clogs")
    assert (lamp.alt, lamp.credit) == ("A lamp", "1890")
    assert lamp.is_photograph
    assert not clogs.is_photograph


def test_the_collection_has_a_shelf_for_each_room_as_they_are_written():
    shelves = [(shelf.name, shelf.cards) for shelf in Visitor(STORY).reading.collection()]
    assert shelves == [("Quarry", ("lamp", "fan")), ("Dairy", ("clogs",)), ("", ("key",))]


def test_shuffled_answers_come_in_any_order_and_keep_their_branches():
    firsts = set()
    for seed in range(20):
        visitor = Visitor(STORY, seed)
        visitor.scan("lamp")
        firsts.add(visitor.choices[0])
        visitor.choose("Oil")
        assert visitor.text[-1] == "Yes."
    assert firsts == {"Oil", "Gas", "Peat", "Wax"}


def test_shuffled_answers_stay_in_place_after_an_interruption():
    menu = "".join(f"* [{letter}]\n" for letter in "abcdefg")
    visitor = Visitor(
        f"{{define card c trigger=scan begin}}Hi.{{end card}}\n{{menu shuffle begin}}\n{menu}"
        "{end menu}"
    )
    before = visitor.choices
    visitor.scan("x")
    assert visitor.choices == before != tuple("abcdefg")
