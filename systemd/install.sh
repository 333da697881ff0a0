#!/usr/bin/env bash
# Takes 64-bit Raspberry Pi OS Lite to a kiosk. It is safe to run again.
#
#   sudo systemd/install.sh [--dry-run] [--no-models] [--uninstall]
set -euo pipefail
umask 022

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# For tests. It moves files only, so they also put stand-ins for the system's commands on PATH.
root=${WAYSIDE_TEST_ROOT:-}
home=$root/opt/wayside
venv=$home/venv
# What this script changed, as opposed to what was already so.
changes=$home/changes
config=$root/boot/firmware/config.txt
cmdline=$root/boot/firmware/cmdline.txt
settings=$root/etc/wayside/settings.toml
data=$root/var/lib/wayside
# Saves the time to the card every hour.
clock_job=$root/etc/cron.hourly/fake-hwclock
# Keeps /tmp in memory, where cron writes every hour. Trixie does so by itself.
tmp_mount=/usr/share/systemd/tmp.mount
dry_run=false
no_models=false

PACKAGES=(
    espeak-ng fonts-noto-cjk fonts-noto-core fonts-sil-charis gpsd i2c-tools libatomic1 libdrm2
    libegl1 libfribidi0 libgbm1 libgl1 libgl1-mesa-dri libgles2 libmtdev1 libportaudio2
    libusb-1.0-0 libzbar0 polkitd python3-numpy python3-picamera2 python3-rpi-lgpio python3-venv
    tzdata util-linux-extra
)
# The camera's and the pins' libraries come from apt instead.
EXTRAS=gps,microphone,motion,nfc,vision,voice
MODELS_SECONDS=1800
DEVICE_GROUPS=(audio dialout gpio i2c input plugdev render video)
MASKED_UNITS=(
    ctrl-alt-del.target getty@tty1.service pcscd.service pcscd.socket
    # These write to the card while nobody is there.
    apt-daily.timer apt-daily-upgrade.timer dphys-swapfile.service dpkg-db-backup.timer
    e2scrub_all.timer fake-hwclock-save.timer fstrim.timer logrotate.timer man-db.timer
    # Trixie's would put a right clock back to the time last saved.
    fake-hwclock-load.service
)
KERNEL_WORDS=(quiet logo.nologo systemd.show_status=0 vt.global_cursor_default=0)
FILES=(
    wayside.service:/etc/systemd/system/wayside.service
    wayside-stick@.service:/etc/systemd/system/wayside-stick@.service
    wayside-stick-writable@.service:/etc/systemd/system/wayside-stick-writable@.service
    wayside-clock@.service:/etc/systemd/system/wayside-clock@.service
    wayside-data.service:/etc/systemd/system/wayside-data.service
    media-wayside.mount:/etc/systemd/system/media-wayside.mount
    polkit.rules:/etc/polkit-1/rules.d/60-wayside.rules
    journald.conf:/etc/systemd/journald.conf.d/wayside.conf
    timesyncd.conf:/etc/systemd/system/systemd-timesyncd.service.d/wayside.conf
    swap.conf:/etc/rpi/swap.conf.d/90-wayside.conf
    logind.conf:/etc/systemd/logind.conf.d/wayside.conf
    system.conf:/etc/systemd/system.conf.d/wayside.conf
    sysctl.conf:/etc/sysctl.d/99-wayside.conf
    udev.rules:/etc/udev/rules.d/60-wayside.rules
    modprobe.conf:/etc/modprobe.d/wayside.conf
    modules-load.conf:/etc/modules-load.d/wayside.conf
)
BEGIN='# Wayside: begin'
END='# Wayside: end'

# Every change goes through `run`, `write` or `record`, which is what makes a dry run dry.

run() {
    echo "+ $*"
    $dry_run || "$@"
}

# Replaces a file whole, since half of a boot file would leave the Pi unable to start.
write() {
    local file=$1 content=$2
    [[ -f $file && $(<"$file") == "$content" ]] && return
    echo "+ write $file"
    $dry_run && return
    mkdir -p "${file%/*}"
    printf '%s\n' "$content" >"$file.new"
    sync "$file.new"
    mv "$file.new" "$file"
}

record() {
    $dry_run || grep -qsxF "$1 $2" "$changes" || echo "$1 $2" >>"$changes"
}

recorded() {
    [[ ! -f $changes ]] || sed -n "s/^$1 //p" "$changes"
}

refuse() {
    if $dry_run; then
        echo "A real run would stop here: $1" >&2
    else
        echo "$1" >&2
        exit 1
    fi
}

check_system() {
    if [[ ! -f $config || ! -s $cmdline ]]; then
        echo "This is not Raspberry Pi OS Bookworm or Trixie: $cmdline or $config is missing." >&2
        exit 1
    fi
    grep -qsE '^VERSION_CODENAME="?(bookworm|trixie)' "$root/etc/os-release" ||
        refuse "Wayside needs Raspberry Pi OS Bookworm or Trixie."
    [[ $(dpkg --print-architecture) == arm64 ]] ||
        refuse "Wayside needs the 64-bit Raspberry Pi OS."
    [[ ! -L $root/etc/systemd/system/display-manager.service ]] ||
        refuse "This system has a desktop. Wayside needs Raspberry Pi OS Lite."
    systemctl is-enabled --quiet ssh.service || systemctl is-enabled --quiet ssh.socket ||
        refuse "A kiosk has no console, so first turn on SSH: sudo systemctl enable --now ssh"
}

# Under raspi-config's overlay every change would seem to work, and be gone at the next boot.
check_root_is_writable() {
    ! grep -qs 'overlayroot=tmpfs' "$root/proc/cmdline" ||
        refuse "The root is read-only. Turn the overlay off in raspi-config, and reboot first."
}

install_software() {
    run apt-get update
    run env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${PACKAGES[@]}"
    run python3 -m venv --system-site-packages "$venv"
    local pip=("$venv/bin/pip" install --no-cache-dir --constraint "${here%/*}/requirements.lock")
    # An isolated build would take the newest tools, and not the locked ones.
    run "${pip[@]}" hatchling setuptools
    # pip installs a folder anew each time, whatever its version.
    run "${pip[@]}" --no-build-isolation --use-pep517 "${here%/*}[$EXTRAS]"
    run mkdir -p "$root/usr/local/bin"
    run ln -sfn "${venv#"$root"}/bin/wayside" "$root/usr/local/bin/wayside"
}

# A kiosk can do without these, so a maker that is out of reach stops nothing.
fetch_models() {
    run mkdir -p "$data"
    run env WAYSIDE_MODELS="$data/models" timeout --foreground "$MODELS_SECONDS" \
        "$venv/bin/wayside" models get 2>&1 ||
        echo "Some models are missing. Get them later with: sudo wayside models get"
}

add_user() {
    if ! getent passwd wayside >/dev/null; then
        record user wayside
        run useradd --system --user-group --home-dir /var/lib/wayside --shell /usr/sbin/nologin wayside
    fi
    local group
    for group in "${DEVICE_GROUPS[@]}"; do
        if getent group "$group" >/dev/null; then
            run usermod --append --groups "$group" wayside
        fi
    done
}

install_files() {
    local pair
    for pair in "${FILES[@]}"; do
        write "$root${pair#*:}" "$(<"$here/${pair%%:*}")"
    done
    [[ -e $settings ]] || write "$settings" "$(<"$here/settings.toml")"
    run python3 -I "$here/remove_touch.py" "$settings" "$data/last-good/settings.toml"
    run mkdir -p "$root/srv/wayside" "$root/media/wayside" "$data"
    # What an uninstall kept may belong to another number.
    run chown -R wayside:wayside "$data"
    run chmod 700 "$data"
    if [[ -x $clock_job ]]; then
        record disabled fake-hwclock
        run chmod a-x "$clock_job"
    fi
    if [[ -f $root$tmp_mount && ! -e $root/etc/systemd/system/tmp.mount ]]; then
        record enabled tmp.mount
        run systemctl enable "$tmp_mount"
    fi
}

config_without_ours() {
    sed "/^$BEGIN/,/^$END/d" "$config"
}

kernel_words() {
    tr -s ' \t\r\n' '\n' <"$cmdline"
}

# Turns on I2C and the header's serial port, and takes the console off that port.
edit_boot_files() {
    grep -q "^$BEGIN" "$config" ||
        write "$config" "$(<"$config")"$'\n'"$BEGIN"$'\n'"$(<"$here/config.txt")"$'\n'"$END"
    local word words=()
    while read -r word || [[ $word ]]; do
        case $word in
        console=serial* | console=ttyAMA* | console=ttyS*) record removed "$word" ;;
        *) words+=("$word") ;;
        esac
    done < <(kernel_words)
    for word in "${KERNEL_WORDS[@]}"; do
        if [[ " ${words[*]} " != *" $word "* ]]; then
            record added "$word"
            words+=("$word")
        fi
    done
    write "$cmdline" "${words[*]}"
}

restore_boot_files() {
    if grep -qs "^$END" "$config"; then
        write "$config" "$(config_without_ours)"
    fi
    [[ $(recorded added)$(recorded removed) ]] || return 0
    local words
    mapfile -t words < <(
        recorded removed
        kernel_words | grep -vxFf <(recorded added && recorded removed)
    )
    write "$cmdline" "${words[*]}"
}

take_the_console() {
    local unit
    run systemctl daemon-reload
    run systemctl enable wayside.service
    for unit in "${MASKED_UNITS[@]}"; do
        if [[ $(readlink "$root/etc/systemd/system/$unit") != /dev/null ]]; then
            record masked "$unit"
            run systemctl mask --force "$unit"
        fi
    done
    run systemctl try-restart wayside.service
}

install_kiosk() {
    check_system
    check_root_is_writable
    # What needs the network comes first, so that a failure leaves the console as it was.
    install_software
    $no_models || fetch_models
    add_user
    install_files
    edit_boot_files
    take_the_console
    $dry_run && return
    echo "Done. The settings are in /etc/wayside/settings.toml. Now: sudo reboot"
    echo "A new kiosk then asks on its screen which way is up, and for a PIN, the date and time"
    echo "zone, the loudspeaker and the sensors. Be there, since whoever comes first sets the PIN."
}

uninstall_kiosk() {
    local unit pair
    check_root_is_writable
    if [[ -f $root/etc/systemd/system/wayside.service ]]; then
        run systemctl disable --now wayside.service
    fi
    if [[ $(recorded disabled) && -f $clock_job ]]; then
        run chmod a+x "$clock_job"
    fi
    for unit in $(recorded enabled); do
        run systemctl disable "$unit"
    done
    for unit in $(recorded masked); do
        run systemctl unmask "$unit"
    done
    for pair in "${FILES[@]}"; do
        run rm -f "$root${pair#*:}"
    done
    run systemctl daemon-reload
    # The login resets tty1, which turns its keys on again.
    if [[ $(recorded masked) == *getty@tty1.service* ]]; then
        run systemctl --no-block restart getty@tty1.service
    fi
    restore_boot_files
    if [[ $(recorded user) ]] && getent passwd wayside >/dev/null; then
        run userdel wayside
    fi
    run rm -rf "$root/usr/local/bin/wayside" "$home"
    $dry_run || echo "Done. /etc/wayside, /srv/wayside and /var/lib/wayside are kept. Now: sudo reboot"
}

action=install_kiosk
for argument; do
    case $argument in
    --dry-run) dry_run=true ;;
    --no-models) no_models=true ;;
    --uninstall) action=uninstall_kiosk ;;
    *)
        echo "Usage: sudo $0 [--dry-run] [--no-models] [--uninstall]" >&2
        [[ $argument == --help || $argument == -h ]] && exit 0
        exit 2
        ;;
    esac
done
$dry_run || [[ $(id -u) == 0 ]] || refuse "Run it with sudo, or see what it would do with --dry-run."
$action
if $dry_run; then
    echo "This was a dry run. Nothing has changed."
fi
