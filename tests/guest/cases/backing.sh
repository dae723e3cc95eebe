# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# backing=file gives the answers of the archive as it was loaded, or an error.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

backing=/sys/module/kctf/parameters/backing

# After reclaim, so that all of it is read again.
answers() {
	reclaim
	cat $types/vmlinux/struct/task_struct $types/vmlinux/func/vfs_read \
		$types/loop/struct/loop_device /sys/kernel/ctf/archive 2>&1 | md5sum
}

change_disk() {
	dd if="/disk.$1" of=/disk bs=1M conv=notrunc 2>/dev/null
	reclaim && echo 1 >/proc/sys/vm/drop_caches
}

load
is "the default is a copy" memory "$(cat $backing)"
expected=$(answers)
fails "which cannot be given up later" "not supported" sh -c "echo file >$backing"
unload
fails "another backing is refused" "nvalid" insmod /kctf.ko backing=disk

cp "$archive" /loaded && chmod 600 /loaded || exit
load archive=/loaded backing=file
is "the file gives the same answers" "file $expected" "$(cat $backing) $(answers)"
reclaim
succeeds "also to a user who could not read it" su user -c "cat $types/loop/sizeof/loop_device"
is "a piece of it is read from any offset" "$(dd if=/loaded bs=4099 skip=7 count=3 2>/dev/null | md5sum)" \
	"$(dd if=/sys/kernel/ctf/archive bs=1 skip=28693 count=12297 2>/dev/null | md5sum)"
fails "it cannot be written to" "busy" sh -c 'echo >>/loaded'
echo other >/other && mv /other /loaded
is "replacing it changes no answer" "$expected" "$(answers)"
rm /loaded
is "nor does deleting it" "$expected" "$(answers)"
insmod /kctf_holder.ko module=loop type=loop_device || exit
size=$(cat loop/sizeof/loop_device)
succeeds "it can be closed while a view is held" sh -c "echo memory >$backing"
is "and that changes no answer" "memory $expected $size" \
	"$(cat $backing) $(answers) $(cat /sys/module/kctf_holder/parameters/size)"
rmmod kctf_holder
unload

# As switch_root does with an initramfs, this empties a filesystem and then leaves it.
mount -t ramfs none /mnt && cp "$archive" /mnt/a || exit
load archive=/mnt/a backing=file
rm /mnt/a && umount -l /mnt || exit
is "an archive outlives its ramfs" "$expected" "$(answers)"
unload

for module in ${filesystem_modules:?}; do
	insmod "/real-$module.ko" || exit
done
truncate -s 40M /disk && losetup /dev/loop0 /disk && mke2fs /dev/loop0 >/dev/null || exit
mount -t ext2 /dev/loop0 /mnt && cp "$archive" /mnt/a && cp "$archive" /mnt/b || exit
load archive=/mnt/a backing=file
rm /mnt/a
fails "a deleted file keeps its filesystem writable" "busy" mount -o remount,ro /mnt
echo memory >$backing
succeeds "until it is closed" mount -o remount,ro /mnt
unload

load archive=/mnt/b backing=file
fails "an open file keeps its filesystem mounted" "busy" umount /mnt
cp /disk /disk.sound && tr k K </disk.sound >/disk.spoiled || exit
kctf_log >/dev/null
change_disk spoiled
for file in $types/vmlinux/sizeof/int /sys/kernel/ctf/archive; do
	fails "a change beneath the filesystem fails $file" "Input/output error" md5sum "$file"
done
matches "and is logged" "*the archive has changed on disk*" "$(kctf_log)"
fails "such a file is not taken into memory" "Input/output error" sh -c "echo memory >$backing"
change_disk sound
is "the answers come back with the right bytes" "$expected" "$(answers)"

values=/sys/kernel/ctf/values
insmod /kctf_holder.ko module=vmlinux && insmod /kctf_values.ko || exit
mount -t ctfvalues none $values || exit
succeeds "a module's expression may name vmlinux's constant" cat $values/loop/PIDTYPE_PID
change_disk spoiled
succeeds "what is held needs no disk" cat "$values/vmlinux/current->pid"
fails "but does not stand in for a module" "Input/output error" cat "$values/loop/current->pid"
fails "nor a constant for what may be a variable" "Input/output error" cat $values/vmlinux/PIDTYPE_PID
change_disk sound
umount $values && rmmod kctf_values kctf_holder
unload
succeeds "unloading closes the file" umount /mnt
