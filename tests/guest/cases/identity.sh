# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Types that describe other code are not served.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

refused "another kernel's archive" /other-kernel "Linux $(cat /other-release) *Linux $(uname -r) "
refused "the archive of another build" /other-build "build ID [0-9a-f]*build ID [0-9a-f]"
refused "false layouts, with the right build ID" /shuffled "RANDSTRUCT*inode has i_private at"
refused "another layout, with no build ID" /other-layout "task_struct has pid at 4*$(uname -r)"
refused "an object with one struct" /toy.o "does not describe a kernel*only 0 of"
cp "$archive" /tmp/right
cp /other-build "$archive"
fails "ctftool refuses it too" "but this is Linux" ctftool sizeof int
cp /tmp/right "$archive"
is "ctftool uses the installed archive while kctf is not loaded" 4 "$(ctftool sizeof int)"

for file in "$archive" /no-ids; do
	label=${file##*/}
	insmod /loop.ko || exit
	load archive="$file"
	is "$label: a replacement that was loaded first is stale" stale "$(cat loop/state)"
	rmmod loop
	is "$label: unloading it ends that" dormant "$(cat loop/state)"

	insmod /real-loop.ko || exit
	succeeds "$label: the described build is answered" cat loop/sizeof/loop_device
	succeeds "$label: by ctftool too" ctftool -m loop sizeof loop_device
	exec 3<loop/sizeof/loop_device
	rmmod loop

	insmod /loop.ko || exit
	is "$label: a replacement that is loaded later is stale" stale "$(cat loop/state)"
	fails "$label: it is not answered from the old types" "Stale" cat loop/sizeof/loop_device
	fails "$label: nor by ctftool" "stale" ctftool -m loop sizeof loop_device
	fails "$label: nor through the API" "Stale" insmod /kctf_holder.ko module=loop
	is "$label: it is stale alone" loop "$(modules_in_state stale)"
	exec 3<&-
	rmmod loop
	unload
done
