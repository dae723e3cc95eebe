# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Measures the memory that kctf.ko keeps.

kernel_bytes() {
	echo 2 >/proc/sys/vm/drop_caches
	awk '/^(SUnreclaim|VmallocUsed):/ { sum += $2 } END { print sum * 1024 }' /proc/meminfo
}

# resident WHO PARAMETER...
resident() {
	who=$1 && shift
	before=$(kernel_bytes)
	insmod /kctf.ko "$@"
	echo "sample resident $who $(($(kernel_bytes) - before))"
	insmod /kctf_bench.ko part=hold
	echo "sample resident-in-use $who $(($(kernel_bytes) - before))"
	rmmod kctf_bench kctf
}
