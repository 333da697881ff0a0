"""`wayside codes`: what to print on each label, for visitors who type instead of scanning."""

from kiosk.cli.loading import StoryPath, load_or_exit
from kiosk.cli.output import say


def codes(path: StoryPath) -> None:
    """List the short code of each label and tag."""
    from kiosk.rea.labels import survey

    found = survey(load_or_exit(path).program)
    for label in found.labels:
        say(f"{label.code:<6}  {label.kind:<4}  {label.value}  ({label.name})")
    for gap in found.gaps:
        say(str(gap), err=True)
