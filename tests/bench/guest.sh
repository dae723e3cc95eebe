# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# The guest's part of make bench.
set -e

# shellcheck source=tests/bench/resident.sh
. /resident.sh

# The package's archive is in kctf.ko's usual place.
as_packaged=backing=file

dmesg -n 1
for _ in 1 2 3 4 5; do
	resident kctf $as_packaged
	resident compressed archive=/compressed.ctfa
done
echo "sample resident-in-use btf $(wc -c </sys/kernel/btf/vmlinux)"

insmod /kctf.ko $as_packaged
mount -t ctffs none /sys/kernel/ctf/types
file=/sys/kernel/ctf/types/vmlinux/struct/task_struct
echo "--- cat" && cat $file
echo "--- pahole" && pahole -F btf -C task_struct /sys/kernel/btf/vmlinux
echo "--- samples"
/processes 9 cat kctf cat $file -- \
	cat pahole pahole -F btf -C task_struct /sys/kernel/btf/vmlinux

insmod /kctf_values.ko
mount -t ctfvalues none /sys/kernel/ctf/values
# This archive is of BTF alone, and so has no type for init_task.
tasks='list(((task_struct *)&init_task)->tasks,task_struct,tasks)->{pid,comm}'
tasks=/sys/kernel/ctf/values/vmlinux/$tasks
for _ in $(seq 1000); do
	sleep 10000 &
done
until [ "$(pidof sleep | wc -w)" = 1000 ]; do :; done
# Memory pressure frees the types and the symbols, so each round's cat is a first one.
/processes 9 reclaim kctf sh -c 'echo 2 >/proc/sys/vm/drop_caches' -- tasks-first kctf cat "$tasks"
[ "$(sed -n 's/{.pid = \(.*\), .comm = "sleep"}/\1/p' "$tasks" | sort)" = \
	"$(/procps -eo pid,comm | awk '$2 == "sleep" { print $1 }' | sort)" ]
/processes 9 tasks kctf cat "$tasks" -- tasks ps /procps -eo pid,comm -- \
	tasks busybox ps -o pid,comm
killall sleep

insmod /kctf_bench.ko
dmesg | grep -o 'sample .*'
