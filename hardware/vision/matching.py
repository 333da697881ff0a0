"""Counts the keypoints of a taught picture that are in another, in the same arrangement."""

import cv2
import numpy as np

from hardware.vision.features import Array, Keypoints

DISTINCT = 0.85
"""A point's match must be this much nearer than its next best."""
TOLERANCE_PIXELS = 6
FEWEST_POINTS = 8
CORE_PART = 0.25
"""The share of a picture's points that are its core: those nearest to its middle."""
LEAST_CORE = 0.2
"""The core must match this well beside the whole, or only a frame or a wall has been matched."""


def matched_points(taught: Keypoints, seen: Keypoints) -> int:
    if min(len(taught.points), len(seen.points)) < FEWEST_POINTS:
        return 0
    ours, theirs = _pairs(taught.descriptors, seen.descriptors)
    if len(ours) < FEWEST_POINTS:
        return 0
    homography, fits = cv2.findHomography(
        taught.points[ours], seen.points[theirs], cv2.USAC_FAST, TOLERANCE_PIXELS, maxIters=1000
    )
    if homography is None:
        return 0
    matched = ours[fits.ravel() > 0]
    distances = np.linalg.norm(taught.points, axis=1)
    in_core = np.sum(distances[matched] <= np.quantile(distances, CORE_PART))
    if in_core < LEAST_CORE * CORE_PART * len(matched):
        return 0
    # SIFT gives one point twice if it has two directions.
    return len(np.unique(taught.points[matched].round(), axis=0))


def _pairs(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """The indices of the descriptors that are each other's best match, by a clear lead."""
    alike = _rooted(ours) @ _rooted(theirs).T
    rows, best = np.arange(len(ours)), alike.argmax(axis=1)
    distance, is_mutual = 1 - alike[rows, best], alike[:, best].argmax(axis=0) == rows
    alike[rows, best] = -1
    is_kept = is_mutual & (distance < DISTINCT**2 * (1 - alike.max(axis=1)))
    return rows[is_kept], best[is_kept]


def _rooted(descriptors: Array) -> Array:
    """RootSIFT, whose vectors have length 1, and match better."""
    levels = descriptors.astype(np.float32)
    return np.asarray(np.sqrt(levels / (levels.sum(axis=1, keepdims=True) + 1)))
