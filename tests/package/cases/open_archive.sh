# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# One line chooses list=own. kctf is then left with an archive open, which the next case replaces.

echo 'options kctf list=own' >/etc/modprobe.d/kctf-list.conf
umount "$types" && rmmod kctf && udevadm settle && modprobe kctf && udevadm settle || exit
rm /etc/modprobe.d/kctf-list.conf
matches "a line in modprobe.d chooses list=own" "*list=own*" "$(grep ctffs /proc/mounts)"
is "and the archive still stays on disk" file "$(cat /sys/module/kctf/parameters/backing)"
is "a service will close it" active "$(systemctl is-active kctf-close-archive.service)"
