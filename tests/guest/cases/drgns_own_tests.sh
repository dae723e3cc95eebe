# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Runs the tests of drgn's Linux helpers, from drgn's source package.

# shellcheck source=tests/guest/drgn_setup.sh
. /drgn_setup.sh

# The tests would load what they need with modprobe; it is loaded here instead.
rm /bin/modprobe && printf '#!/bin/sh\n' >/bin/modprobe && chmod +x /bin/modprobe || exit
for module in /modules/*.ko /drgn_test.ko; do
	insmod "$module" || exit
done
ip link set lo up && echo '127.0.0.1 localhost' >/etc/hosts || exit
mount -t tmpfs none /tmp && mount -t tracefs none /sys/kernel/tracing || exit
mkdir /dev/shm && cd /source || exit
DRGN_RUN_LINUX_KERNEL_TESTS=1 DRGN_TEST_KMOD=/drgn_test.ko \
	python3 -m unittest discover -v -t . -s tests/linux_kernel/helpers
exit 0
