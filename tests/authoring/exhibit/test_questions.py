"""A question never keeps a visitor from the next object, and reads rightly in each language."""

from kiosk.engine.commands import Input, Locate
from kiosk.ui.story.page_state import PageState

QUESTION = "Wood?", "Alder\nOak"


def test_the_next_label_ends_a_question_and_no_other_code_does(curator):
    rows = [(code, f"Object {code}", *QUESTION) for code in "ABC"]
    curator.makes(curator.sheet(("Code", "Title", "Question", "Answers"), *rows))
    (visitor := curator.visit()).scan("A")
    assert "scan" in visitor.listening_for
    assert visitor.send(Input("scan", "stray")) == "no_match"
    assert (visitor.send(Input("scan", "A")), visitor.found_again) == ("no_match", "object_a")
    assert sorted(visitor.choices) == ["Alder", "Oak"]
    page = PageState.opening(visitor.reading.view)
    visitor.scan("B")
    page = page.after(visitor.reading.view, None)
    assert (page.card, page.arriving, visitor.text) == ("object_b", True, ["Wood?"])
    assert "You have found 2 of 3." in visitor.choose("Alder").text
    assert not visitor.interrupted


def test_the_next_stop_ends_a_question_once_its_own_is_left(curator):
    rows = [(name, north, 0, *QUESTION) for name, north in (("Mill", 50), ("Weir", 50.0003))]
    curator.makes(curator.sheet(("Title", "Latitude", "Longitude", "Question", "Answers"), *rows))
    visitor = curator.visit().stand_at(50, 0)
    visitor.send(Locate(50.00015, 0))
    assert (visitor.find.card, len(visitor.choices)) == ("mill", 2)
    visitor.send(Locate(50.0005, 0))
    assert (visitor.find.card, len(visitor.choices)) == ("weir", 2)


def test_an_answer_that_is_also_the_title_keeps_its_own_translation(curator):
    headings = "Code", "Title", "Question", "Answers", "Title (de)", "Question (de)", "Answers (de)"
    row = "A", "Bank", "Which?", "Bank\nMill", "Ufer", "Was?", "Am Ufer\nMühle"
    curator.makes(curator.sheet(headings, row))
    (visitor := curator.visit()).scan("A")
    assert sorted(visitor.choices) == ["Bank", "Mill"]
    assert visitor.program.questions[0].answers == ("Bank", "Mill")
    (visitor := curator.visit("de")).scan("A")
    assert sorted(visitor.choices) == ["Am Ufer", "Mühle"]
    assert "Am Ufer" in visitor.choose("Mühle").text


def test_the_right_answer_cannot_be_given_twice(curator):
    source = curator.sheet(("Title", "Question", "Answers"), ("Clogs", "?", "Old oak\nold  Oak"))
    assert "Two of the answers are the same" in curator.fails(source)[0]
