# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Runs the tests of drgn's Linux helpers, from drgn's source package.

# shellcheck source=tests/guest/drgn_setup.sh
. /drgn_setup.sh

cp /bin/busybox /debian/usr/bin && ln -s usr/bin /debian/bin || exit
chroot /debian /bin/busybox --install -s /bin
# The tests load what they need with this; it is loaded here instead.
rm /debian/bin/modprobe
printf '#!/bin/sh\n' >/debian/bin/modprobe && chmod +x /debian/bin/modprobe || exit
ip link set lo up
for module in /modules/*.ko /debian/drgn_test.ko; do
	insmod "$module" || exit
done
mount -t tmpfs none /debian/tmp && mkdir /debian/dev/shm || exit
DRGN_RUN_LINUX_KERNEL_TESTS=1 DRGN_TEST_KMOD=/drgn_test.ko chroot /debian \
	sh -c 'cd /source && python3 -m unittest discover -v -t . -s tests/linux_kernel/helpers'
exit 0
