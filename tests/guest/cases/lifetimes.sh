# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# What pins kctf and its dicts, and what does not.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

load
cd / || exit
fails "a mount pins kctf" "temporarily unavailable" rmmod kctf
exec 3<$types/loop/struct/loop_device
umount -l $types
fails "an open file pins kctf after a lazy unmount" "temporarily unavailable" rmmod kctf
matches "and can still be read" "struct loop_device {*" "$(cat <&3)"
exec 3<&-

insmod /kctf_holder.ko module=loop || exit
fails "a tracer pins kctf" "temporarily unavailable" rmmod kctf
mount -t ctffs none $types
cat $types/fat/sizeof/msdos_sb_info >/dev/null
is "dicts stay imported between lookups" "fat loop vmlinux" "$(modules_in_state imported)"
echo 2 >/proc/sys/vm/drop_caches
is "memory pressure reclaims only those that nobody holds" "loop vmlinux" \
	"$(modules_in_state imported)"
succeeds "a reclaimed dict comes back" cat $types/fat/sizeof/msdos_sb_info

for module in "$types"/*; do
	read -r _ <"$module/sizeof/int"
done
is "every module can be imported at once" "" "$(modules_in_state '[^i]')"
reclaim
is "and reclaimed" "loop vmlinux" "$(modules_in_state imported)"

insmod /real-loop.ko || exit
succeeds "holding a dict does not pin its module" rmmod loop
rmmod kctf_holder
fails "kctf_dict_get() fails for an unknown module" "unknown symbol" \
	insmod /kctf_holder.ko module=nosuch

exec 3</sys/kernel/ctf/archive
umount $types
succeeds "kctf unloads once nothing uses it" rmmod kctf
fails "an open sysfs file then fails cleanly" "No such device" cat <&3
exec 3<&-
fails "its directory is gone" "No such file" ls /sys/kernel/ctf
is "its filesystem is gone" "" "$(grep ctffs /proc/filesystems)"

cd "/lib/modules/$(uname -r)" || exit
load archive=kernel/vmlinux.ctfa
is "it loads again, from a relative path" "/lib/modules/$(uname -r)/kernel/vmlinux.ctfa" \
	"$(cat /sys/kernel/ctf/source)"
unload
