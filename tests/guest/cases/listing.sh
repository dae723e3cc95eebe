# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# list=own lists only what each module defines, and still answers from its whole view.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

# names DIRECTORY...
names() {
	find "$@" -type f | sed 's,.*/,,' | sort -u
}

load
succeeds "ctffs is mounted a second time, with list=own" mount -t ctffs -o list=own none /mnt
is "only that mount shows the option" /mnt "$(awk '/ctffs.*list=own/ { print $2 }' /proc/mounts)"
names $types/vmlinux/struct >/vmlinux
names $types/loop/struct >/whole
names /mnt/loop/struct >/own
is "the default still lists vmlinux's names in a module" "" "$(comm -23 /vmlinux /whole)"
is "vmlinux lists the same in both" "" "$(names /mnt/vmlinux/struct | comm -3 - /vmlinux)"
is "a module lists what vmlinux lacks" "" "$(comm -13 /vmlinux /whole | comm -23 - /own)"
is "and not what it takes from vmlinux" loop_device "$(grep -x -e loop_device -e task_struct /own)"
is "a built-in module lists nothing" "" "$(names "/mnt/${built_in:?}/struct")"
is "what is not listed is still answered" "$(cat $types/vmlinux/sizeof/task_struct)" \
	"$(cat "/mnt/$built_in/sizeof/task_struct")"
succeeds "in a module too" cmp /mnt/loop/struct/task_struct $types/vmlinux/struct/task_struct
succeeds "a remount keeps the option" mount -o remount,nosuid /mnt
fails "and cannot change it" "Invalid argument" mount -o remount,list=all /mnt
fails "another value is refused" "Invalid argument" mount -t ctffs -o list=some none /tmp
umount /mnt
unload

fails "and so is one for the module" "nvalid" insmod /kctf.ko list=some
load list=own
is "the module's parameter is the default" "" "$(names loop/struct | comm -3 - /own)"
mount -t ctffs -o list=all none /mnt
is "which a mount can override" "" "$(names /mnt/loop/struct | comm -3 - /whole)"
umount /mnt
unload
