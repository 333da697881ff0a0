"""The models that this kiosk has, and installing one from a stick."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from kiosk.models.install import SUFFIXES, install_file, installed
from kiosk.models.sources import ModelError, ModelKind
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.usb import choose_file
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box

_USES: dict[ModelKind, tuple[str, str]] = {
    "vision": ("Recognising things", "None. The camera reads only codes."),
    "speech": ("Recognising speech", "None. The microphone needs one."),
    "voice": ("Reading aloud", "None. A plainer voice reads."),
}
"""By kind, what a model is for, and what happens without one."""
_TITLES = {"vision": "DINOv2-small"}


class ModelsPage(Page):
    """Lists the models by their use."""

    title = "Models"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._installed: dict[Path, ModelKind] = {}

    def shown(self) -> None:
        self.staff.run("", self._read)

    def build(self, w: Widgets) -> Iterable[Box]:
        for kind, (use, without) in _USES.items():
            found = (path.name for path, own in self._installed.items() if own == kind)
            names = ", ".join(_TITLES.get(name, name) for name in found)
            yield w.row(use, names or without, status="good" if names else "off")
        yield w.note(
            "Put a model on a stick as its maker gives it: model.safetensors for things, a Vosk "
            "model's .zip for speech, or a Piper voice's two files. The manual says where to "
            "get them."
        )

    def actions(self, w: Widgets) -> Iterable[Box]:
        choose = partial(choose_file, self.staff, "model", SUFFIXES, self._install)
        yield w.button("Install from a USB stick", choose, icon="stick", main=True)

    def _read(self) -> None:
        self._installed = installed()

    def _install(self, path: Path) -> None:
        def job() -> str:
            name = install_file(path)
            self._read()
            return f"{name} is installed. You can pull the stick out now."

        self.staff.run("Copying and checking…", job, errors=(ModelError,))
