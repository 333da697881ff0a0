#!/usr/bin/env bash
# Builds a Debian machine and runs the real installer in it. It needs root.
#
#   image.sh SUITE SOURCE FOLDER    leaves root.img, data.img, vmlinuz, initrd.img and cmdline.txt
set -euo pipefail
suite=$1 source=$2 folder=$3
guest=$(dirname "$(realpath "$0")")/guest
tree=$(mktemp -d "$folder/tree.XXXX")
trap 'rm -rf --one-file-system "$tree"' EXIT
chmod 755 "$tree"

# What Pi OS Lite has already, what raspi-config adds for a read-only root, and evdev for the panel.
packages=ca-certificates,cron,dbus,e2fsprogs,fake-hwclock,kbd,kmod,libpam-systemd,linux-image-amd64
packages+=,logrotate,openssh-server,procps,python3,sudo,systemd-sysv,systemd-timesyncd,tzdata,udev
packages+=,busybox,overlayroot,python3-evdev

# pip must trust what this computer trusts.
certificates=/etc/ssl/certs/ca-certificates.crt

# The mounts are private, so that none outlives a build that fails.
unshare --mount mmdebstrap --variant=apt --include="$packages" --dpkgopt=force-unsafe-io \
    --setup-hook="cp -r '$guest/.' '$tree'" \
    --customize-hook="mkdir '$tree/tmp/source'" \
    --customize-hook="cd '$source' && git ls-files -co --exclude-standard -z |
        tar --null --ignore-failed-read -cT - | tar -xC '$tree/tmp/source'" \
    --customize-hook="upload $certificates $certificates" \
    --customize-hook="chroot '$tree' /opt/test/install" \
    "$suite" "$tree" http://deb.debian.org/debian

cp -L "$tree"/{vmlinuz,initrd.img,boot/firmware/cmdline.txt} "$folder"
rm -f "$folder"/{root,data}.img
mkdir -p "$tree/var/lib/wayside"
# Left to itself, ext4 would write its tables in the background, and the disks would not be idle.
eager=lazy_itable_init=0,lazy_journal_init=0
mke2fs -q -t ext4 -E $eager -d "$tree" "$folder/root.img" 4G
mke2fs -q -t ext4 -E $eager "$folder/data.img" 1G
chown --reference="$folder" "$folder"/{root.img,data.img,vmlinuz,initrd.img,cmdline.txt}
