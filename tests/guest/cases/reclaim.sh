# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# What the shrinker counts, and the order in which it frees.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

load backing=file
pages=/sys/module/kctf_squeezer/parameters/pages

address_of() {
	awk -v name="$1" '$3 == name && $4 == "[kctf]" { print "0x" $1 }' /proc/kallsyms
}

insmod /kctf_squeezer.ko count="$(address_of count_pages)" scan="$(address_of reclaim_idle)" || exit

with_parent=$(kctf_bytes)
reclaim
succeeds "the parent goes under pressure" test $(($(kctf_bytes) * 4)) -lt "$with_parent"
is "which leaves nothing to count" 0 "$(cat $pages)"

insmod /kctf_holder.ko module=loop || exit
is "what is held is not counted" 0 "$(cat $pages)"
rmmod kctf_holder
succeeds "but is once it is let go" test "$(cat $pages)" -gt 100

for module in fat ext2 vfat fat; do
	read -r _ <$module/sizeof/int
done
for left in "ext2 fat vfat" "fat vfat" fat; do
	echo 1 >$pages
	is "the least recently used goes first, leaving $left" "$left" \
		"$(grep -l imported loop/state ext2/state fat/state vfat/state | cut -d/ -f1 | xargs)"
done
unload
