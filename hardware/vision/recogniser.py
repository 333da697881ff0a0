"""Names the thing in a picture. The model picks a few, and their keypoints confirm one.

A wrong name is worse than none, so the winner must be well ahead of the runner-up.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from hardware.vision.features import (
    Array,
    FeatureExtractor,
    Keypoints,
    TaughtPicture,
    keypoints_of,
    prepared,
)
from hardware.vision.matching import matched_points
from hardware.vision.process import Assessment, LookResult

SHORTLIST, PICTURES_TRIED = 3, 4
"""So many things are matched by keypoints, each by so many of its pictures."""
LEAST_LIKENESS = 0.5
LEAST_POINTS = 25
"""Strangers matched at most 11 points in our trials, and look-alikes as many as the thing does."""
POINTS_LEAD = 1.5
"""Times the runner-up's points."""
PLAIN_LIKENESS, PLAIN_LEAD = 0.66, 0.18
"""What a thing with no pattern needs, since nothing can confirm it."""
ONE_PICTURE_DISCOUNT = 0.06
"""A stranger resembles one picture by chance more easily than it does their mean."""
PATTERN_POINTS = 2 * LEAST_POINTS
"""With only one picture, so many points are taken for a pattern."""


class TaughtThing:
    """The features of all the pictures of one thing."""

    def __init__(self, pictures: Sequence[TaughtPicture]) -> None:
        self.pictures = pictures
        self._embeddings = np.stack([picture.embeddings for picture in pictures])
        mean = self._embeddings.mean(axis=(0, 1))
        self._mean = mean / np.linalg.norm(mean)

    def likeness(self, embedding: Array) -> float:
        best = (self._embeddings @ embedding).max()
        return float(max(self._mean @ embedding, best - ONE_PICTURE_DISCOUNT))

    def points_in(self, seen: Keypoints, embedding: Array) -> int:
        likest = np.argsort(-(self._embeddings @ embedding).max(axis=1))[:PICTURES_TRIED]
        return max(matched_points(self.pictures[number].keypoints, seen) for number in likest)

    @cached_property
    def has_pattern(self) -> bool:
        """Whether its own pictures match by keypoints. If so, the camera's must match too."""
        keypoints = [picture.keypoints for picture in self.pictures[: 2 * PICTURES_TRIED]]
        if len(keypoints) == 1:
            return len(keypoints[0].points) >= PATTERN_POINTS
        pairs = ((one, other) for n, one in enumerate(keypoints) for other in keypoints[:n])
        return any(matched_points(*pair) >= LEAST_POINTS for pair in pairs)


class ThingRecogniser:
    """Learns things and names them, from image files' bytes. A bad file raises `ImageError`."""

    def __init__(self, extractor: FeatureExtractor) -> None:
        self._extractor = extractor
        self._things: dict[str, TaughtThing] = {}

    def forget(self) -> None:
        self._things.clear()

    def learn(self, name: str, picture: bytes) -> None:
        before = self._things[name].pictures if name in self._things else ()
        self._things[name] = TaughtThing([*before, self._extractor.cached(picture)])

    def look(self, picture: bytes) -> LookResult:
        return _decide(self._things, *self._features(picture))

    def assess(self, name: str, pictures: Sequence[bytes], background: bytes) -> Assessment:
        thing = TaughtThing([self._extractor.taught(picture) for picture in pictures])
        others = {each: self._things[each] for each in self._things if each != name}
        too_like = set()
        for embedding, keypoints in map(self._features, pictures):
            too_like.add(_decide(others, embedding, keypoints).thing)
            if not thing.has_pattern:
                # Later frames will be less like it than these are, and still need their lead.
                near = PLAIN_LIKENESS - PLAIN_LEAD / 2
                too_like |= {each for each in others if others[each].likeness(embedding) > near}
        unshown = _decide({name: thing}, *self._features(background))
        return Assessment(
            sorted(filter(None, too_like)), not thing.has_pattern, bool(unshown.thing)
        )

    def _features(self, content: bytes) -> tuple[Array, Callable[[], Keypoints]]:
        """A picture's embedding, and a call for its keypoints, which an empty room is spared."""
        picture = prepared(content)
        return self._extractor.embedding(picture), cache(lambda: keypoints_of(picture))


def _decide(
    things: Mapping[str, TaughtThing], embedding: Array, keypoints: Callable[[], Keypoints]
) -> LookResult:
    """Names a thing with a pattern by its keypoints, or else a plain one by its likeness."""
    ranked = sorted(((t.likeness(embedding), name) for name, t in things.items()), reverse=True)
    shortlist = [name for likeness, name in ranked[:SHORTLIST] if likeness >= LEAST_LIKENESS]
    if not shortlist:
        return LookResult(None, None)
    patterned = (name for name in shortlist if things[name].has_pattern)
    counts = [(things[name].points_in(keypoints(), embedding), name) for name in patterned]
    (most, name), (next_most, _), *_ = sorted([*counts, (0, ""), (0, "")], reverse=True)
    if most >= LEAST_POINTS:
        return LookResult(name if most >= POINTS_LEAD * next_most else None, name)
    (likeness, name), (next_likeness, _), *_ = *ranked, (0.0, "")
    is_clear = likeness >= max(PLAIN_LIKENESS, next_likeness + PLAIN_LEAD)
    return LookResult(name if is_clear and not things[name].has_pattern else None, name)
