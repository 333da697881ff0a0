"""The virtual machine: its power, its shell, its display and what is plugged into it."""

import json
import socket
import subprocess
import time

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 800, 480
# Emulation is slow, and slower on a busy host. Only a machine that hangs takes this long.
HOST_SECONDS = 900
QEMU = f"""
    qemu-system-x86_64 -accel tcg -M q35,i8042=off -cpu Nehalem -m 2048 -nic none -no-reboot
    -icount shift=1,sleep=on -rtc clock=vm -kernel vmlinuz -initrd initrd.img
    -drive file=root.img,format=raw,if=virtio,cache=unsafe
    -drive file=data.img,format=raw,if=virtio,cache=unsafe
    -vga none -display none -device virtio-gpu-pci,xres={WIDTH},yres={HEIGHT}
    -device qemu-xhci -device usb-kbd -device virtio-rng-pci
    -audiodev wav,id=built-in,path=built-in.wav -device intel-hda
    -device hda-output,audiodev=built-in -audiodev wav,id=usb,path=usb.wav
    -serial null -serial unix:shell.socket,server=on,wait=off
    -qmp unix:qmp.socket,server=on,wait=off
"""
WAV_HEADER = 44
KEY_NAMES = {"-": "minus", " ": "spc", "\n": "ret"}


class Machine:
    """`-icount` makes its clock count instructions, so its timeouts hold however slow the host."""

    def __init__(self, folder):
        self.folder = folder
        self._qemu = None

    def switch_on(self, *, read_only):
        """Returns early in the boot, with the panel plugged in and the kiosk not yet started."""
        words = (self.folder / "cmdline.txt").read_text().strip()
        words += " overlayroot=tmpfs:recurse=0" * read_only
        self._qemu = subprocess.Popen([*QEMU.split(), "-append", words], cwd=self.folder)
        self.connect()
        self._shell.readline()
        self.plug_in_panel()

    def connect(self):
        self._shell, self._qmp = self._open("shell.socket"), self._open("qmp.socket")
        self._qmp.readline()
        self.qmp("qmp_capabilities")

    def _open(self, name):
        with socket.socket(socket.AF_UNIX) as connection:
            while connection.connect_ex(str(self.folder / name)):
                assert self._qemu.poll() is None, "QEMU did not start"
                time.sleep(0.1)
            connection.settimeout(HOST_SECONDS)
            return connection.makefile("rw", errors="replace")

    def cut_power(self):
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def qmp(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._qmp, flush=True)
        while "event" in (answer := json.loads(self._qmp.readline())):
            pass
        assert "error" not in answer, answer
        return answer["return"]

    def run(self, command):
        """What a command prints in the machine's root shell. It must succeed."""
        print(
            f"{{ {command}\n}} </dev/null 2>&1; echo $'\\n'status=$?", file=self._shell, flush=True
        )
        lines = []
        while not (line := self._shell.readline()).startswith("status="):
            assert line, "The machine has stopped"
            lines.append(line)
        output = "".join(lines).strip()
        assert line == "status=0\n", f"`{command}` failed: {output}"
        return output

    def wait(self, seconds):
        self.run(f"sleep {seconds}")

    def uptime(self):
        return float(self.run("read -r up _ </proc/uptime; echo $up"))

    def picture(self):
        self.qmp("screendump", filename="screen.ppm")
        with Image.open(self.folder / "screen.ppm") as picture:
            return picture.copy()

    def plug_in_panel(self):
        self.run(f"modprobe uinput; coproc panel {{ exec /opt/test/panel.py {WIDTH} {HEIGHT}; }}")
        self.panel("wait 0")

    def unplug_panel(self):
        self.run("kill $panel_PID; wait")

    def panel(self, *actions):
        self.run(f"echo '{'; '.join(actions)}' >&${{panel[1]}} && read -ru ${{panel[0]}}")

    def press(self, *keys):
        """Presses keys together, on the USB keyboard."""
        self.qmp(
            "send-key", keys=[{"type": "qcode", "data": key} for key in keys], **{"hold-time": 10}
        )

    def type(self, text):
        for letter in text:
            self.press(*["shift"] * letter.isupper(), KEY_NAMES.get(letter, letter.lower()))

    def click(self, x, y):
        """With a mouse, which knows only how far it has moved."""
        for across, down in (-WIDTH, -HEIGHT), (round(x), round(y)):
            self._send("rel", {"axis": "x", "value": across}, {"axis": "y", "value": down})
        for is_down in True, False:
            self._send("btn", {"button": "left", "down": is_down})

    def _send(self, kind, *events):
        self.qmp("input-send-event", events=[{"type": kind, "data": each} for each in events])
        self.wait(1)

    def plug_in(self, device, **properties):
        self.qmp("device_add", driver=device, id=device, **properties)

    def unplug(self, device):
        self.qmp("device_del", id=device)

    def sound(self, card):
        """All that the `built-in` or `usb` card has played since the machine was switched on."""
        return np.fromfile(self.folder / f"{card}.wav", np.int16)[WAV_HEADER // 2 :]

    def sectors_written(self):
        """To the root and the data partition, as the disks themselves count it."""
        disks = self.qmp("query-blockstats")
        return [each["stats"]["wr_bytes"] // 512 for each in disks if "virtio" in each["device"]]
