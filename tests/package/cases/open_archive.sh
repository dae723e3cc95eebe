# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# kctf is left with an archive open, which the next case replaces.

umount "$types" && rmmod kctf && udevadm settle && modprobe kctf && udevadm settle || exit
is "the archive stays on disk" file "$(cat /sys/module/kctf/parameters/backing)"
is "a service will close it" active "$(systemctl is-active kctf-close-archive.service)"
