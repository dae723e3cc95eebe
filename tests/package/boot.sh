#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Runs as a service in a Debian guest, and runs the scripts in cases/ that $CASES lists.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

for case in $(echo "$CASES" | tr , ' '); do
	# shellcheck source=/dev/null
	. "/cases/$case.sh"
done
echo "verdict: status 0, taint $(cat /proc/sys/kernel/tainted)"
