#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# drgn.sh [stable|newest] [source]: print the directory that holds a drgn and all that it needs,
# first unpacking them if the cache does not have them. "stable", the default, is Debian 13's,
# which is the first to have plugins; "newest" is sid's. With "source", the directory holds that
# drgn's source package instead, for the tests in it.
set -euo pipefail

# shellcheck source=tests/guest/apt.sh
. "$(dirname "$(realpath "$0")")/apt.sh"

unpack_drgn() {
	local packages

	echo "Fetching, without installing, drgn $version and its Python"
	mapfile -t packages < <(with_dependencies python3-drgn)
	unpack "$1" "${packages[@]}"
	ln -sfn usr/lib "$1/lib"
	ln -sfn usr/lib64 "$1/lib64"
	# Installing would do this, and an emulated guest is slow to.
	bwrap --dev-bind / / --bind "$1/usr" /usr /usr/bin/python3 -m compileall -q -j 0 \
		/usr/lib/python3 "/usr/lib/$(readlink "$1/usr/bin/python3")"
}

unpack_drgns_source() {
	echo "Fetching the source of drgn $version"
	use_apt "$suite" amd64 deb-src
	(cd "$1" && apt-get "${apt_options[@]}" source --download-only drgn)
	tar -C "$1" --strip-components=1 -xf "$1"/drgn_*.orig.tar.gz
}

case ${1:-stable} in
stable) suite=trixie ;;
newest) suite=sid ;;
*) die "usage: drgn.sh [stable|newest] [source]" ;;
esac

use_apt "$suite" amd64
version=$(apt-cache "${apt_options[@]}" show python3-drgn | sed -n 's/^Version: //p')
[ -n "$version" ] || die "$suite has no python3-drgn"
if [ "${2:-}" = source ]; then
	fill_once "$cache/drgn-source-$version" unpack_drgns_source
	echo "$cache/drgn-source-$version"
else
	fill_once "$cache/drgn-$version" unpack_drgn
	echo "$cache/drgn-$version"
fi
