"""What is worked out from a picture: the model's embeddings, and its points of detail."""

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
TAUGHT_POINTS, SEEN_POINTS = 400, 1200
CACHE_DAYS = 90
_VERSION = b"1"
"""Part of each cached file's name. Change it with anything that changes a `TaughtView`."""

Array = NDArray[Any]


class Keypoints(NamedTuple):
    """SIFT's points: where each is, in pixels from the middle, and its descriptor."""

    points: Array
    descriptors: Array


class TaughtView(NamedTuple):
    embeddings: Array
    kept: Keypoints | Path
    """Its detail, or the cached file that has it, to spare memory."""

    @property
    def detail(self) -> Keypoints:
        if isinstance(self.kept, Keypoints):
            return self.kept
        with np.load(self.kept) as file:
            return Keypoints(file["points"], file["descriptors"])


class FeatureExtractor:
    """Runs the model and SIFT on one core. Taught views are cached, and nothing else is."""

    def __init__(self, model: Path, cache: Path | None = None) -> None:
        cv2.setNumThreads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # SIFT can then use the same memory.
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._cache = cache
        with suppress(OSError):
            for file in cache.glob("*.npz") if cache else ():
                if time.time() - file.stat().st_mtime > CACHE_DAYS * 86_400:
                    file.unlink()

    def embedding(self, picture: Image.Image, crop: float = SEEN_CROP) -> Array:
        """A vector of length 1. The product of two is how alike their pictures are."""
        square = picture.resize((SIDE, SIDE), Image.Resampling.BICUBIC, middle(picture, crop))
        vector: Array = self._session.run(None, {"pixels": np.asarray(square)})[0]
        return np.asarray(vector / np.linalg.norm(vector))

    def view(self, content: bytes) -> TaughtView:
        picture = prepared(content)
        embeddings = np.stack([self.embedding(picture, crop) for crop in TAUGHT_CROPS])
        taught = picture.crop(middle(picture, TAUGHT_PART))
        return TaughtView(embeddings, detail_of(taught, TAUGHT_POINTS))

    def cached_view(self, content: bytes) -> TaughtView:
        if not self._cache:
            return self.view(content)
        file = self._cache / f"{hashlib.sha256(_VERSION + content).hexdigest()}.npz"
        # Whatever is wrong with the file, it is only made again.
        with suppress(Exception), np.load(file) as kept:
            view = TaughtView(dict(kept)["embeddings"], file)  # All is read, to check it.
            if time.time() - file.stat().st_mtime > CACHE_DAYS * 86_400 / 2:
                file.touch()
            return view
        view = self.view(content)
        with suppress(OSError):
            self._cache.mkdir(parents=True, exist_ok=True)
            np.savez(file, embeddings=view.embeddings, **view.detail._asdict())
            return view._replace(kept=file)
        return view


def prepared(content: bytes) -> Image.Image:
    """An image file, small and with its contrast stretched, which mends dim light."""
    picture = load_photograph(content, PICTURE_SIDE)
    return ImageOps.autocontrast(picture, cutoff=0.5, preserve_tone=True)


def detail_of(picture: Image.Image, most: int = SEEN_POINTS) -> Keypoints:
    sift = cv2.SIFT.create(most, contrastThreshold=0.03)
    grey = np.asarray(picture.convert("L"))
    found, descriptors = sift.detectAndCompute(grey, np.ones_like(grey))
    points = np.array([each.pt for each in found], np.float32).reshape(-1, 2)
    return Keypoints(
        points - np.array(picture.size, np.float32) / 2,
        descriptors.astype(np.uint8) if found else np.empty((0, 128), np.uint8),
    )
