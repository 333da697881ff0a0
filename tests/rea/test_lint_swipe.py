"""Each fault is found on the line marked `<`, and a story with no mark gives no record."""

import pytest

from tests.rea.test_lint import assert_marked, reviewed

COURT = (
    "{define meter gold low=ruin, high=ruin}{define card ruin begin}Ruin.{end card}"
    "{define character duke}{define objective rich when story.meter.gold > 70}"
    "{define deck court repeatable=true}{set story.war = true}{reign deck=court} / "
)


@pytest.mark.parametrize(
    ("head", "body", "fault"),
    [
        ("", "* [No] / * [Yes]", None),
        ("", "Words.", "has no choices"),
        ("", "* [Yes]", "has only one choice"),
        ("", "* [A] / * [B] / * [C] / * [D]", "has more than two choices"),
        ("", "* [No] / * [Yes] / * hidden [Bribe] / * ->", None),
        ("", "* [No] / * hidden [Bribe]", "has only one choice"),
        ("", "* [No] / * {story.war} [Yes]", "can have only one choice"),
        ("", "* [No] / * [Yes] / * {story.war} [Run]", "can have more than two choices"),
        ("when story.war and turns() > 1", "* [No] / * {story.war} [Yes]", None),
        ("", "* [No] / * {story.war} [Fight] / * {!story.war} [Feast]", None),
        ("", "{if story.war begin} / * [A] / * [B] / {else} / * [C] / * [D] / {end if}", None),
        ("", "{if story.war begin} / * [A] / * [B] / {end if}", "can have no choices"),
        ("", "* [No] / * [Yes] / ** [Now] / ** [Later]", None),
        ("", "* [No] / * [Yes] / ** [Now]", "can have only one choice"),
        ("", "{play ruin}", None),
    ],
)
def test_a_card_of_a_reign_needs_two_choices(head, body, fault):
    story = f"{COURT}{{define card plea deck=court {head} begin}} / {body} / {{end card}}"
    messages = [diagnostic.message for diagnostic in reviewed(story.replace(" / ", "\n"))]
    assert messages == ([f"The card `plea` comes up in a reign, and {fault}."] if fault else [])


@pytest.mark.parametrize(
    "story",
    [
        "{define meter army} <",
        "{define meter army low=ruin} <",
        "{define meter army low=ruin, high=ruin, start=100} <",
        "{define meter army low=ruin, high=ruin, min=60} <",
        "{define meter army low=ruin, high=end}{define card end begin} < / * [Oh] / {end card}",
        "{story.reign.length} {story.reign.count} {story.reign.cause} {story.stress.duke}",
        "{define card a deck=court, priority=2 begin} / * [A] / {triggers off} / * [B] / {end card}"
        "{define card b deck=court begin}{triggers on} / * [A] / * [B] / {end card}",
    ],
)
def test_meters_and_endings(story):
    assert_marked(
        COURT + story, "link/meter-no-ending", "link/meter-start", "link/reign-card-choices"
    )


def test_a_meter_outside_a_reign_needs_no_ending():
    assert reviewed("{define meter calm}{story.meter.calm}") == []


@pytest.mark.parametrize(
    ("mistake", "meant"),
    [
        ("{define card x speaker=dukke}", "duke"),
        ("{define meter army low=riun, high=ruin}", "ruin"),
        ("{set story.meter.glod = story.meter.glod + 5}", "gold"),
        ("{set story.meter.glod = 5}", "gold"),
        ("{story.stress.dukke}", "duke"),
        ('{achieved("rihc")}', "rich"),
        ("{story.reign.lenght}", "story.reign.length"),
        ("{reign deck=cuort}", "court"),
        ("{define objective won when story.wra}", "story.war"),
    ],
)
def test_a_misspelt_name_is_guessed(mistake, meant):
    [diagnostic] = reviewed(COURT.replace(" / ", "\n") + mistake)
    assert (diagnostic.line, diagnostic.hint) == (2, f"Did you mean `{meant}`?")
