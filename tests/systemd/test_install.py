import re
import subprocess
import tomllib

import pytest

from kiosk.station.settings import load_settings
from tests.rigs.pi import SYSTEMD, Pi

UNITS = "etc/systemd/system"


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def succeeds(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_scripts_pass_shellcheck():
    scripts = [SYSTEMD / "install.sh", SYSTEMD.parent / ".ci/system-packages"]
    succeeds(
        subprocess.run(["shellcheck", "--format=gcc", *scripts], stderr=subprocess.PIPE, text=True)
    )


@pytest.mark.parametrize(("key", "is_valid"), [("WatchdogSec", True), ("WatchdogSeconds", False)])
def test_systemd_accepts_the_unit_and_would_notice_a_slip(tmp_path, key, is_valid):
    # The program must exist, and nothing is installed here.
    unit = (SYSTEMD / "wayside.service").read_text().replace("WatchdogSec", key)
    unit = re.sub(r"/opt/wayside/venv/bin/wayside|/usr/bin/python3", "/bin/true", unit)
    (tmp_path / "wayside.service").write_text(unit)
    command = ["systemd-analyze", "verify", "--recursive-errors=no", tmp_path / "wayside.service"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode == 0) == is_valid, result.stderr


def test_a_stick_is_mounted_where_the_kiosk_may_write(pi, tmp_path):
    succeeds(pi.install())
    files = pi.files()
    (wanted,) = re.findall(r'WANTS}\+="(.*)"', files["etc/udev/rules.d/60-wayside.rules"])
    (unit := tmp_path / wanted.replace("%k", "sda1")).write_text(
        files[f"{UNITS}/{wanted.replace('%k', '')}"]
    )
    command = ["systemd-analyze", "verify", "--recursive-errors=no", unit]
    succeeds(subprocess.run(command, capture_output=True, text=True))
    (writable,) = re.findall(r"ReadWritePaths=-/(.*)", files[f"{UNITS}/wayside.service"])
    assert f"/dev/%I /{writable}/%I\n" in unit.read_text()
    assert (pi.root / writable).is_dir()


def test_it_makes_a_kiosk(pi):
    assert "wayside pin" in succeeds(pi.install())
    files = pi.files()
    assert files[f"{UNITS}/multi-user.target.wants/wayside.service"] == "-> ../wayside.service"
    assert files[f"{UNITS}/wayside.service"] == (SYSTEMD / "wayside.service").read_text()
    for unit in ("getty@tty1.service", "ctrl-alt-del.target"):
        assert files[f"{UNITS}/{unit}"] == "-> /dev/null"
    assert files["boot/firmware/cmdline.txt"] == (
        "console=tty1 root=PARTUUID=0a1b2c3d-02 rootwait quiet "
        "logo.nologo systemd.show_status=0 vt.global_cursor_default=0\n"
    )
    assert "[all]\ndtparam=i2c_arm=on\n" in files["boot/firmware/config.txt"]
    assert files["etc/group"].count(":wayside") == len(pi.commands("usermod")) == 5
    assert list(load_settings(pi.root / "etc/wayside/settings.toml").devices) == ["camera"]


def test_pip_leaves_numpy_the_camera_and_the_pins_to_apt(pi):
    succeeds(pi.install())
    (pip,) = pi.commands("pip")
    assert f"--constraint {pi.root}/opt/wayside/constraints.txt" in pip
    assert pi.files()["opt/wayside/constraints.txt"] == "numpy==1.24.2\n"
    project = tomllib.loads((SYSTEMD.parent / "pyproject.toml").read_text())["project"]
    extras = set(re.search(r"\[(.*)\]$", pip)[1].split(","))
    assert extras == set(project["optional-dependencies"]) - {"camera", "gpio", "dev"}


def test_twice_is_the_same_as_once_and_keeps_what_the_site_has_made(pi):
    succeeds(pi.install())
    (pi.root / "etc/wayside/settings.toml").write_text("[nfc]\n")
    (pi.root / "srv/wayside/mill.rea").write_text("The mill.")
    once = pi.files()
    succeeds(pi.install())
    assert pi.files() == once


def test_uninstalling_undoes_it_and_nothing_else(pi):
    (pi.root / UNITS / "pcscd.socket").symlink_to("/dev/null")
    before = pi.files()
    succeeds(pi.install())
    succeeds(pi.install())
    for name, addition in {"config.txt": "gpu_mem=64\n", "cmdline.txt": "rootdelay=2\n"}.items():
        with (pi.root / "boot/firmware" / name).open("a") as file:
            file.write(addition)
    before["boot/firmware/config.txt"] += "gpu_mem=64\n"
    before["boot/firmware/cmdline.txt"] = (
        before["boot/firmware/cmdline.txt"].strip() + " rootdelay=2\n"
    )
    before["etc/wayside/settings.toml"] = (SYSTEMD / "settings.toml").read_text()
    for _ in range(2):
        succeeds(pi.install("--uninstall"))
        assert pi.files() == before


def test_a_dry_run_needs_no_root_and_changes_nothing(pi):
    before = pi.files()
    assert "+ systemctl enable wayside.service" in succeeds(pi.install("--dry-run", UID_IS="1000"))
    assert (pi.files(), pi.commands("apt-get")) == (before, [])
    succeeds(pi.install())
    installed = pi.files()
    assert "+ userdel wayside" in succeeds(pi.install("--uninstall", "--dry-run"))
    assert pi.files() == installed


def test_a_failed_download_leaves_the_console_and_can_be_tried_again(pi):
    before = pi.files()
    assert pi.install(OFFLINE="1").returncode == 1
    assert before.items() <= pi.files().items()
    assert not any(name.startswith("etc") for name in pi.files().keys() - before.keys())
    succeeds(pi.install())


@pytest.mark.parametrize(
    ("gone", "environment", "advice"),
    [
        (None, {"UID_IS": "1000"}, "sudo"),
        (None, {"ARCHITECTURE": "armhf"}, "64-bit"),
        ("etc/os-release", {}, "Bookworm or Trixie"),
        ("boot/firmware/cmdline.txt", {}, "not Raspberry Pi OS"),
        (f"{UNITS}/multi-user.target.wants/ssh.service", {}, "SSH"),
    ],
)
def test_the_wrong_system_is_refused_before_any_change(pi, gone, environment, advice):
    if gone:
        (pi.root / gone).unlink()
    before = pi.files()
    result = pi.install(**environment)
    assert (result.returncode, pi.files(), pi.commands("apt-get")) == (1, before, [])
    assert advice in result.stderr


def test_a_misspelt_flag_does_not_install(pi):
    assert (pi.install("--dryrun").returncode, pi.commands("apt-get")) == (2, [])
