#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# stock.sh 6.1|6.12|arm64|newest [debug]: print the directory that holds that cloud kernel of Debian's
# and its headers, first unpacking them if the cache does not have them. Installing the
# packages would change how this machine boots. With "debug", it holds its debug files instead.
set -euo pipefail

# shellcheck source=tests/guest/apt.sh
. "$(dirname "$(realpath "$0")")/apt.sh"

# These are all that Kbuild runs, besides what the headers depend on.
build_tools=(base-files bash binutils coreutils dash diffutils findutils grep libc6-dev make mawk sed)

unpack_kernel() {
	local image=linux-image-$release kbuild parts

	echo "Fetching, without installing, Linux $release and its headers"
	# Since 6.19 the image's package only depends on the kernel's parts.
	mapfile -t parts < <(dependencies "$image" "linux-.*-$release"
		dependencies "$headers" linux-headers-)
	kbuild=$(dependencies "$headers" linux-kbuild-)
	mkdir -p "$1/usr/lib"
	ln -sfn usr/lib "$1/lib"
	unpack "$1" "$image" "$headers" "${parts[@]}"

	# Kbuild's programs run here, whatever the kernel is for.
	use_apt "$suite" amd64
	unpack "$1" "$kbuild"
	if [ "$suite" != bookworm-security ]; then
		echo "Fetching the compiler that it was built with"
		mapfile -t parts < <(with_dependencies "$headers" "${build_tools[@]}" |
			grep -v '^linux-\(headers\|base\|kbuild\)')
		unpack "$1" "${parts[@]}"
		ln -sf mawk "$1/usr/bin/awk"
	fi
	# Otherwise it leads to the system's copy of the headers.
	sed -i "s,/usr/src/,$1/usr/src/," "$1/usr/src/$headers/Makefile"
}

unpack_debug_files() {
	echo "Fetching, without installing, the debug files of Linux $release (over 300 MB)"
	unpack "$1" "linux-image-$release-dbg"
}

case ${1:-} in
6.1) suite=bookworm-security series=linux-headers-cloud-amd64 ;;
6.12) suite=bookworm-security series=linux-headers-6.12-cloud-amd64 ;;
arm64) suite=bookworm-security series=linux-headers-6.12-cloud-arm64 ;;
newest) suite=trixie-backports series=linux-headers-cloud-amd64 ;;
*) die "usage: stock.sh 6.1|6.12|arm64|newest [debug]" ;;
esac

use_apt "$suite" "${series##*-}"
headers=$(dependencies "$series" linux-headers-)
[ -n "$headers" ] || die "$suite has no $series"
release=${headers#linux-headers-}
if [ "${2:-}" = debug ]; then
	fill_once "$cache/stock-debug-$release" unpack_debug_files
	echo "$cache/stock-debug-$release"
else
	fill_once "$cache/stock-$release" unpack_kernel
	echo "$cache/stock-$release"
fi
