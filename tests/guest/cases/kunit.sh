# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Runs the KUnit suites, whose results are in the log.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

[ ! -e /kctf_starve.ko ] || prepare_faults
# shellcheck disable=SC2119 # no module parameter
load
reclaim
insmod /kctf_test.ko && rmmod kctf_test || exit
unload
