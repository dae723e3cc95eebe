#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# kernel.sh source|build|debug: print the path of the guest kernel's source, of
# its -gctf build, or of that with the sanitisers, first making it if the cache
# does not have it.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/guest/cache.sh
. "$here/cache.sh"

configs=("${KCTF_KERNEL_CONFIG:-$here/kernel.config}")
[ "${1:-}" != debug ] || configs+=("$here/debug.config")
kcflags=-gctf

wanted_options() {
	grep -hE '^(# )?CONFIG_' "${configs[@]}"
}

# The caller's make flags and variables are meant for kctf, not for the kernel.
kmake() {
	env -i PATH="$PATH" make -C "$source" O="$build" KCFLAGS="$kcflags" "$@"
}

configure() {
	local lost

	kmake tinyconfig &&
		(cd "$build" && "$source/scripts/kconfig/merge_config.sh" -m .config "${configs[@]}") &&
		kmake olddefconfig || return
	if lost=$(wanted_options | grep -vxFf "$build/.config"); then
		echo "These options did not take effect: $lost"
		return 1
	fi
}

build_kernel() {
	local log=$build/build.log

	echo "Building a guest kernel, once (5 to 10 minutes on two cores); log: $log"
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
build | debug)
	fill_once "$source" unpack_source
	fill_once "$build" build_kernel
	echo "$build"
	;;
*)
	die "usage: kernel.sh source|build|debug"
	;;
esac
