# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# After bad_archive.sh: kctf is set up again, and then removed, while it is in use.

kctf-setup add >/dev/null 2>&1
exec 3<"$types/vmlinux/struct/list_head"
umount --lazy "$types" && kctf-setup add >/dev/null 2>&1
is "setting up again, as an upgrade does, mounts ctffs again" 4 "$(cat "$types/vmlinux/sizeof/int")"
succeeds "kctf_values is loaded too" modprobe kctf_values
succeeds "the package is removed while the module is in use" dpkg --remove kctf
is "nothing that it generated is left" "" \
	"$(find /lib/modules /var/lib/dkms /var/lib/kctf /usr/src -name '*kctf*' -o -name '*.ctfa' \
		2>/dev/null)"
is "and it holds no file open" memory "$(cat /sys/module/kctf/parameters/backing)"
matches "the reader is undisturbed" "struct list_head {*" "$(cat <&3)"
exec 3<&-
succeeds "the module then unloads" rmmod kctf
