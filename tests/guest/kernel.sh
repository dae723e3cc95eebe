#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# kernel.sh source|build: print the path of the guest kernel's source or of its
# -gctf build, first making it if the cache does not have it.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/guest/cache.sh
. "$here/cache.sh"

config=${KCTF_KERNEL_CONFIG:-$here/kernel.config}
kcflags=-gctf

wanted_options() {
	grep '^CONFIG_' "$config"
}

# The caller's make flags and variables are meant for kctf, not for the kernel.
kmake() {
	env -i PATH="$PATH" make -C "$source" O="$build" KCFLAGS="$kcflags" "$@"
}

configure() {
	local lost

	kmake tinyconfig &&
		(cd "$build" && "$source/scripts/kconfig/merge_config.sh" -m .config "$config") &&
		kmake olddefconfig || return
	if lost=$(wanted_options | grep -vxFf "$build/.config"); then
		echo "These options did not take effect: $lost"
		return 1
	fi
}

build_kernel() {
	local log=$build/build.log

	echo "Building the guest kernel, once (about 6 minutes on two cores); log: $log"
	if ! { configure && kmake -j"$(nproc)" bzImage modules; } >"$log" 2>&1; then
		# The linker and modpost warn about the .ctf of every object.
		grep -v '\.ctf' "$log" | tail -n 40
		die "the kernel build failed"
	fi
}

version=$(source_version)
source=$cache/linux-$version
key=$({ wanted_options; echo "$kcflags"; gcc --version; } | sha256sum | cut -c1-12)
build=$cache/gctf-$version-$key

case ${1:-} in
source)
	fill_once "$source" unpack_source
	echo "$source"
	;;
build)
	fill_once "$source" unpack_source
	fill_once "$build" build_kernel
	echo "$build"
	;;
*)
	die "usage: kernel.sh source|build"
	;;
esac
