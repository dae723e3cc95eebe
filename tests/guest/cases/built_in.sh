# shellcheck shell=sh
#
# kctf as part of vmlinux. $at_boot says what the initramfs had where the archive belongs: the
# "archive", "nothing", or one for "another build". The right one is /good.ctfa.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

rescan() {
	echo 1 >/sys/kernel/ctf/rescan
}

mount -t ctffs none $types && cd $types || exit
# shellcheck disable=SC2154 # the test sets it
case $at_boot in
archive) matches "it loads at boot" "loaded $archive;*" "$(kctf_log)" ;;
nothing) matches "it says what it waits for" "there is no $archive yet;*rescan" "$(kctf_log)" ;;
*) matches "it refuses another build's" "$archive: *build ID*rescan" "$(kctf_log)" ;;
esac

if [ "$at_boot" != archive ]; then
	is "with $at_boot, it is empty" "rescan types values" "$(cd .. && echo *)$(ls)"
	fails "with $at_boot, lookups fail" "No such file" cat vmlinux/sizeof/int
	mkdir -p "${archive%/*}"
	head -c 100000 /good.ctfa >"$archive"
	fails "a rescan fails on a bad archive" "Bad message" rescan
	matches "and logs why" "$archive: *" "$(kctf_log)"
	insmod /real-loop.ko || exit
	cp /good.ctfa "$archive"
	succeeds "a rescan loads a good one" rescan
fi

succeeds "with $at_boot, archive is the file" cmp /good.ctfa ../archive
is "with $at_boot, source is its path" "$archive" "$(cat ../source)"
rm "$archive"
succeeds "with $at_boot, a later rescan does not need it" rescan
is "with $at_boot, vmlinux answers" 16 "$(cat vmlinux/sizeof/list_head)"
matches "with $at_boot, a module answers" "struct loop_device {*" "$(cat loop/struct/loop_device)"
is "with $at_boot, ctftool answers" "$(cat vmlinux/sizeof/inode)" "$(ctftool sizeof inode)"

insmod /kctf_trace.ko || exit
# shellcheck disable=SC2016 # the dollar is the tracer's
echo 'vfs_read $1->f_path.dentry->d_name.name' >/proc/kctf_trace
head -n 1 /etc/passwd >/dev/null
matches "with $at_boot, a module can use the API" '*name="passwd"*' "$(cat /proc/kctf_trace)"

mount -t ctfvalues none ../values || exit
is "with $at_boot, ctfvalues answers" '"cat"' "$(cat '../values/vmlinux/current->comm')"
is "and names a variable without KALLSYMS_ALL" '"swapper/0"' "$(cat ../values/vmlinux/init_task.comm)"
