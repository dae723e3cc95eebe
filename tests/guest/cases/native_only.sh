# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# kctf.ko built with KCTF_DIALECTS=native.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

# shellcheck disable=SC2119 # no module parameter
load
is "it serves the archive" 16 "$(cat loop/sizeof/list_head)"
is "and native GNU v3 in a file" 16 "$(cat gnu_v3_le64/sizeof/sample)"
for module in gnu_v3_be32 gnu_v1_le64 illumos_v2_le64; do
	fails "it refuses $module" "Bad message" cat $module/sizeof/sample
done
matches "and names the option" "failed: *KCTF_DIALECTS=all" "$(cat gnu_v1_le64/state)"
unload
