# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
#
# Sourced by the scripts that unpack Debian's packages, of any release and architecture, into
# the cache. They use this machine's mirrors, and leave its own apt state alone.

# shellcheck source=tests/guest/cache.sh
. "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/cache.sh"

# mirror LABEL
mirror() {
	# shellcheck disable=SC2016 # apt expands this
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" 2>/dev/null | grep -m 1 . ||
		die "apt knows no mirror of $1; this needs Debian, after apt-get update"
}

# write_sources SUITE FILE TYPE
write_sources() {
	local deb="$3 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
	local main own

	main=$(mirror Debian) || exit
	own=$main
	[[ $1 != *-security ]] || own=$(mirror Debian-Security) || exit
	printf '%s\n' "$deb $main ${1%-*} main" "$deb $own $1 main" | uniq >"$2"
}

# use_apt SUITE ARCHITECTURE [deb-src]: make the functions below see that suite, as of today, and
# the release that it adds to.
use_apt() {
	local state=$cache/apt-$1-$2${3:+-$3}

	apt_options=(-qq -o "APT::Architecture=$2" -o "APT::Architectures=$2"
		-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
		-o Dir::Etc::PreferencesParts=/dev/null -o "Dir::State::Lists=$state/lists"
		-o Dir::State::status=/dev/null -o "Dir::Cache=$state"
		-o Dir::Cache::pkgcache=pkgcache.bin -o APT::Sandbox::User=root)
	[[ $1 != *-backports ]] || apt_options+=(-o "APT::Default-Release=$1")
	mkdir -p "$state/lists/partial"
	(
		flock 9
		[ -z "$(find "$state" -maxdepth 1 -name updated -mtime 0)" ] || exit 0
		write_sources "$1" "$state/sources.list" "${3:-deb}"
		apt-get "${apt_options[@]}" update >&2 9>&- && touch "$state/updated"
	) 9>"$state.lock"
}

# dependencies PACKAGE PATTERN
dependencies() {
	apt-cache "${apt_options[@]}" depends "$1" | sed -n "s/^ *|\?Depends: \($2.*\)/\1/p"
}

# with_dependencies PACKAGE...: print all that installing them on an empty system would.
with_dependencies() {
	apt-get "${apt_options[@]}" --simulate --no-install-recommends install "$@" |
		awk '$1 == "Inst" { print $2 }'
}

# unpack DIRECTORY PACKAGE...
unpack() (
	cd "$1" || exit
	shift
	apt-get "${apt_options[@]}" download "$@"
	for package in ./*.deb; do
		dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink --no-same-owner
	done
	rm ./*.deb
)
