#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
#
# graft.sh LINUX: add kctf to a kernel's source tree, as kernel/ctf, or bring it up to date there.
set -eu

linux=${1:-}
if [ ! -f "$linux/kernel/Makefile" ] || [ ! -f "$linux/kernel/fork.c" ]; then
	echo "graft: ${linux:+$linux is not a kernel source tree; }name one with LINUX=DIRECTORY" >&2
	exit 2
fi
linux=$(realpath "$linux")
target=$linux/kernel/ctf
if [ -e "$target" ] && ! grep -qs '^config KCTF$' "$target/Kconfig"; then
	echo "graft: $target exists, and is not kctf's" >&2
	exit 2
fi

# copy_sources FROM TO
copy_sources() {
	mkdir -p "$2"
	(cd "$1" && find . \( -name '*.[ch]' -o -name 'K*' -o -name .kunitconfig \) \
		! -name '*.mod.c' -exec cp --parents -t "$2" {} +)
}

# add_line FILE LINE
add_line() {
	grep -qxF "$2" "$1" || sed -i "\$a $2" "$1"
}

cd "$(dirname "$0")/.."
rm -rf "$target"
copy_sources kmod "$target"
copy_sources tests/kunit "$target/tests"
cp --remove-destination kmod/include/linux/kctf*.h "$linux/include/linux"
add_line "$linux/init/Kconfig" 'source "kernel/ctf/Kconfig"'
# shellcheck disable=SC2016 # make expands it
add_line "$linux/kernel/Makefile" 'obj-$(CONFIG_KCTF) += ctf/'
echo "kctf is in $target. Set CONFIG_KCTF to y or m."
