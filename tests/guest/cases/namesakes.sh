# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2016 # the dollars are the tracer's
#
# Functions that share a name, judged by /proc/kallsyms. The archive that ctftool makes from
# an image has the counts; the second half uses one that has only a symbol table.

# shellcheck source=tests/guest/tracing.sh
. /tracing.sh

# Prints "NAME COUNT" for each function in the types whose name vmlinux has $1 times.
from_kallsyms() {
	awk 'NF == 3 { count[$3]++ } END { for (name in count) if (count[name] '"$1"') print name, count[name] }' \
		/proc/kallsyms | sort | while read -r name count; do
		[ ! -e "vmlinux/func/$name" ] || echo "$name $count"
	done
}

# Rewrites the counts in such a list with those that ctffs gives, in a comment or by its lines.
from_ctffs() {
	while read -r name symbols; do
		count=0
		while read -r line; do
			case $line in
			*"shared by "*) line=${line#*shared by } count=${line%% *} ;;
			# The types may also have functions that were inlined away.
			*";") count=$((count + (count < symbols))) ;;
			esac
		done <"vmlinux/func/$name"
		echo "$name $count"
	done <"$1"
}

from_kallsyms '> 1' >/tmp/shared
from_kallsyms '== 1 && name ~ /^(vfs|tcp|xen)_/' >/tmp/single
shows "the kernel has shared names" sh -c 'wc -l </tmp/shared; grep -q "^m_show " /tmp/shared'
m_shows=$(grep -c ' m_show$' /proc/kallsyms)

check_counts() {
	is "$1: ctffs counts each shared name" "" "$(from_ctffs /tmp/shared | diff - /tmp/shared)"
	is "$1: and calls no other shared" "" "$(from_ctffs /tmp/single | diff - /tmp/single)"
	matches "$1: show says so" "*shared by $m_shows symbols*" "$(ctftool show m_show)"
	is "$1: in the same words" "$(cat vmlinux/func/m_show)" "$(ctftool show m_show)"
	rejects "$1: the tracer refuses it" 'm_show $m->index' "shared by $m_shows symbols"
	rejects "$1: with no expression too" m_show "shared by $m_shows symbols"
	insmod /kctf_holder.ko symbol=m_show || exit
	is "$1: the API says so" 1 "$(cat /sys/module/kctf_holder/parameters/is_shared)"
	rmmod kctf_holder
}

check_counts "with counts"
rmmod kctf_trace
unload

cp /sys/kernel/btf/vmlinux /tmp/raw
ctftool build --btf /tmp/raw -o /tmp/uncounted && ctftool adopt -o /tmp/uncounted /tmp/uncounted &&
	chmod a+r /tmp/uncounted || exit
load archive=/tmp/uncounted
insmod /kctf_trace.ko || exit
check_counts "without counts"
reclaim
matches "counts come back after memory pressure" "*shared by $m_shows *" "$(cat vmlinux/func/m_show)"
matches "any user gets them" "*shared by $m_shows *" "$(su user -c 'ctftool show m_show')"

# The module has a static vfs_readv, as vmlinux has, and its installed types leave it out.
insmod /kctf_described.ko && mkdir -p "/lib/modules/$(uname -r)/ctf" || exit
cp /no-functions.ctf "/lib/modules/$(uname -r)/ctf/kctf_described.ctf"
echo 1 >/sys/kernel/ctf/rescan
matches "a prototype that a module borrows is marked" "*The type is vmlinux's*" \
	"$(cat kctf_described/func/vfs_readv)"
matches "by ctftool too" "*The type is vmlinux's*" "$(ctftool -m kctf_described show vfs_readv)"
rejects "the tracer asks which is meant" 'vfs_readv $1' "write MODULE:FUNCTION"
rejects "it will not use the borrowed one" 'kctf_described:vfs_readv $1' "may be a namesake's"
succeeds "it takes vmlinux's own" trace 'vmlinux:vfs_readv $1'
rmmod kctf_trace kctf_described
unload
