# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# A leak shows as a warning from allocation profiling, which fails the run.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

head -c 100000 "$archive" >/tmp/truncated
: >/tmp/empty
mkfifo /tmp/fifo
rm "$archive"

refused "a missing default archive" "" "no such file"
refused "a missing archive" /tmp/absent "no such file"
refused "an empty file" /tmp/empty "empty"
refused "a directory" /tmp "not a regular file"
refused "a FIFO" /tmp/fifo "not a regular file"
refused "a script" /init "not CTF"
refused "a program" /bin/busybox "no CTF"
truncate -s 257M /tmp/huge
refused "a file past the limit" /tmp/huge "over 256 MiB"
refused "a zlib bomb" /bomb "does not hold"
refused "a truncated archive" /tmp/truncated "truncated"
refused "a corrupt parent" /bad-shared_ctf "checksum is wrong"

load archive=/bad-loop
kctf_log >/dev/null
is "a corrupt child is dormant until it is used" dormant "$(cat loop/state)"
fails "it fails with EBADMSG" "Bad message" cat loop/sizeof/int
fails "and does so again" "Bad message" cat loop/struct/loop_device
matches "its state says why" "failed: *checksum is wrong*" "$(cat loop/state)"
fails "ctftool honours it" "failed: *checksum is wrong" ctftool -m loop sizeof int
is "that is logged once" 1 "$(kctf_log | wc -l)"
succeeds "other modules still answer" cat fat/sizeof/msdos_sb_info vmlinux/sizeof/int
is "it fails alone" loop "$(modules_in_state failed)"
unload
