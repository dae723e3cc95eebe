# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Loading and unloading kctf many times.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

cycle() {
	for turn in $(seq "$1"); do
		load archive=/small.ctfa backing="$([ $((turn % 2)) = 0 ] && echo file || echo memory)"
		read -r size <mod/sizeof/hidden && read -r other <installed/sizeof/sample
		[ "$size $other" = "16 16" ] || exit
		unload
		[ $((turn % 10)) != 0 ] || echo "progress: $turn cycles"
	done
}

# All that the kernel has allocated, but for what swings with fragmentation, with the
# sanitisers' own records, and with the processes that happen to be alive.
kernel_bytes() {
	reclaim
	tick_sleep 1
	grep -vE ' (mm/(slub|kasan|kmemleak|memory|rmap|shmem)|lib/(stackdepot|maple)|arch/|kernel/fork)' \
		/proc/allocinfo | awk '{ sum += $1 } END { print sum }'
}

cycle 5
kernel_bytes >/dev/null
before=$(kernel_bytes)
cycle "${cycles:?}"
after=$(kernel_bytes)
at_most "$cycles cycles leave memory where it began" 8192 $((after - before)) "bytes more than $before"

load archive=/small.ctfa
succeeds "the measure would show kctf" test $(($(kernel_bytes) - after)) -gt 8192
unload
