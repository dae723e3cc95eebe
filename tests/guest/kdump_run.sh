#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Runs a program of /tools, whose libraries are newer than the guest's.
program=$1
shift
exec /tools/ld.so --library-path /tools "/tools/$program" "$@"
