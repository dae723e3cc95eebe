#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# foreign_zlib.sh ARCH: print the path of libz.a for a Debian architecture, first
# unpacking it if the cache does not have it. Debian 12's links on later releases too.
set -euo pipefail

# shellcheck source=tests/guest/apt.sh
. "$(dirname "$(realpath "$0")")/../guest/apt.sh"

architecture=$1

unpack_zlib() {
	use_apt bookworm "$architecture"
	unpack "$1" zlib1g-dev
}

fill_once "$cache/zlib-$architecture" unpack_zlib
find "$cache/zlib-$architecture" -name libz.a
