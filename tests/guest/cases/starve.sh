# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Running out of memory, at each point of each operation.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

prepare_faults
reclaim
for backing in ${backings:?}; do
	shows "backing=$backing: each failed allocation gives ENOMEM, and a second try works" \
		/stress starve "/small.ctfa backing=$backing"
done
shows "some of those allocations were a worker's" \
	grep -vx 0 /sys/module/kctf_starve/parameters/faults_in_workers
is "no dict was taken for corrupt" "" "$(kctf_log | grep unusable)"
