#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Prints the directory that holds busybox and ctftool's libraries for arm64, first unpacking
# them if the cache does not have them. They are of this machine's release, as the cross
# compiler is.
set -euo pipefail

# shellcheck source=tests/guest/apt.sh
. "$(dirname "$(realpath "$0")")/apt.sh"

host_codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
wanted=(busybox-static libarchive-dev libbpf-dev libdw-dev libelf-dev libglib2.0-dev libjson-c-dev
	libkdumpfile-dev libcapstone-dev)

unpack_root() {
	local link packages

	echo "Fetching, without installing, for arm64: ${wanted[*]}"
	use_apt "$host_codename" arm64
	mapfile -t packages < <(with_dependencies "${wanted[@]}" | grep -E '^(lib|zlib|busybox|linux)' |
		grep -Ev 'perl|python')
	mkdir -p "$1"/usr/{bin,lib}
	ln -sfn usr/bin "$1/bin"
	ln -sfn usr/lib "$1/lib"
	unpack "$1" "${packages[@]}"
	find "$1/usr/lib" -lname '/*' | while read -r link; do
		ln -sfn "$1$(readlink "$link")" "$link"
	done
}

root=$cache/arm64-$host_codename-$(echo "${wanted[*]}" | sha256sum | cut -c1-12)
fill_once "$root" unpack_root
echo "$root"
