import pytest

from tests.rigs.screen.window import Kiosk

COURT = """\
{define meter army name="Army", low="invaded", high="coup"}
{define meter gold name="Gold", low="invaded", high="coup"}
{define objective wall name="Build a wall" when story.wall}
{define character general name="The General"}
{define character fool name="The Fool"}
{define deck court}
{set story.wall = false}

{define card border deck="court", speaker="general" when story.reign.length = 0 begin}
  Riders on the border.
  * [Hide]
    {set story.meter.army = story.meter.army - 5}
  * [March]
    {set story.meter.gold = story.meter.gold - 40}
    The drums fade away.
{end card}
{define card wall deck="court", speaker="general" when story.reign.length = 1 begin}
  Shall we build?
  * [Build]
    {set story.wall = true}
  * [Wait]
{end card}
{define card feast deck="court", speaker="fool" when story.reign.length = 2 begin}
  What is for dinner?
  * [Fish]
  * [Fowl]
  * [Soup]
{end card}
{define card guard deck="court", speaker="general" when story.reign.length = 3 begin}
  More guards?
  * [Fewer]
  * [Many more]
    {set story.meter.army = 100}
{end card}
{define card joke speaker="fool", trigger=scan, match="^JOKE$", repeatable=true begin}
  Knock knock.
  * [Go away]
    He goes.
  * [Come in]
    He stays.
{end card}
{define card coup speaker="general", name="The Coup" begin}
  The crown suits me better.
  * [What]
  * [What]
{end card}
{define card invaded speaker="general" begin}
  It is over.
  * [What]
  * [What]
{end card}

The old king is dead.

{reign deck="court"}
You are forgotten.
"""


def dots(kiosk):
    """The size of each dot, by the name of the meter that it is over."""
    return {
        meter.spoken: dot.spoken
        for meter in kiosk.things(kind="Meter")
        for dot in kiosk.things(kind="Dot")
        if 0 <= dot.point()[0] - meter.box[0] <= meter.box[2]
    }


def leaning_to(kiosk):
    return kiosk.texts(within="AnswerBanner")


@pytest.fixture
def kiosk(tmp_path):
    (story := tmp_path / "court.rea").write_text(COURT)
    wiring = {"settings": "scanner = true\n[gpio]\nleft = 5\nright = 6"}
    wiring["environment"] = {"RIG_GPIO": str(tmp_path)}
    with Kiosk(tmp_path, story, size=(800, 480), **wiring) as kiosk:
        yield kiosk


def test_a_reign_by_finger_button_key_and_pin(kiosk):
    kiosk.see("The old king is dead.")
    kiosk.tap("Continue")
    kiosk.see("Build a wall")
    kiosk.tap("", kind="PushButton", within="FadeIn")
    card = kiosk.see(kind="SwipeCard")
    left, middle, short, far = (card.point(across) for across in (0.3, 0.5, 0.4, 0.9))
    assert "The General" in kiosk.texts(within="SwipeCard")
    assert kiosk.things(kind="Nudge")

    # A short drag shows the answer and its dots, and springs back.
    kiosk.press(*middle)
    kiosk.move(*short)
    assert (leaning_to(kiosk), dots(kiosk)) == (["Hide"], {"Army": "small"})
    kiosk.release(*short)
    assert (leaning_to(kiosk), dots(kiosk)) == ([], {})
    assert kiosk.things("Riders on the border.")

    # A card that wakes under a finger is not played by it.
    kiosk.press(*middle)
    kiosk.move(*far)
    assert (leaning_to(kiosk), dots(kiosk)) == (["March"], {"Gold": "large"})
    kiosk.type("JOKE")
    kiosk.see("Knock knock.")
    kiosk.release(*far)
    assert "The Fool" in kiosk.texts(within="SwipeCard")
    kiosk.drag(far, left)
    kiosk.see("He goes.")
    assert kiosk.things("Riders on the border.", within="SwipeStage")

    # The way into staff mode runs along the top, and leaves the card alone.
    kiosk.press(90, 90)
    kiosk.move(400, 90)
    assert leaning_to(kiosk) == []
    kiosk.release(400, 90)

    assert not kiosk.things(kind="Alarm")
    kiosk.drag(middle, far)
    kiosk.see("Shall we build?")
    assert kiosk.things("The drums fade away.")
    assert len(kiosk.things(kind="Alarm")) == 1
    assert [arrow.spoken for arrow in kiosk.things(kind="MoveArrow")] == ["down"]
    assert not kiosk.things(kind="Nudge")

    kiosk.tap("Wait")
    assert leaning_to(kiosk) == ["Wait"]
    kiosk.tap("Build")
    assert leaning_to(kiosk) == ["Build"]
    kiosk.tap("Build")
    kiosk.see("Build a wall", within="Notice")

    # Three choices have the ordinary page, under the meters.
    assert len(kiosk.things(kind="Meter")) == 2
    assert kiosk.things("The Fool")
    assert kiosk.things(kind="Portrait")
    assert not kiosk.things(kind="MoveArrow")
    kiosk.tap("Soup", kind="Option")

    kiosk.see("More guards?")
    kiosk.key("next", "next")
    assert (leaning_to(kiosk), dots(kiosk)) == (["Many more"], {"Army": "large"})
    kiosk.xdotool("key", "Left")
    kiosk.see("Fewer", within="AnswerBanner")
    kiosk.report("pin 6")
    kiosk.see("Many more", within="AnswerBanner")
    kiosk.report("pin 6")
    kiosk.see("THE LAST CARD")
    kiosk.key("left")
    kiosk.see("The Coup")
    assert not kiosk.things("You are forgotten.")
    kiosk.key("left", "right")
    kiosk.see("You are forgotten.")
