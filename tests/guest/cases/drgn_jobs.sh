# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Gives drgn something to look at, prints what it finds, and has QEMU dump the guest to $core.

# shellcheck source=tests/guest/checks.sh
. /checks.sh
# shellcheck source=tests/guest/drgn_setup.sh
. /drgn_setup.sh

for module in qemu_fw_cfg pktgen loop; do
	insmod /$module.ko || exit
done
[ ! -e /sleeper.ko ] || insmod /sleeper.ko || exit
insmod /dummy.ko numdummies=2 && ip link set dummy1 mtu 1234 || exit
head -c 100000 /dev/zero >/tmp/backing && losetup -o 8192 /dev/loop3 /tmp/backing || exit
sleep 10000 123 7</tmp/backing &
subject=$!
mkdir -p /sys/fs/cgroup/one/two && echo $subject >/sys/fs/cgroup/one/two/cgroup.procs || exit

echo "subject: $subject"
echo "live: $(drgn -k /drgn_jobs.py $subject 2>&1)"
dump_memory "${core:?}"
echo "load: $(cat /proc/loadavg)"
