#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# stock.sh 6.1|6.12: print the directory that holds Debian's cloud kernel of that
# series and its headers, first unpacking them if the cache does not have them.
# Installing the packages would change how this machine boots.
set -euo pipefail

# shellcheck source=tests/guest/cache.sh
. "$(dirname "$(realpath "$0")")/cache.sh"

# dependencies PACKAGE PATTERN
dependencies() {
	apt-cache depends "$1" 2>/dev/null | sed -n "s/^ *|\?Depends: \($2.*\)/\1/p"
}

unpack_packages() {
	local package makefile=$1/usr/src/$headers/Makefile

	mapfile -t packages < <(dependencies "$headers" 'linux-\(headers\|kbuild\)-')
	packages+=("$headers" "linux-image-$release")
	echo "Fetching, without installing: ${packages[*]}"
	cd "$1"
	apt-get download -qq -o APT::Sandbox::User=root "${packages[@]}"
	for package in ./*.deb; do
		dpkg-deb -x "$package" .
	done
	# Otherwise it includes the system's copy of the common headers.
	sed -i "s,^include /usr/src/,include $1/usr/src/," "$makefile"
}

case ${1:-} in
6.1) series=linux-headers-cloud-amd64 ;;
6.12) series=linux-headers-6.12-cloud-amd64 ;;
*) die "usage: stock.sh 6.1|6.12" ;;
esac

headers=$(dependencies "$series" linux-headers-) || true
[ -n "$headers" ] || die "apt does not know $series; this needs Debian 12, after apt-get update"
release=${headers#linux-headers-}
fill_once "$cache/stock-$release" unpack_packages
echo "$cache/stock-$release"
