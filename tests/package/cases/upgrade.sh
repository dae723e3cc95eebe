# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# The released package is installed and running, and /kctf.deb replaces it.

loaded_build() {
	od -An -tx1 /sys/module/kctf/notes/.note.gnu.build-id
}

is "the released module is loaded, and ctffs mounted" 4 "$(cat "$types/vmlinux/sizeof/int")"
released=$(loaded_build)
output=$(dpkg -i /kctf.deb /ctftool.deb 2>&1)
matches "the package is upgraded" "0 *over (0.2)*" "$? $output"
is "with no complaint from kctf" "" \
	"$(echo "$output" | grep -E '^(kctf-setup|ctftool):' | grep -vE ': (making|building) ')"
succeeds "another module is loaded at once" test "$(loaded_build)" != "$released"
is "with its archive on disk" file "$(cat /sys/module/kctf/parameters/backing)"
matches "and ctffs answers" "struct xfs_inode {*" "$(cat "$types/xfs/struct/xfs_inode")"
