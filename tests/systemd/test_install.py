import os
import re
import subprocess
import tomllib

import pytest

from kiosk.site.settings import load_settings
from tests.rigs.devices.pi import SYSTEMD, Pi

UNITS = "etc/systemd/system"
LAST_GOOD = "var/lib/wayside/last-good"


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
def test_systemd_accepts_the_units_and_would_notice_a_slip(pi, tmp_path, key, is_valid):
    succeeds(pi.install())
    units = []
    for file in (pi.root / UNITS).glob("*wayside*"):
        # Each program must exist, and nothing is installed here.
        text = re.sub(r"/opt/\S*|/usr/bin/python3|/sbin/\S*", "/bin/true", file.read_text())
        units.append(tmp_path / file.name.replace("@", "@sda1"))
        units[-1].write_text(text.replace("WatchdogSec", key))
    assert len(units) == len([*SYSTEMD.glob("*.service"), *SYSTEMD.glob("*.mount")])
    command = ["systemd-analyze", "verify", "--recursive-errors=no", *units]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode == 0) == is_valid, result.stderr


def test_a_stick_is_mounted_where_the_kiosk_looks_and_alike_for_reading_and_writing(pi):
    succeeds(pi.install())
    files = pi.files()
    (wanted,) = re.findall(r'WANTS}\+="(.*)%k', files["etc/udev/rules.d/60-wayside.rules"])
    reading, writing = (
        re.search("ExecStart=/bin/mount -o (.*)", files[f"{UNITS}/{unit}.service"])[1]
        for unit in (wanted, "wayside-stick-writable@")
    )
    assert reading == f"ro,{writing}"
    assert writing.endswith(" /dev/%I /media/wayside/%I")
    assert (pi.root / "media/wayside").is_dir()


def test_it_makes_a_kiosk(pi):
    assert "for a PIN" in succeeds(pi.install())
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


def test_models_that_cannot_be_had_stop_nothing(pi):
    said = succeeds(pi.install())
    assert said.index("Some models are missing") < said.index("Done.")
    assert "models get" not in succeeds(pi.install("--no-models"))


def test_pip_keeps_to_the_lock_and_leaves_the_camera_and_the_pins_to_apt(pi):
    succeeds(pi.install())
    tools, pip = pi.commands("pip")
    for command in (tools, pip):
        assert f"--constraint {SYSTEMD.parent}/requirements.lock" in command
    assert "hatchling" in tools
    assert "--no-build-isolation" in pip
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


@pytest.mark.parametrize("arguments", [(), ("--uninstall",)])
def test_nothing_is_done_under_an_overlay_that_would_forget_it(pi, arguments):
    (pi.root / "proc").mkdir()
    (pi.root / "proc/cmdline").write_text("overlayroot=tmpfs:recurse=0 quiet\n")
    before = pi.files()
    result = pi.install(*arguments)
    assert (result.returncode, pi.files()) == (1, before)
    assert "overlay" in result.stderr


def test_the_card_is_spared_until_an_uninstall_which_also_brings_back_the_login(pi):
    (job := pi.root / "etc/cron.hourly/fake-hwclock").parent.mkdir()
    job.touch(0o755)
    for _ in range(2):
        succeeds(pi.install())
    assert not os.access(job, os.X_OK)
    assert pi.files()[f"{UNITS}/apt-daily.timer"] == "-> /dev/null"
    succeeds(pi.install("--uninstall"))
    assert os.access(job, os.X_OK)
    assert pi.commands("systemctl")[-1].endswith("restart getty@tty1.service")


def test_touch_goes_from_the_settings_and_their_copy_which_keep_their_mode(pi):
    files = [pi.root / each / "settings.toml" for each in ("etc/wayside", LAST_GOOD)]
    for file in files:
        file.parent.mkdir(parents=True)
        file.write_text('[screen]\ntouch = "mtdev"\nrotation = 90\n')
        file.chmod(0o640)
    succeeds(pi.install("--dry-run"))
    assert "touch" in files[0].read_text()
    succeeds(pi.install())
    for file in files:
        assert file.read_text() == "[screen]\nrotation = 90\n"
        assert (file.stat().st_mode & 0o777, list(file.parent.iterdir())) == (0o640, [file])


def test_settings_with_a_mistake_are_named_and_do_not_stop_an_update(pi):
    (file := pi.root / "etc/wayside/settings.toml").parent.mkdir()
    file.write_text("[screen]\ntouch = mtdev\n")
    result = pi.install()
    assert (result.returncode, file.read_text()) == (0, "[screen]\ntouch = mtdev\n")
    assert f"{file} is left as it is" in result.stderr


def test_a_misspelt_flag_does_not_install(pi):
    assert (pi.install("--dryrun").returncode, pi.commands("apt-get")) == (2, [])
