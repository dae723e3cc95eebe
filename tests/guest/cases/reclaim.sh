# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# What the shrinker counts, and the order in which it frees.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

load backing=file
shrinker=$(echo /sys/kernel/debug/shrinker/kctf-*)

idle_pages() {
	awk '{ sum += $2 } END { print sum + 0 }' "$shrinker/count"
}

free_one() {
	echo '0 0 1' >"$shrinker/scan"
}

with_parent=$(kctf_bytes)
reclaim
succeeds "the parent goes under pressure" test $(($(kctf_bytes) * 4)) -lt "$with_parent"
is "which leaves nothing to count" 0 "$(idle_pages)"

insmod /kctf_holder.ko module=loop || exit
is "what is held is not counted" 0 "$(idle_pages)"
rmmod kctf_holder
succeeds "but is once it is let go" test "$(idle_pages)" -gt 100

for module in fat ext2 vfat fat; do
	read -r _ <$module/sizeof/int
done
for left in "ext2 fat vfat" "fat vfat" fat; do
	free_one
	is "the least recently used goes first, leaving $left" "$left" \
		"$(grep -l imported loop/state ext2/state fat/state vfat/state | cut -d/ -f1 | xargs)"
done
unload
