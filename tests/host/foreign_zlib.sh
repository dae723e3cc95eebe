#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# foreign_zlib.sh ARCH: print the path of libz.a for a Debian architecture, first
# unpacking it if the cache does not have it. This machine's apt state is left alone.
set -euo pipefail

# shellcheck source=tests/guest/cache.sh
. "$(dirname "$(realpath "$0")")/../guest/cache.sh"

architecture=$1

unpack_zlib() {
	local apt=(apt-get -qq -o "APT::Architecture=$architecture"
		-o "APT::Architectures::=$architecture" -o "Dir::State::Lists=$1/lists"
		-o Dir::State::status=/dev/null -o "Dir::Cache=$1/cache" -o APT::Sandbox::User=root)

	cd "$1"
	mkdir -p lists/partial cache
	# Other repositories of this machine may lack the architecture.
	"${apt[@]}" update || true
	"${apt[@]}" download "zlib1g-dev:$architecture"
	dpkg-deb -x zlib1g-dev_*.deb .
	rm -r lists cache
}

fill_once "$cache/zlib-$architecture" unpack_zlib
find "$cache/zlib-$architecture" -name libz.a
