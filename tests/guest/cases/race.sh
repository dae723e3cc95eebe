# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Everything at once. The harness sets $times and $backing.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

ask_compiler
ctftool show task_struct >/long
loop_size=$(ctftool -m loop sizeof loop_device)
ctftool install /loop.ko || exit
insmod /kctf.ko backing="${backing:?}" || exit
reclaim

is "the guest has two CPUs" 2 "$(nproc)"
shows "every answer is right while all else races" \
	/stress race "${times:?}" "$loop_size" "/lib/modules/$(uname -r)/ctf/installed.ctf" \
	backing="$backing"
succeeds "nothing is left holding kctf" rmmod kctf
