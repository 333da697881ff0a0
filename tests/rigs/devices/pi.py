"""A folder that looks like Pi OS Lite, with stand-ins for the commands that change a system.

PATH holds nothing else but a few tools for files, so the real system is out of reach.
"""

import shutil
import subprocess
import sys
from pathlib import Path

SYSTEMD = Path(__file__).parents[3] / "systemd"
TOOLS = "bash chmod dirname env grep ln mkdir mv readlink rm sed sync tr".split()
CMDLINE = "console=serial0,115200 console=tty1 root=PARTUUID=0a1b2c3d-02 rootwait quiet\n"

FILES = {
    "boot/firmware/cmdline.txt": CMDLINE,
    "boot/firmware/config.txt": "dtoverlay=vc4-kms-v3d\n[cm4]\notg_mode=1\n",
    "etc/os-release": "VERSION_CODENAME=bookworm\n",
    "etc/passwd": "root:\n",
    "etc/group": "audio:\ndialout:\ninput:\nplugdev:\nvideo:\n",
    "etc/systemd/system/multi-user.target.wants/ssh.service": "",
}
STAND_INS = {
    "id": 'echo "${UID_IS:-0}"',
    "dpkg": 'echo "${ARCHITECTURE:-arm64}"',
    "apt-get": "",
    "getent": 'grep "^$2:" "etc/$1"',
    "useradd": "! grep -q ^wayside: etc/passwd && echo wayside: >>etc/passwd",
    "usermod": 'grep -q "^$3:" etc/group && sed -i "s/^$3:$/&wayside/" etc/group',
    "userdel": "sed -i /^wayside:/d etc/passwd && sed -i s/wayside// etc/group",
    "chown": "grep -q ^wayside: etc/passwd",
    "pip": '[ -z "${OFFLINE:-}" ]',
    "python3": f"""
        [ "$1" = -m ] || exec "{sys.executable}" "$@"
        mkdir -p "$4/bin" && ln -sf "$PATH/pip" "$4/bin/pip"
    """,
    "systemctl": """
        cd etc/systemd/system
        unit=${*: -1}
        case $1 in
        is-enabled) [ -e "multi-user.target.wants/$unit" ] ;;
        enable) [ -f "$unit" ] && ln -sf "../$unit" multi-user.target.wants/ ;;
        disable) [ -f "$unit" ] && rm -f "multi-user.target.wants/$unit" ;;
        mask) ln -sf /dev/null "$unit" ;;
        unmask) rm "$unit" ;;
        esac
    """,
}


class Pi:
    def __init__(self, folder):
        self.root, self._bin, self._log = folder / "a root", folder / "bin", folder / "commands"
        for name, text in FILES.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        self._bin.mkdir()
        self._log.touch()
        for tool in TOOLS:
            (self._bin / tool).symlink_to(shutil.which(tool))
        for name, body in STAND_INS.items():
            opening = f'#!/bin/bash\nset -eu\necho "{name} $*" >>"{self._log}"\ncd "{self.root}"'
            (self._bin / name).write_text(f"{opening}\n{body}\n")
            (self._bin / name).chmod(0o755)

    def install(self, *arguments, **environment):
        environment |= {"PATH": str(self._bin), "WAYSIDE_TEST_ROOT": str(self.root)}
        command = [SYSTEMD / "install.sh", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)

    def commands(self, name):
        return [line for line in self._log.read_text().splitlines() if line.split()[0] == name]

    def files(self):
        """By name, each file's text or each link's target."""
        return {
            str(path.relative_to(self.root)): (
                f"-> {path.readlink()}" if path.is_symlink() else path.read_text()
            )
            for path in self.root.rglob("*")
            if path.is_symlink() or path.is_file()
        }
