# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Running out of memory, at each point of each operation.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

prepare_faults
reclaim
shows "each failed allocation gives ENOMEM, and a second try works" /stress starve /small.ctfa
is "no dict was taken for corrupt" "" "$(kctf_log | grep unusable)"
