# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# With the packages installed, drgn and a user's program find the kernel's types.

# drgn warns of a module that it meets half loaded.
udevadm settle
is "drgn -k works, and warns of nothing" "systemd" \
	"$(drgn -k -e 'print(find_task(1).comm.string_().decode())' 2>&1)"
# init may wake, and change its stack, while drgn reads the unwinder's tables.
sleep 1000 &
matches "and unwinds a stack" "*schedule*entry_SYSCALL_64*" \
	"$(drgn -k -e "print(stack_trace($!))" 2>&1)"
kill $!
matches "and gives the log" "*Linux version $(uname -r)*" \
	"$(drgn -k -e 'print(get_dmesg().decode())' 2>&1 | head -n 5)"
is "a user's program asks libkctf" "$(cat "$types/vmlinux/offsetof/task_struct.comm")" \
	"$(setpriv --reuid=1000 --regid=1000 --clear-groups /example 2>&1)"
