# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# An archive from DWARF. /names has the symbols to ask about; the host judges the "at" lines.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

ask_compiler
# shellcheck disable=SC2119 # no module parameter
load
insmod /kctf_asker.ko || exit
is "sizes and offsets are the compiler's" "" "$(wrong_answers /expected)"
matches "a static variable" "char \*log_buf;*" "$(cat vmlinux/var/log_buf)"
matches "one that is only declared" "volatile long unsigned int jiffies;*" "$(cat vmlinux/var/jiffies)"
matches "a per-CPU one" "struct rq runqueues;*per-CPU*" "$(cat vmlinux/var/runqueues)"
matches "a module's" "* max_part;*" "$(cat loop/var/max_part)"
is "an aligned attribute" 64 "$(cat vmlinux/alignof/rq)"
awk 'NR == FNR { wanted[$1]; next } $3 in wanted && !$4 { print $1, $3 }' /names /proc/kallsyms |
	while read -r address name; do
		echo "$address" >/sys/module/kctf_asker/parameters/at
		# Under the sanitisers, a process for each would take far longer than the lookup.
		read -r answer </sys/module/kctf_asker/parameters/at
		echo "at $name $answer"
	done
