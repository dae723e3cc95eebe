#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# root.sh bookworm|trixie: print the path of a tarball of that Debian, with systemd, DKMS,
# its 6.12 cloud kernel and what builds the package, first making it if the cache does not
# have it.
set -euo pipefail

# shellcheck source=tests/guest/cache.sh
. "$(dirname "$(realpath "$0")")/../guest/cache.sh"

# mirror LABEL: where this machine gets that archive of Debian's.
mirror() {
	# shellcheck disable=SC2016 # apt expands it
	apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages' "Label: $1" | sed -n 1p
}

sources() {
	local main security

	main=$(mirror Debian) security=$(mirror Debian-Security)
	[ -n "$main" ] || die "apt knows no Debian mirror; this needs Debian, after apt-get update"
	echo "deb $main $suite main"
	[ "$suite" != trixie ] || echo "deb $main $suite-backports main"
	[ -z "$security" ] || echo "deb $security $suite-security main"
}

make_root() {
	local proxy

	echo "Making a root of Debian $suite with mmdebstrap, once (a few minutes)"
	proxy=$(apt-config dump --no-empty Acquire::http Acquire::https)
	sources | mmdebstrap --quiet --variant=apt --include="$packages" \
		--dpkgopt=force-unsafe-io ${proxy:+--aptopt="$proxy"} "$suite" "$1/root.tar" -
}

suite=${1:-}
case $suite in
bookworm) kernel=6.12-cloud-amd64 ;;
trixie) kernel=cloud-amd64 ;;
*) die "usage: root.sh bookworm|trixie" ;;
esac

packages=systemd-sysv,udev,kmod,dkms,linux-image-$kernel,linux-headers-$kernel,clang,lld,llvm
packages+=,build-essential,debhelper,lintian,pkgconf,python3-docutils
packages+=,dh-python,python3-pip,python3-setuptools,python3-wheel
packages+=,libarchive-dev,libbpf-dev,libdw-dev,libelf-dev,libglib2.0-dev,libjson-c-dev,zlib1g-dev
packages+=,libkdumpfile-dev,libcapstone-dev
# For building the release that the upgrade starts from.
packages+=,libdeflate-dev

directory=$cache/root-$suite-$(echo "$packages" | sha256sum | cut -c1-12)
fill_once "$directory" make_root
echo "$directory/root.tar"
