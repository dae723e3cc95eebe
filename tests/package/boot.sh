#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Runs as a service in a Debian guest, on each of its two boots. The package was
# installed in a chroot before the first.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

as_user() {
	setpriv --reuid=1000 --regid=1000 --clear-groups "$@"
}

# Microseconds from boot until a unit became active.
active_since() {
	systemctl show --value -p ActiveEnterTimestampMonotonic "$1"
}

wait_for_mount() {
	for _ in $(seq 100); do
		[ -e $types/vmlinux ] && return
		sleep 0.2
	done
	return 1
}

leftovers() {
	find /lib/modules /var/lib/dkms /var/lib/kctf /usr/src -name '*kctf*' -o -name '*.ctfa' \
		2>/dev/null
}

working_boot() {
	matches "a user reads a vmlinux type" "struct task_struct {*" \
		"$(as_user cat $types/vmlinux/struct/task_struct)"
	matches "a user reads an xfs type" "struct xfs_inode {*" \
		"$(as_user cat $types/xfs/struct/xfs_inode)"
	succeeds "a user asks ctftool" as_user ctftool -m ext4 sizeof ext4_inode_info
	succeeds "tracer authors have the header" grep -q kctf_dict_get /usr/include/linux/kctf.h
	succeeds "and the symbols" grep -q kctf_dict_get "/var/lib/kctf/$(uname -r)/Module.symvers"
	mounted=$(active_since sys-kernel-ctf-types.mount)
	succeeds "ctffs was mounted before sysinit.target" \
		test "$mounted" -gt 0 -a "$mounted" -le "$(active_since sysinit.target)"

	umount $types && rmmod kctf && udevadm settle || exit
	modprobe kctf
	is "modprobe by hand mounts ctffs" 4 "$(cat $types/vmlinux/sizeof/int)"
	udevadm settle && sleep 2
	is "and only once" 1 "$(grep -c ctffs /proc/mounts)"
	umount $types && rmmod kctf && udevadm settle || exit
	insmod "$(modinfo -n kctf)"
	succeeds "so does insmod, through udev" wait_for_mount
	is "no unit of kctf has failed" "" "$(systemctl --failed --no-legend | grep ctf)"

	echo rubbish >"$archive"
}

broken_boot() {
	is "a bad archive does not stop the boot" active "$(systemctl is-active basic.target)"
	is "nor fail a unit" "" "$(systemctl --failed --no-legend | grep ctf)"
	matches "the log says why" "*vmlinux.ctfa: *not CTF*" "$(dmesg)"

	mkdir -p /lib/modules/9.9/build && touch /lib/modules/9.9/modules.builtin
	echo 'all:; false' >/lib/modules/9.9/build/Makefile
	echo rubbish >/boot/vmlinuz-9.9
	output=$(/etc/kernel/postinst.d/kctf 9.9 /boot/vmlinuz-9.9 2>&1)
	matches "a kernel that kctf cannot serve still installs" "0 *no BTF*cannot build*" "$? $output"
	/etc/kernel/prerm.d/kctf 9.9
	rm -r /lib/modules/9.9 /boot/vmlinuz-9.9

	# Without headers, kctf-setup does not spend minutes on the module again.
	mv "/lib/modules/$(uname -r)/build" /tmp
	kctf-setup add >/dev/null 2>&1
	is "an archive that someone else wrote is left alone" rubbish "$(cat "$archive")"
	rm "$archive"
	kctf-setup add >/dev/null 2>&1
	exec 3<$types/vmlinux/struct/list_head
	umount --lazy $types && kctf-setup add >/dev/null 2>&1
	is "setting up again, as an upgrade does, mounts ctffs again" 4 "$(cat $types/vmlinux/sizeof/int)"
	succeeds "the package is removed while the module is in use" dpkg --remove kctf
	is "nothing that it generated is left" "" "$(leftovers)"
	matches "the reader is undisturbed" "struct list_head {*" "$(cat <&3)"
	exec 3<&-
	succeeds "the module then unloads" rmmod kctf
}

if [ -e /booted ]; then
	broken_boot
else
	touch /booted
	working_boot
fi
echo "verdict: status 0, taint $(cat /proc/sys/kernel/tainted)"
