#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# bpf_tools.sh SUITE: print the directory that holds bpftool, GCC for BPF and libbpf from that suite
# of Debian's, first unpacking them if the cache does not have them. Debian 12's bpftool declares no
# kfuncs, and its GCC crashes on many of the kernel's structs.
set -euo pipefail

# shellcheck source=tests/guest/apt.sh
. "$(dirname "$(realpath "$0")")/apt.sh"

suite=${1:?usage: bpf_tools.sh SUITE}

unpack_tools() {
	local packages

	echo "Fetching, without installing, bpftool, GCC for BPF and libbpf from $suite"
	mapfile -t packages < <(with_dependencies bpftool gcc-bpf)
	unpack "$1" "${packages[@]}" libbpf-dev
}

use_apt "$suite" amd64
versions=$(apt-cache "${apt_options[@]}" show --no-all-versions bpftool gcc-bpf libbpf-dev |
	sed -n 's/^Version: //p' | paste -sd _)
[ -n "$versions" ] || die "$suite has no bpftool"
tools=$cache/bpf-tools-${versions//[^0-9A-Za-z._]/-}
fill_once "$tools" unpack_tools
echo "$tools"
