"""The vision model, DINOv2-small: where its maker publishes it, and how it is made ready to run."""

from importlib.util import find_spec
from pathlib import Path

from hardware.models import HUGGING_FACE, models_folder

URL = f"{HUGGING_FACE}/facebook/dinov2-small/resolve/main/model.safetensors"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
SIZE = 88_249_960

FILE = "vision.onnx"
SIDE = 224
"""The model looks at a square of this many pixels."""
PICTURE_SIDE = 480
"""Larger pictures are shrunk to this before anything else."""
TAUGHT_PART = 0.6
"""Only the middle of a picture is learnt, or the wall behind the thing would be."""


def convert(weights: Path, folder: Path) -> None:
    """Write `FILE` in a folder, from the maker's file. It needs the extra `vision`."""
    import onnx
    from safetensors.numpy import load_file

    from hardware.vision.graph import build_graph

    onnx.save(build_graph(load_file(weights), SIDE), folder / FILE)


def model_file() -> Path:
    return models_folder() / "vision" / FILE


def installation_advice() -> str:
    """Says what must be installed before a thing can be recognised. It is empty if all is there."""
    if not (find_spec("onnxruntime") and find_spec("cv2")):
        return "The libraries for vision are not installed. Run `pip install 'wayside[vision]'`."
    if not model_file().is_file():
        return (
            "The vision model is not installed. Run `wayside models get vision`, "
            "or install it from a stick on the Models page."
        )
    return ""
