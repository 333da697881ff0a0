"""A story's opening, played where nobody sees it."""

from datetime import datetime
from pathlib import Path

from kiosk.engine import Reading
from kiosk.package import PackageError
from kiosk.package.story import Story, load_story


def opening_of(story: Story) -> Reading:
    return Reading.start(story.program, seed=0, now=datetime.now().astimezone())


def start_story(path: Path) -> Story:
    """Loads a story and plays its opening. Raises `PackageError`, even for an engine fault."""
    try:
        story = load_story(path)
        opening_of(story)
    except PackageError:
        raise
    except Exception as error:
        cause = f"cannot be started ({error!r})"
        raise PackageError("pkg/loader-fetch-failed", str(path), cause) from error
    return story
