#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# dump_tools.sh WHAT: print the directory that holds these, first unpacking them if the cache does
# not have them:
#   amd64, arm64  kexec and makedumpfile; Debian 12's filter too much of a newer kernel
#   crash         Debian 13's crash
#   source        its source
#   newest-crash  sid's, which knows newer kernels
#   old-drgn      Debian 12's drgn, which is too old for plugins
set -euo pipefail

# shellcheck source=tests/guest/apt.sh
. "$(dirname "$(realpath "$0")")/apt.sh"

unpack_tools() {
	local directory packages

	echo "Fetching, without installing, from $suite: ${wanted[*]}"
	mapfile -t packages < <(with_dependencies "${wanted[@]}" | grep -v perl)
	for directory in bin lib lib64 sbin; do
		mkdir -p "$1/usr/$directory"
		ln -sfn "usr/$directory" "$1/$directory"
	done
	unpack "$1" "${packages[@]}"
}

unpack_source() {
	echo "Fetching the source of crash"
	use_apt "$suite" amd64 deb-src
	(cd "$1" && apt-get "${apt_options[@]}" source --download-only crash)
	tar -C "$1" --strip-components=1 -xf "$1"/crash_*.orig.tar.*z
}

suite=trixie architecture=amd64 fill=unpack_tools
case ${1:-} in
amd64 | arm64) suite=sid architecture=$1 wanted=(makedumpfile kexec-tools) ;;
crash) wanted=(crash) ;;
newest-crash) suite=sid wanted=(crash) ;;
source) wanted=(crash) fill=unpack_source ;;
old-drgn) suite=bookworm wanted=(python3-drgn) ;;
*) die "usage: dump_tools.sh amd64|arm64|crash|source|newest-crash|old-drgn" ;;
esac

use_apt "$suite" "$architecture"
version=$(apt-cache "${apt_options[@]}" show --no-all-versions "${wanted[0]}" |
	sed -n 's/^Version: //p')
[ -n "$version" ] || die "$suite has no ${wanted[0]}"
tools=$cache/dump-$1-${version//[^0-9A-Za-z._]/-}
fill_once "$tools" "$fill"
echo "$tools"
