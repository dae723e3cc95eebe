# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Sourced by the scripts that run drgn, which lives in a chroot of Debian 13.

# shellcheck source=/dev/null
. /debian/environment

mkdir -p /debian/proc /debian/sys /debian/dev /debian/tmp /debian/usr/lib/modules
ln -s usr/lib /debian/lib
ln -s usr/lib/x86_64-linux-gnu /debian/lib64
mount -t cgroup2 none /sys/fs/cgroup || exit
for directory in proc sys dev tmp lib/modules; do
	mount --rbind /$directory /debian/$directory || exit
done

drgn() {
	chroot /debian /usr/bin/drgn "$@"
}

# dump_memory FILE: has QEMU, whose QMP is on the third serial line, write a file on the host.
# Without paging, drgn 0.0.31 cannot read a process's memory from it, even with DWARF.
dump_memory() {
	exec 3<>/dev/ttyS2
	stty raw -echo <&3
	printf '{"execute": "qmp_capabilities"} {"execute": "dump-guest-memory", "id": "dump",
		"arguments": {"paging": true, "protocol": "file:%s"}}\n' "$1" >&3
	grep -q -m 1 '"id": "dump"' <&3
}
