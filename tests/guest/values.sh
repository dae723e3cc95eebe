# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Sourced by the scripts that read values. They start in the directory of vmlinux.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

values=/sys/kernel/ctf/values
# shellcheck disable=SC2034 # for the scripts
own=$values/kctf_specimen

load_values() {
	insmod /kctf_values.ko && mount -t ctfvalues none $values && cd $values/vmlinux || exit
}

# gives NAME EXPECTED EXPRESSION [MODULE]: from both the file and ctftool.
gives() {
	is "$1" "$2" "$(cat "$values/${4:-vmlinux}/$3" 2>&1)"
	is "$1, by ctftool" "$2" "$(ctftool print -m "${4:-vmlinux}" "$3" 2>&1)"
}

# refuses NAME FILE ERRNO REASON
refuses() {
	fails "$1" "$3" cat "$2"
	matches "$1, and error_log says why" "*: *$4*" "$(tail -n 3 $values/error_log | head -n 1)"
}

# shellcheck disable=SC2119 # no module parameter
load
load_values
