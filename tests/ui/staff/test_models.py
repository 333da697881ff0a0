import zipfile

from hardware.models import MODELS_VARIABLE
from kiosk.storage.usb import STICKS_VARIABLE
from tests.rigs.screen.staff import StaffKiosk

MODEL = "vosk-model-small-de-0.15"


def test_staff_install_a_model_from_a_stick(tmp_path):
    (stick := tmp_path / "sticks/STICK").mkdir(parents=True)
    with zipfile.ZipFile(stick / f"{MODEL}.zip", "w") as archive:
        archive.writestr(f"{MODEL}/am/final.mdl", "weights")
    environment = {STICKS_VARIABLE: str(stick.parent), MODELS_VARIABLE: str(tmp_path / "models")}
    with StaffKiosk(tmp_path, page=None, size=(800, 480), environment=environment) as kiosk:
        kiosk.staff("kiosk.ui.staff.settings.models:ModelsPage")
        kiosk.see("The microphone needs one")
        kiosk.tap("Install from a USB stick")
        kiosk.tap(f"{MODEL}.zip")
        kiosk.see("You can pull the stick out")
        kiosk.tap("OK")
        kiosk.see(MODEL)
        assert kiosk.faults() == []
    assert (tmp_path / "models" / MODEL / "am/final.mdl").is_file()
