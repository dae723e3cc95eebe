# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Gives a debugger something to find, says what that is, and crashes.

insmod /loop.ko max_part=3 && insmod /dummy.ko numdummies=2 || exit
[ ! -e /sleeper.ko ] || insmod /sleeper.ko || exit
head -c 1000000 /dev/zero >/tmp/backing && losetup -o 8192 /dev/loop3 /tmp/backing || exit
mkswap /dev/loop3 >/dev/null && swapon /dev/loop3 || exit
echo 4321 >/proc/sys/fs/lease-break-time || exit
sleep 10000 7</tmp/backing &
echo "sleeper: $!"
echo "crasher: $$"
echo "modules: $(cut -d ' ' -f 1 /proc/modules | xargs)"
echo "init_task: 0x$(grep ' init_task$' /proc/kallsyms | cut -d ' ' -f 1)"

/tools/run kexec --kexec-syscall-auto -p /vmlinuz --initrd=/second \
	--append="console=${console:?} nr_cpus=1 reset_devices irqpoll panic=-1 no_timer_check" || exit
echo "the last words" >/dev/kmsg
echo c >/proc/sysrq-trigger
