# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Sourced by the scripts that keep kernel sources and builds between runs.

cache=${KCTF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kctf}
tarball=${KCTF_LINUX_TARBALL:-/usr/src/linux-source-6.12.tar.xz}

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Debian's version of the package, else a digest of the tarball.
source_version() {
	local owner

	[ -f "$tarball" ] ||
		die "no $tarball: install linux-source-6.12, or set KCTF_LINUX_TARBALL"
	if [ -z "${KCTF_LINUX_TARBALL:-}" ] &&
		owner=$(dpkg-query -Wf '${Version}' linux-source-6.12 2>/dev/null) &&
		[ -n "$owner" ]; then
		# Kbuild takes no colon in a path.
		echo "${owner//[^0-9A-Za-z.-]/-}"
	else
		sha256sum <"$tarball" | cut -c1-12
	fi
}

# fill_once DIR FUNCTION: have FUNCTION fill DIR, unless a run has already
# finished doing so. Checkouts share the cache, hence the lock.
fill_once() {
	mkdir -p "$cache"
	(
		flock 9
		[ -e "$1/.complete" ] && exit
		mkdir -p "$1"
		"$2" "$1" >&2 9>&-
		touch "$1/.complete"
	) 9>"$1.lock"
}

unpack_source() {
	echo "Unpacking $tarball into $1"
	tar -C "$1" --strip-components=1 -xf "$tarball"
}
