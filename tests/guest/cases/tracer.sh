# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2016 # the dollars are the tracer's
#
# The sample tracer and the tutorial's module, on a kernel with BTF.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

trace() {
	echo "$1" >/proc/kctf_trace
}

# Stops tracing, and prints what was traced.
traced() {
	trace clear
	cut -d' ' -f2- /proc/kctf_trace
}

# rejects NAME COMMAND MESSAGE
rejects() {
	dmesg -c >/dev/null
	trace "$2" 2>/dev/null
	matches "$1" "1 *$3*" "$? $(dmesg)"
}

# shellcheck disable=SC2119 # no module parameter
load
insmod /kctf_trace.ko || exit
echo 'some text' >/tmp/really-read

trace 'vfs_read $file->f_path.dentry->d_name.name $3'
dd if=/tmp/really-read of=/dev/null bs=123 count=1 2>/dev/null
matches "it names a file that vmlinux read" \
	'*vfs_read: $file->f_path.dentry->d_name.name="really-read" $3=123*' "$(traced)"

trace 'vfs_read $1->f_path.dentry->d_name $retval $file->f_op->read_iter'
dd if=/tmp/really-read of=/dev/null count=1 2>/dev/null
matches "it gives results, structs and function pointers" \
	'*.len = 11*.name = "really-read"} $retval=10 $file->f_op->read_iter=*_read_iter*' "$(traced)"

insmod /fat.ko && insmod /vfat.ko && insmod /real-loop.ko && insmod /nls_cp437.ko &&
	insmod /nls_ascii.ko || exit
dd if=/dev/zero of=/tmp/disk bs=1M count=4 2>/dev/null
mkdosfs /tmp/disk >/dev/null && mount -o loop -t vfat /tmp/disk /mnt || exit
echo text >/mnt/on-fat
is "the module's types are dormant" dormant "$(cat fat/state)"
trace 'fat_file_release $filp->f_path.dentry->d_name.name
	container_of($inode, struct msdos_inode_info, vfs_inode)->i_attrs
	((struct fat:msdos_sb_info *)$1->i_sb->s_fs_info)->options.isvfat'
is "tracing it imports them" imported "$(cat fat/state)"
cat /mnt/on-fat >/dev/null
matches "it names a file that the module read" '*name="on-fat" *i_attrs=32 *isvfat=1' "$(traced)"
umount /mnt

trace 'tcp_setsockopt $optname $optlen $optval.is_kernel'
/setsockopt
is "a struct passed by value shifts later arguments" \
	'tcp_setsockopt: $optname=1 $optlen=12 $optval.is_kernel=false' "$(traced)"

trace 'ksys_mmap_pgoff $len $pgoff'
/setsockopt
matches "a sixth argument" '*$len=12288 $pgoff=5*' "$(traced)"

trace 'vfs_read ((struct file *)$count)->f_inode->i_ino *$buf'
dd if=/tmp/really-read of=/dev/null count=1 2>/dev/null
matches "it survives bad pointers" '*i_ino=<-EFAULT> \*$buf=<-EFAULT>*' "$(traced)"

trace 'vsnprintf $fmt'
cat /proc/uptime >/dev/null
matches "it can probe what kctf itself calls" '*vsnprintf: $fmt="%lu.%02lu*' "$(traced)"

clone=$(grep ' t [a-z0-9_]*\.isra\.0$' /proc/kallsyms | grep -v pfx | cut -d' ' -f3 |
	grep -m1 ext4)
rejects "a clone is refused" "$clone"' $1' "compiler's clone"
rejects "a bad path is blamed" 'vfs_read $file->f_path.dentyr' 'at "dentyr": no such member'
rejects "a bad parameter is blamed" 'vfs_read $fiel' '$fiel: no such'
rejects "a bad function is blamed" 'nosuch $1' 'nosuch: cannot be probed'
fails "only root can read the trace" denied su user -c 'cat /proc/kctf_trace'

insmod /watch_opens.ko || exit
dmesg -c >/dev/null
cat /tmp/really-read >/dev/null
rmmod watch_opens
matches "the tutorial's module works" '*opened really-read, of 10 bytes: {*' "$(dmesg)"

mount -t securityfs none /sys/kernel/security
echo confidentiality >/sys/kernel/security/lockdown || exit
rejects "it honours lockdown" 'vfs_read $3' Lockdown
fails "and then gives out nothing" "not permitted" cat /proc/kctf_trace
rmmod kctf_trace
unload
