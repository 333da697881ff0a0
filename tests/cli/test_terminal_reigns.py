from typer.testing import CliRunner

from kiosk.cli import app

STORY = """
{define meter bees name="Bees", high="swarm"}{define deck garden repeatable}
{define character keeper name="The Keeper"}
{define objective full name="Fill the hive" when story.meter.bees > 90}
{define card swarm name="Carried off" begin}Buzz.{end card}
{define card lawn deck=garden, speaker=keeper begin}
* [Mow] {set story.meter.bees = 49}
* [Grow] {set story.meter.bees = 120}
{end card}
{reign deck=garden, unit=summer}
"""


def test_a_person_sees_meters_previews_objectives_and_the_death(tmp_path):
    (tmp_path / "bees.rea").write_text(STORY)
    done = CliRunner().invoke(app, ["play", str(tmp_path / "bees.rea")], input="2\n")
    seen = " ".join(done.stdout.split())
    assert "○ Fill the hive █████░░░░░ Bees 50 1. Mow • Bees 2. Grow ● Bees" in seen
    assert "✓ Fill the hive Reign 1 ended in summer 1: Carried off (Bees too high)." in seen
    assert "The Keeper" in seen
