#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# debian.sh SERIES FLAVOUR [SUITE]: print the directory that holds Debian's latest kernel of that
# series and flavour, such as "6.12 cloud-arm64", first unpacking it if the cache does not have it.
# It has vmlinuz and modules/ as they are installed, and vmlinux and debug/ from the debug package.
# Of the modules, it has only those that the file "modules" beside this script names.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/guest/apt.sh
. "$here/../../tests/guest/apt.sh"

[ $# -ge 2 ] || die "usage: debian.sh SERIES FLAVOUR [SUITE]"
series=$1 flavour=$2 architecture=amd64
[[ $flavour != *arm64* ]] || architecture=arm64

# take PACKAGE PATTERN...: unpack only what matches. A full kernel's debug files take 6 GB.
take() {
	local package=$1

	shift
	apt-get "${apt_options[@]}" download "$package"
	# A kernel need not have a file for every pattern.
	dpkg-deb --fsys-tarfile ./*.deb | tar -x --no-same-owner --wildcards "$@" 2>&1 |
		{ ! grep -v 'Not found in archive\|Exiting with failure'; } || [ "${PIPESTATUS[*]}" = "0 2 0" ]
	rm ./*.deb
}

unpack_kernel() (
	local image=linux-image-$release modules package parts

	echo "Fetching, without installing, Linux $release and its debug files"
	cd "$1" || exit
	mapfile -t modules < <(sed -n 's,^[^#].*,*/kernel/&,p' "$here/modules")
	mapfile -t parts < <(dependencies "$image" "linux-.*-$release")
	for package in "$image" "${parts[@]}"; do
		take "$package" '*/vmlinuz*' "${modules[@]}"
	done
	find . -name 'vmlinuz*' -type f -exec mv {} image \; -quit
	mv image vmlinuz
	find . -path "*/modules/$release/kernel" -prune -exec mv {} modules \; -quit
	take "$image-dbg" '*/vmlinux*' "${modules[@]}"
	find usr/lib/debug -name 'vmlinux*' -type f -exec mv {} vmlinux \; -quit
	mv "usr/lib/debug/lib/modules/$release/kernel" debug
	rm -rf boot lib usr
)

for suite in ${3:-bookworm-security trixie-backports bullseye sid}; do
	use_apt "$suite" "$architecture"
	release=$(apt-cache "${apt_options[@]}" pkgnames "linux-image-$series." |
		sed -nE "s/^linux-image-([0-9.]+(-[0-9]+|\+deb[0-9]+)-$flavour)-dbg\$/\1/p" |
		sort -V | tail -n 1)
	[ -z "$release" ] || break
done
[ -n "$release" ] || die "Debian offers no debug package of $series for $flavour"
fill_once "$cache/catalogue-$release" unpack_kernel
echo "$cache/catalogue-$release"
