#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# tick_sleep SECONDS: sleeps by the guest's timer ticks, as the kernel's own timeouts are counted.
# A kernel with a periodic tick never makes up for those that a busy host makes it miss.

count_hundredths() {
	{ read -r _ && read -r _ user nice system idle iowait irq softirq steal _; } </proc/stat
	hundredths=$((user + nice + system + idle + iowait + irq + softirq + steal))
}

count_hundredths
# Each of the eight is rounded down.
end=$((hundredths + $1 * 100 + 8))
while [ $hundredths -lt $end ]; do
	usleep $(((end - hundredths) * 10000))
	count_hundredths
done
