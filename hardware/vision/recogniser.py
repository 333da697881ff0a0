"""Names the thing in a picture. The model picks the likeliest few, and their detail confirms one.

A wrong name is worse than none, so the winner must be well ahead of the runner-up.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from hardware.vision.features import (
    Array,
    FeatureExtractor,
    Keypoints,
    TaughtView,
    detail_of,
    prepared,
)
from hardware.vision.matching import matched_points
from hardware.vision.process import Assessment, LookResult

SHORTLIST, VIEWS_TRIED = 3, 4
LEAST_LIKENESS = 0.5
LEAST_POINTS = 25
POINTS_LEAD = 1.5
"""Times the runner-up's points."""
PLAIN_LIKENESS, PLAIN_LEAD = 0.66, 0.18
"""What a thing with no pattern needs, since nothing can confirm it."""
ONE_VIEW_DISCOUNT = 0.06
"""A stranger resembles one view by chance more easily than it does their mean."""
PATTERN_POINTS = 2 * LEAST_POINTS
"""With only one view, so many points are taken for a pattern."""


class TaughtThing:
    def __init__(self, views: Sequence[TaughtView]) -> None:
        self.views = views
        self._embeddings = np.stack([view.embeddings for view in views])
        mean = self._embeddings.mean(axis=(0, 1))
        self._mean = mean / np.linalg.norm(mean)

    def likeness(self, embedding: Array) -> float:
        best = (self._embeddings @ embedding).max()
        return float(max(self._mean @ embedding, best - ONE_VIEW_DISCOUNT))

    def points_in(self, seen: Keypoints, embedding: Array) -> int:
        likest = np.argsort(-(self._embeddings @ embedding).max(axis=1))[:VIEWS_TRIED]
        return max(matched_points(self.views[number].detail, seen) for number in likest)

    @cached_property
    def has_pattern(self) -> bool:
        """Whether its own views match by detail. If so, anything else that is named it must."""
        details = [view.detail for view in self.views[: 2 * VIEWS_TRIED]]
        if len(details) == 1:
            return len(details[0].points) >= PATTERN_POINTS
        pairs = ((one, other) for n, one in enumerate(details) for other in details[:n])
        return any(matched_points(*pair) >= LEAST_POINTS for pair in pairs)


class ThingRecogniser:
    """Pictures are the bytes of image files. One that cannot be read raises `ImageError`."""

    def __init__(self, extractor: FeatureExtractor) -> None:
        self._extractor = extractor
        self._things: dict[str, TaughtThing] = {}

    def forget(self) -> None:
        self._things.clear()

    def learn(self, name: str, picture: bytes) -> None:
        before = self._things[name].views if name in self._things else ()
        self._things[name] = TaughtThing([*before, self._extractor.cached_view(picture)])

    def look(self, picture: bytes) -> LookResult:
        return _decide(self._things, *self._features(picture))

    def assess(self, name: str, views: Sequence[bytes], background: bytes) -> Assessment:
        thing = TaughtThing([self._extractor.view(view) for view in views])
        others = {each: self._things[each] for each in self._things if each != name}
        too_like = set()
        for embedding, detail in map(self._features, views):
            too_like.add(_decide(others, embedding, detail).thing)
            if not thing.has_pattern:
                # Later views will be less like it than these are, and must still have their lead.
                near = PLAIN_LIKENESS - PLAIN_LEAD / 2
                too_like |= {each for each in others if others[each].likeness(embedding) > near}
        unshown = _decide({name: thing}, *self._features(background))
        return Assessment(
            sorted(filter(None, too_like)), not thing.has_pattern, bool(unshown.thing)
        )

    def _features(self, content: bytes) -> tuple[Array, Callable[[], Keypoints]]:
        """The detail is found only if it is asked for, as it seldom is of an empty room."""
        picture = prepared(content)
        return self._extractor.embedding(picture), cache(lambda: detail_of(picture))


def _decide(
    things: Mapping[str, TaughtThing], embedding: Array, detail: Callable[[], Keypoints]
) -> LookResult:
    ranked = sorted(((t.likeness(embedding), name) for name, t in things.items()), reverse=True)
    shortlist = [name for likeness, name in ranked[:SHORTLIST] if likeness >= LEAST_LIKENESS]
    if not shortlist:
        return LookResult(None, None)
    patterned = (name for name in shortlist if things[name].has_pattern)
    counts = [(things[name].points_in(detail(), embedding), name) for name in patterned]
    (most, name), (next_most, _), *_ = sorted([*counts, (0, ""), (0, "")], reverse=True)
    if most >= LEAST_POINTS:
        return LookResult(name if most >= POINTS_LEAD * next_most else None, name)
    (likeness, name), (next_likeness, _), *_ = *ranked, (0.0, "")
    is_clear = likeness >= max(PLAIN_LIKENESS, next_likeness + PLAIN_LEAD)
    return LookResult(name if is_clear and not things[name].has_pattern else None, name)
