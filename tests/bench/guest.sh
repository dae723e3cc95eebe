# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# The guest's part of make bench.
set -e

kernel_bytes() {
	echo 2 >/proc/sys/vm/drop_caches
	awk '/^(SUnreclaim|VmallocUsed):/ { sum += $2 } END { print sum * 1024 }' /proc/meminfo
}

dmesg -n 1
/processes 9 load kctf insmod /kctf.ko -- unload kctf rmmod kctf
for _ in 1 2 3 4 5; do
	before=$(kernel_bytes)
	insmod /kctf.ko
	echo "sample resident kctf $(($(kernel_bytes) - before))"
	rmmod kctf
done
echo "sample resident btf $(wc -c </sys/kernel/btf/vmlinux)"

insmod /kctf.ko
mount -t ctffs none /sys/kernel/ctf/types
file=/sys/kernel/ctf/types/vmlinux/struct/task_struct
echo "--- cat" && cat $file
echo "--- pahole" && pahole -F btf -C task_struct /sys/kernel/btf/vmlinux
echo "--- samples"
/processes 9 cat kctf cat $file -- \
	cat pahole pahole -F btf -C task_struct /sys/kernel/btf/vmlinux

insmod /kctf_bench.ko
dmesg | grep -o 'sample .*'
