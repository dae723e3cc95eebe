# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# A kernel whose image cannot be read, and whose headers build nothing.

mkdir -p /lib/modules/9.9/build && touch /lib/modules/9.9/modules.builtin
echo 'all:; false' >/lib/modules/9.9/build/Makefile
echo rubbish >/boot/vmlinuz-9.9
output=$(/etc/kernel/postinst.d/kctf 9.9 /boot/vmlinuz-9.9 2>&1)
matches "a kernel that kctf cannot serve still installs" "0 *no BTF*cannot build*" "$? $output"
is "and does not get the running kernel's types" "" "$(find /lib/modules/9.9 -name '*.ctfa')"
/etc/kernel/prerm.d/kctf 9.9
rm -r /lib/modules/9.9 /boot/vmlinuz-9.9
