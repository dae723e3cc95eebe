# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# With the package installed, kctf works after a boot, and however it is loaded later.

as_user() {
	setpriv --reuid=1000 --regid=1000 --clear-groups "$@"
}

# Microseconds from boot until a unit became active.
active_since() {
	systemctl show --value -p ActiveEnterTimestampMonotonic "$1"
}

wait_for_mount() {
	for _ in $(seq 100); do
		[ -e "$types/vmlinux" ] && return
		sleep 0.2
	done
	return 1
}

matches "a user reads a vmlinux type" "struct task_struct {*" \
	"$(as_user cat "$types/vmlinux/struct/task_struct")"
matches "a user reads an xfs type" "struct xfs_inode {*" \
	"$(as_user cat "$types/xfs/struct/xfs_inode")"
is "the headers gave a global and a macro" "struct task_struct init_task 2" \
	"$(cut -d';' -f1 "$types/vmlinux/var/init_task" "$types/vmlinux/value/ENOENT" | xargs)"
succeeds "a user asks ctftool" as_user ctftool -m ext4 sizeof ext4_inode_info
succeeds "tracer authors have the headers" \
	ls /usr/include/linux/kctf.h /usr/include/linux/kctf_common.h
succeeds "and the symbols" grep -q kctf_dict_get "/var/lib/kctf/$(uname -r)/Module.symvers"
mounted=$(active_since sys-kernel-ctf-types.mount)
succeeds "ctffs was mounted before sysinit.target" \
	test "$mounted" -gt 0 -a "$mounted" -le "$(active_since sysinit.target)"

is "kctf_values is neither loaded nor mounted" "" "$(grep -h values /proc/modules /proc/mounts)"
modprobe kctf_values
is "modprobe does both" '"swapper/0"' "$(cat /sys/kernel/ctf/values/vmlinux/init_task.comm)"
fails "for root alone" denied as_user cat /sys/kernel/ctf/values/vmlinux/init_task.comm
modprobe -r kctf_values
is "and modprobe -r undoes both" "" "$(grep -h values /proc/modules /proc/mounts)"

umount "$types" && rmmod kctf && udevadm settle || exit
modprobe kctf
is "modprobe by hand mounts ctffs" 4 "$(cat "$types/vmlinux/sizeof/int")"
udevadm settle && sleep 2
is "and only once" 1 "$(grep -c ctffs /proc/mounts)"
umount "$types" && rmmod kctf && udevadm settle || exit
insmod "$(modinfo -n kctf)"
succeeds "so does insmod, through udev" wait_for_mount
is "no unit of kctf has failed" "" "$(systemctl --failed --no-legend | grep ctf)"
