# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# What a user without privileges cannot do. The harness sets $misses, and $modules
# to those whose every file is read.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

as_user() {
	su user -c "cd $types && $1"
}

dentries() {
	cut -f1 /proc/sys/fs/dentry-state
}

hundredths() {
	awk '{ printf "%d", $1 * 100 }' /proc/uptime
}

mkfifo -m 666 /tmp/ready /tmp/go
insmod /kctf_watcher.ko || exit
opens=/sys/module/kctf_watcher/parameters/opens
installed=/lib/modules/$(uname -r)/ctf
mv "$installed"/broken* /tmp
# shellcheck disable=SC2119 # no module parameter
load
mv /tmp/broken* "$installed"
began=$(hundredths)
echo 1 >/sys/kernel/ctf/rescan
# The kernel's limit is ten lines in each five seconds.
at_most "100 corrupt files cannot flood the log" $((10 * (1 + ($(hundredths) - began) / 500))) \
	"$(dmesg | grep -c unusable)" lines
reclaim
at_rest=$(kctf_bytes) dentries=$(dentries) opened=$(cat $opens)
dmesg -c >/dev/null

shows "a user reads every file" as_user "/stress read-all '${modules:?}{/,/*/}'"
imported=$(kctf_bytes)
succeeds "that imports dicts" test "$imported" -gt "$at_rest"
reclaim
at_most "all of which can be reclaimed" 0 $(($(kctf_bytes) - at_rest)) \
	"of $((imported - at_rest)) bytes are left"

succeeds "a user asks for ${misses:?} missing names" as_user "/stress miss vmlinux/sizeof $misses"
succeeds "and for missing modules and questions" as_user \
	"/stress miss . 2000 && /stress miss vmlinux 2000"
at_most "the dentry cache does not grow with them" 100 $(($(dentries) - dentries)) "more dentries"

reclaim
held=$(as_user "/stress hold vmlinux/struct/task_struct 200 'echo >/tmp/ready; cat /tmp/go'" &
	cat /tmp/ready >/dev/null
	reclaim
	kctf_bytes
	: >/tmp/go
	wait)
at_most "an open file holds at most a page of its answer, and no dict" 4608 \
	$(((held - at_rest) / 200)) "bytes each"

is "a task that is killed does not wait for its import to end" dormant \
	"$(as_user "/stress kill large/sizeof/int large/state" 2>&1)"
is "and leaves no mark" 4 "$(as_user 'cat large/sizeof/int')"
reclaim
is "nor anything that cannot be reclaimed" dormant "$(cat large/state)"
echo 2 >/sys/devices/virtual/workqueue/cpumask || exit
for operation in "an import:large/sizeof/int" "a query:hostile/offsetof/doubling.absent"; do
	as_user "/stress share-cpu ${operation#*:}" >/tmp/shared
	read -r switches longest </tmp/shared
	shows "${operation%:*} gives way to other tasks" \
		sh -c "echo $switches times, at most $longest ms apart; [ $switches -ge 3 ]"
done

# The kernel remarks on its clocks when the host keeps the guest waiting.
is "none of this logs anything" "" "$(dmesg | grep -vE '(clocksource|hrtimer|tsc): ')"
as_user 'cat broken*/sizeof/int' 2>/dev/null
is "nor does asking about the corrupt files" 0 "$(dmesg | grep -c unusable)"
is "each still has its reason" 100 "$(grep -l '^failed: .*truncated' broken*/state | wc -l)"
is "no query made the kernel open a file" "$opened" "$(cat $opens)"
echo 1 >/sys/kernel/ctf/rescan
succeeds "as a rescan does" test "$(cat $opens)" -gt "$opened"
unload
