# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2016 # the dollars are the tracer's
#
# The sample tracer and the tutorial's module.

# shellcheck source=tests/guest/tracing.sh
. /tracing.sh

trace 'vfs_read $1->f_path.dentry->d_name.name $3'
dd if=/tmp/really-read of=/dev/null bs=123 count=1 2>/dev/null
matches "it names a file that vmlinux read" \
	'*vfs_read: $1->f_path.dentry->d_name.name="really-read" $3=123*' "$(traced)"

trace 'vfs_read $1->f_path.dentry->d_name $retval $1->f_op->read_iter'
dd if=/tmp/really-read of=/dev/null count=1 2>/dev/null
matches "it gives results, structs and function pointers" \
	'*.len = 11*.name = "really-read"} $retval=10 $1->f_op->read_iter=*_read_iter*' "$(traced)"

for module in /fat.ko /vfat.ko /real-loop.ko /nls_*.ko; do
	insmod "$module" || exit
done
dd if=/dev/zero of=/tmp/disk bs=1M count=4 2>/dev/null
mkdosfs /tmp/disk >/dev/null && mount -o loop -t vfat /tmp/disk /mnt || exit
echo text >/mnt/on-fat
is "the module's types are dormant" dormant "$(cat fat/state)"
trace 'fat_file_release $2->f_path.dentry->d_name.name
	container_of($1, struct msdos_inode_info, vfs_inode)->i_attrs
	((struct fat:msdos_sb_info *)$1->i_sb->s_fs_info)->options.isvfat'
is "tracing it imports them" imported "$(cat fat/state)"
cat /mnt/on-fat >/dev/null
matches "it names a file that the module read" '*name="on-fat" *i_attrs=32 *isvfat=1' "$(traced)"
trace 'vfs_read *$1->f_inode->i_sb->s_type'
head -n 1 /mnt/on-fat /proc/uptime >/dev/null
matches "it follows strings of a module, and of vmlinux" '*{.name = "vfat"*{.name = "proc"*' "$(traced)"
umount /mnt

trace 'vfs_write *$2'
echo text >/dev/null
matches "it does not read user memory" '*vfs_write: \*$2=<-[E1]*>*' "$(traced)"

trace 'vfs_read ((struct file *)$3)->f_inode->i_ino *$2'
dd if=/tmp/really-read of=/dev/null count=1 2>/dev/null
matches "it survives bad pointers" '*i_ino=<-[E1]*> \*$2=<-[E1]*>*' "$(traced)"

trace 'copy_from_kernel_nofault $3'
trace 'vfs_read $1->f_pos'
dmesg -c >/dev/null
head -n 1 /proc/uptime >/dev/null
matches "it can probe what kctf itself calls" '*vfs_read: $1->f_pos=0*' "$(traced)"
matches "and counts the calls that this hides" '*lines were lost*' "$(dmesg)"

trace 'vfs_read (u8)$3'
dd if=/tmp/really-read of=/dev/null bs=258 count=1 2>/dev/null
matches "it casts to u8" '*(u8)$3=2*' "$(traced)"

case $(uname -m) in
aarch64) getpid=__arm64_sys_getpid switch=cpu_switch_to ;;
*) getpid=__x64_sys_getpid switch=__switch_to ;;
esac
succeeds "a function with two names is found by either" trace vmlinux:$getpid
rejects "but a module's is not vmlinux's" vmlinux:fat_file_release "vmlinux has no such function"
trace clear
rejects "a return probe on a switch of tasks is refused" "$switch"' $retval' \
	"$switch: cannot be probed"

rejects "a bad path is blamed" 'vfs_read $1->f_path.dentyr' 'at "dentyr": no such member'
rejects "a bad parameter is blamed" 'vfs_read $fiel' 'vfs_read: $fiel: *parameter'
rejects "so is a number past the last" 'vfs_read $5' 'has fewer parameters'
rejects "and before the first" 'vfs_read $0' 'numbered from 1'
rejects "and a result that is void" 'kfree $retval' 'returns nothing'
rejects "a bad function is blamed" 'nosuch $1' 'nosuch: cannot be probed'
fails "only root can read the trace" denied su user -c 'cat /proc/kctf_trace'

insmod /watch_opens.ko || exit
dmesg -c >/dev/null
cat /tmp/really-read >/dev/null
rmmod watch_opens
matches "the tutorial's module works" '*opened really-read, of 10 bytes: {*' "$(dmesg)"

rmmod kctf_trace
unload
