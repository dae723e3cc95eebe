# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Sourced by the scripts that run drgn.

# shellcheck source=/dev/null
. /environment
PATH=/bin:/usr/bin
PYTHONPATH=$PYTHONPATH:/

mount -t cgroup2 none /sys/fs/cgroup || exit

# dump_memory FILE: has QEMU, whose QMP is on the third serial line, write a file on the host.
# Without paging, drgn 0.0.31 cannot read a process's memory from it, even with DWARF.
dump_memory() {
	exec 3<>/dev/ttyS2
	stty raw -echo <&3
	# This byte resets QMP's parser, which has had the echo of its own greeting.
	printf '\377' >&3
	printf '{"execute": "qmp_capabilities"} {"execute": "dump-guest-memory", "id": "dump",
		"arguments": {"paging": true, "protocol": "file:%s"}}\n' "$1" >&3
	grep -m 1 '"id": "dump"' <&3 | tee /dev/stderr | grep -q '"return"' || exit
}
