"""What is worked out from a picture: the model's embeddings, and SIFT's keypoints."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image, ImageOps

from hardware.images import load_photograph
from hardware.vision.model import PICTURE_SIDE, SIDE, TAUGHT_PART
from hardware.vision.scene import middle

TAUGHT_CROPS = TAUGHT_PART, 0.8
SEEN_CROP = 0.7
"""The middle parts of a picture that the model is given."""
TAUGHT_POINTS, SEEN_POINTS = 400, 1200
CACHE_SECONDS = 90 * 86_400
"""A cached file that has not been used for so long is removed."""
_VERSION = b"1"
"""Part of each cached file's name. Change it with anything that changes a `TaughtPicture`."""

Array = NDArray[Any]


class Keypoints(NamedTuple):
    """SIFT's points: where each is, in pixels from the middle, and its descriptor."""

    points: Array
    descriptors: Array


class TaughtPicture(NamedTuple):
    """The features of one picture of a thing."""

    embeddings: Array
    kept: Keypoints | Path
    """Its keypoints, or the cached file that has them, to spare memory."""

    @property
    def keypoints(self) -> Keypoints:
        if isinstance(self.kept, Keypoints):
            return self.kept
        with np.load(self.kept) as file:
            return Keypoints(file["points"], file["descriptors"])


class FeatureExtractor:
    """Runs the model and SIFT on one core. Taught pictures are cached, and nothing else is."""

    def __init__(self, model: Path, cache: Path | None = None) -> None:
        cv2.setNumThreads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # SIFT can then use the same memory.
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._cache = cache
        with suppress(OSError):
            for file in cache.glob("*.npz") if cache else ():
                if time.time() - file.stat().st_mtime > CACHE_SECONDS:
                    file.unlink()

    def embedding(self, picture: Image.Image, crop: float = SEEN_CROP) -> Array:
        """A vector of length 1. The product of two is how alike their pictures are."""
        square = picture.resize((SIDE, SIDE), Image.Resampling.BICUBIC, middle(picture, crop))
        vector: Array = self._session.run(None, {"pixels": np.asarray(square)})[0]
        return np.asarray(vector / np.linalg.norm(vector))

    def taught(self, content: bytes) -> TaughtPicture:
        picture = prepared(content)
        embeddings = np.stack([self.embedding(picture, crop) for crop in TAUGHT_CROPS])
        learnt = picture.crop(middle(picture, TAUGHT_PART))
        return TaughtPicture(embeddings, keypoints_of(learnt, TAUGHT_POINTS))

    def cached(self, content: bytes) -> TaughtPicture:
        """As `taught`, but worked out only once for each picture."""
        if not self._cache:
            return self.taught(content)
        file = self._cache / f"{hashlib.sha256(_VERSION + content).hexdigest()}.npz"
        # Whatever is wrong with the file, it is only made again.
        with suppress(Exception), np.load(file) as kept:
            features = TaughtPicture(dict(kept)["embeddings"], file)  # All is read, to check it.
            if time.time() - file.stat().st_mtime > CACHE_SECONDS / 2:
                file.touch()
            return features
        features = self.taught(content)
        with suppress(OSError):
            self._cache.mkdir(parents=True, exist_ok=True)
            np.savez(file, embeddings=features.embeddings, **features.keypoints._asdict())
            return features._replace(kept=file)
        return features


def prepared(content: bytes) -> Image.Image:
    """An image file, small and with its contrast stretched, which mends dim light."""
    picture = load_photograph(content, PICTURE_SIDE)
    return ImageOps.autocontrast(picture, cutoff=0.5, preserve_tone=True)


def keypoints_of(picture: Image.Image, most: int = SEEN_POINTS) -> Keypoints:
    sift = cv2.SIFT.create(most, contrastThreshold=0.03)
    grey = np.asarray(picture.convert("L"))
    found, descriptors = sift.detectAndCompute(grey, np.ones_like(grey))
    points = np.array([each.pt for each in found], np.float32).reshape(-1, 2)
    return Keypoints(
        points - np.array(picture.size, np.float32) / 2,
        descriptors.astype(np.uint8) if found else np.empty((0, 128), np.uint8),
    )
