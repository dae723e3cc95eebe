#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Prints the path of a tarball of a minimal Debian 12 with systemd, DKMS and the
# 6.12 cloud kernel, first making it if the cache does not have it.
set -euo pipefail

# shellcheck source=tests/guest/cache.sh
. "$(dirname "$(realpath "$0")")/../guest/cache.sh"

packages=systemd-sysv,udev,kmod,dkms,libarchive13,libbpf1,libglib2.0-0,libjson-c5
packages+=,linux-image-6.12-cloud-amd64,linux-headers-6.12-cloud-amd64

# This machine's own Debian mirrors.
sources() {
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' \
		'Created-By: Packages' 'Origin: Debian' 'Component: main' | sort -u
}

make_root() {
	local proxy

	echo "Making a Debian root with mmdebstrap, once (a few minutes)"
	proxy=$(apt-config dump --no-empty Acquire::http Acquire::https)
	sources | mmdebstrap --quiet --variant=apt --include="$packages" \
		${proxy:+--aptopt="$proxy"} bookworm "$1/root.tar" -
}

directory=$cache/root-$(echo "$packages" | sha256sum | cut -c1-12)
fill_once "$directory" make_root
echo "$directory/root.tar"
