# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Only the last part of drgn_uses.sh, which is the one that differs most between drgns.

# shellcheck source=tests/guest/drgn_setup.sh
. /drgn_setup.sh

drgn -k /drgn_reloads.py "$(cat /steps)"
