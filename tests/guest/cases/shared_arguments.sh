# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# kctf_find_arg() refuses a shared name, whether or not the archive has counts of symbols.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

installed=/lib/modules/$(uname -r)/ctf

# first_arg MODULE FUNCTION
first_arg() {
	insmod /kctf_holder.ko module="$1" symbol="$2" && reclaim || exit
	cat /sys/module/kctf_holder/parameters/first_arg
	rmmod kctf_holder
}

# The module has a static vfs_readv, as vmlinux has, and its installed types leave it out.
mkdir -p "$installed" || exit
cp /no-functions.ctf "$installed/kctf_described.ctf"
succeeds "the kernel has several m_show" test "$(grep -c ' m_show$' /proc/kallsyms)" -gt 1

cp /sys/kernel/btf/vmlinux /tmp/raw && ctftool build --btf /tmp/raw -o /tmp/uncounted || exit
load archive=/tmp/uncounted
is "with no counts and no symbol table, nothing shows that a name is not shared" "failed failed" \
	"$(first_arg vmlinux m_show) $(first_arg vmlinux vfs_read)"
succeeds "its types are still served" cat vmlinux/func/m_show
unload
ctftool adopt -o /tmp/uncounted /tmp/uncounted || exit
for file in "$archive" /tmp/uncounted; do
	load archive="$file"
	insmod /kctf_described.ko || exit
	is "${file##*/}: a shared name is refused, and no other" "shared found found" \
		"$(first_arg vmlinux m_show) $(first_arg vmlinux vfs_read) $(first_arg vmlinux vfs_readv)"
	is "${file##*/}: so is one that a module shares with vmlinux" "shared found" \
		"$(first_arg kctf_described vfs_readv) $(first_arg kctf_described vfs_read)"
	rmmod kctf_described
	unload
done
