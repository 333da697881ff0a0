import pytest

from kiosk.engine.commands import Measure
from kiosk.engine.protocol import ProtocolError, read_command
from kiosk.engine.state.step_log import StoryPosition
from tests.rigs.visitor import Visitor

STORY = {
    "one.rea": """
        {define card bell trigger=scan begin}
          * [Listen] {play card=echo}
        {end card}
        {define card echo begin}Ding.{end card}
        # The Hall
        * [On]
        - [[ two.rea ]]
    """,
    "two.rea": "Outside.\n[#yard]\n* [Rest]\n[#later]\nThe end.",
}


def passed(visitor):
    step_log = visitor.reading.step_log
    return step_log.parts, [anchor.names[0] for anchor in step_log.anchors], step_log.cards


def test_what_each_command_passed_and_where_the_story_stands():
    visitor = Visitor(STORY)
    (hall,) = visitor.reading.step_log.anchors[0].names[:1]
    assert passed(visitor) == (["one.rea"], [hall], [])
    visitor.scan("x")
    assert visitor.reading.step_log.triggered == [("scan", "bell")]
    assert visitor.reading.position == StoryPosition("one.rea", hall, "bell")
    assert passed(visitor.choose("Listen")) == ([], [], ["echo"])
    assert passed(visitor.choose("On")) == (["two.rea"], ["yard"], [])
    assert visitor.reading.position == StoryPosition("two.rea", "yard", None)
    assert passed(visitor.undo()) == ([], [], [])


def test_a_measurement_can_be_replayed():
    assert read_command({"measure": {"tilt.x": 30}}) == Measure({"tilt.x": 30})
    for bad in ([1], {"tilt.x": "a"}, {"tilt.x": float("nan")}):
        with pytest.raises(ProtocolError):
            read_command({"measure": bad})
