"""What `wayside check` says of a story, on its own or on one unit."""

from kiosk.package.story import Story
from kiosk.rea.records import Record
from kiosk.station import story_checks


def check_story(story: Story, supplied: frozenset[str] | None = None) -> list[Record]:
    """`supplied` has the kinds of input that a unit's devices give."""
    records = story_checks.check_story(story)
    if worlds := story.package.worlds:
        from kiosk.desk.world_checks import check_worlds

        records = list(dict.fromkeys(records + check_worlds(worlds)))
    if supplied is not None:
        records += _lacking(story, supplied)
    return story_checks.in_order(story, records)


def _lacking(story: Story, supplied: frozenset[str]) -> list[Record]:
    from kiosk.station.checkup import gaps

    records = []
    for gap in gaps(story, supplied):
        at = story.program.usage.sensors[gap.kind]
        message, _, hint = gap.advice.rpartition(". ")
        place = at.file.path, at.line, at.column
        records.append(
            Record("env/requirement-unsatisfiable", "error", *place, f"{message}.", hint)
            if gap.required
            else Record("env/sensor-unavailable", "degraded", *place, f"{message}.", hint)
        )
    return records
