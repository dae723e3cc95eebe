# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Sourced to give the manual's recipes something to find: two hung threads, and a TCP connection.

insmod /kctf_judge.ko || exit
until grep -qs '(holder) S' /proc/[0-9]*/stat; do :; done
# They hang on purpose, so a slow guest must not report them as a fault.
echo 0 >/proc/sys/kernel/hung_task_timeout_secs
/hang &
hung=$!
until [ "$(cat /proc/$hung/task/*/stat | grep -c ') D ')" = 2 ]; do :; done
ifconfig lo up || exit
httpd -f -p 127.0.0.1:8080 &
until grep -q ' 0A ' /proc/net/tcp; do :; done
# A running httpd would hang up on a silent client after a minute.
kill -STOP $!
sleep 10000 | nc 127.0.0.1 8080 &
until [ "$(grep -c ' 01 ' /proc/net/tcp)" = 2 ]; do :; done
