# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# A module lists only what it defines, and still answers from its whole view.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

# names DIRECTORY...
names() {
	find "$@" -type f | sed 's,.*/,,' | sort -u
}

# listed MODULE: the structs in its view, by ctftool.
listed() {
	ctftool -m "$1" list --kind struct | awk '{ sub(/___[0-9]+$/, "", $2); print $2 }' | sort -u
}

# shellcheck disable=SC2119 # no module parameter
load
names vmlinux/struct >/vmlinux
names loop/struct >/own
is "vmlinux lists all that it has" "" "$(listed vmlinux | comm -3 - /vmlinux)"
is "a module lists what vmlinux lacks" "" "$(listed loop | comm -13 /vmlinux - | comm -23 - /own)"
is "and not what it takes from vmlinux" loop_device "$(grep -x -e loop_device -e task_struct /own)"
is "a built-in module lists nothing" "" "$(names "${built_in:?}/struct")"
is "what is not listed is still answered" "$(cat vmlinux/sizeof/task_struct)" \
	"$(cat "$built_in/sizeof/task_struct")"
succeeds "in a module too" cmp loop/struct/task_struct vmlinux/struct/task_struct
fails "no option brings the rest back" "Invalid argument" mount -t ctffs -o list=all none /mnt
unload
