# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2154 # checks.sh sets the variables
#
# Prepares the next boot for bad_archive.sh. kctf is left with a deleted file open.

echo rubbish >"$archive.new" && mv "$archive.new" "$archive"
