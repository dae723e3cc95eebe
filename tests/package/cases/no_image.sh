# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# After bad_archive.sh: the running kernel has no usable image, so its own BTF stands in.

release=$(uname -r)

# falls_back NAME CAUSE
falls_back() {
	matches "$1 gives way to /sys/kernel/btf" "*$2*/sys/kernel/btf instead*" \
		"$(kctf-setup add 2>&1)"
	matches "$1: kctf then loads, with the modules' types" "struct xfs_inode {*" \
		"$(cat "$types/xfs/struct/xfs_inode")"
	udevadm settle && umount "$types" && rmmod kctf && udevadm settle && rm "$archive"
}

# does_not_fall_back NAME COMMAND...
does_not_fall_back() {
	place=$1
	shift
	fails "$place does not use its host's BTF" "has no archive" "$@" kctf-setup add "$release"
}

echo rubbish >"/boot/vmlinuz-$release"
falls_back "an unreadable image" "no BTF"
rm "/boot/vmlinuz-$release"
falls_back "a missing image" "no image"

mount -t tmpfs none /mnt && mount --make-rprivate / && cp -P /bin /lib /lib64 /sbin /mnt || exit
for directory in dev etc proc run sys usr var; do
	mkdir /mnt/$directory && mount --rbind /$directory /mnt/$directory || exit
done
does_not_fall_back "a chroot" chroot /mnt
does_not_fall_back "a chroot with its own processes" unshare --root=/mnt --pid --fork --mount-proc
echo lxc >/run/systemd/container
does_not_fall_back "a container"
rm /run/systemd/container
umount --lazy /mnt
