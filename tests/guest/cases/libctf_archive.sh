# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Archives that libctf linked, in which vmlinux is a real child.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

ask_compiler
for archive in plain padded; do
	load archive=/$archive.ctfa
	is "$archive: no child is imported at load" "" "$(modules_in_state imported)"
	is "$archive: the parent is no module" "" "$(find . -maxdepth 1 -name '*shared*' -o -name '*#*')"
	succeeds "$archive: a module's own type" cat ext2/sizeof/ext2_inode_info
	is "$archive: that imported its view only" "ext2 vmlinux" \
		"$(grep -l imported ext2/state fat/state loop/state vmlinux/state | cut -d/ -f1 | xargs)"
	is "$archive: sizes and offsets are the compiler's" "" "$(wrong_answers /expected)"
	matches "$archive: a module sees into the vmlinux child" "struct n_tty_data {*" \
		"$(cat ext2/struct/n_tty_data)"
	matches "$archive: functions" "ssize_t vfs_read(*" "$(cat ext2/func/vfs_read)"
	succeeds "$archive: a built-in module has vmlinux's view" cat configfs/struct/configfs_dirent
	succeeds "$archive: and so it has for ctftool" ctftool -m configfs sizeof configfs_dirent
	unload
done

load archive=/bad-vmlinux.ctfa
fails "a corrupt vmlinux child fails" "Bad message" cat vmlinux/sizeof/int
succeeds "and modules still answer" cat ext2/sizeof/ext2_inode_info
unload
