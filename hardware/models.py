"""Where this machine keeps its models. Each is a folder, which is whole or absent."""

import os
from contextlib import suppress
from pathlib import Path

MODELS_VARIABLE = "WAYSIDE_MODELS"
"""Names another folder for the models."""
HUGGING_FACE = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
"""The site from which the vision model and the voices come."""
_INSTALLED_KIOSK = Path("/var/lib/wayside")


def models_folder() -> Path:
    """The folder of models. On an installed kiosk it is the same for every account."""
    if named := os.environ.get(MODELS_VARIABLE):
        return Path(named)
    if _INSTALLED_KIOSK.is_dir():
        return _INSTALLED_KIOSK / "models"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "wayside/models"


def speech_model() -> Path | None:
    """The Vosk model that was installed last, whether by Wayside or by hand."""
    folder = models_folder()
    by_hand = folder.parent / "speech-model"
    with suppress(OSError):
        found = filter(Path.is_dir, (by_hand, *folder.glob("vosk-model*")))
        return max(found, key=os.path.getmtime, default=None)
    return None
