# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# After spoil_archive.sh and a boot: neither the boot nor kctf-setup is upset.

is "a bad archive does not stop the boot" active "$(systemctl is-active basic.target)"
is "nor fail a unit" "" "$(systemctl --failed --no-legend | grep ctf)"
matches "the log says why" "*vmlinux.ctfa: *not CTF*" "$(dmesg)"

# With no headers and few modules, kctf-setup does not spend minutes on each run.
mv "/lib/modules/$(uname -r)/build" /tmp
find "/lib/modules/$(uname -r)/kernel" -name '*.ko*' ! -name 'xfs.ko*' -delete
kctf-setup add >/dev/null 2>&1
is "an archive that someone else wrote is left alone" rubbish "$(cat "$archive")"
rm "$archive"
