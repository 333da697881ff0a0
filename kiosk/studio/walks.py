"""A walk's line on the map, and its hit rates against a draft. Every call blocks."""

import json
import subprocess
from dataclasses import fields
from pathlib import Path

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.field.recording.file import is_recording, read_recording
from kiosk.field.replay.hit_rates import PlaceRate
from kiosk.field.tracks import read_track
from kiosk.studio.draft import StoryDraft
from kiosk.studio.trials import WAYSIDE

RUNS = 50
_MOST_POINTS = 2000


def line_of(walk: Path) -> list[tuple[float, float]]:
    """The points to draw. Raises `TrackError`."""
    fixes = (read_recording(walk).track if is_recording(walk) else read_track(walk)).fixes
    return [(fix.lat, fix.lng) for fix in fixes[:: len(fixes) // _MOST_POINTS + 1]]


def rates_of(draft: StoryDraft, walk: Path) -> dict[str, PlaceRate]:
    """Each stop's hit rate. `wayside walk` finds them, as it forks and a server must not."""
    draft.build()
    options = "--noise", "--runs", str(RUNS), "--json"
    done = subprocess.run([*WAYSIDE, "walk", draft.folder, walk, *options], capture_output=True)
    if done.returncode:
        raise ExhibitError(*done.stderr.decode(errors="replace").splitlines()[-3:])
    return {
        place["name"]: PlaceRate(*(place[each.name] for each in fields(PlaceRate)))
        for place in json.loads(done.stdout)["places"]
    }
