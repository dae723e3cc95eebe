# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# A read from ctffs is short only at the end. The harness installs GNU tar, and the types of
# "long", whose one enum takes several of the 64 KiB pieces that an answer is made in.

# shellcheck source=tests/guest/checks.sh
. /checks.sh

# reads_of FILE SIZE...: prints how many bytes each read gave.
reads_of() {
	file=$1
	shift
	for size; do
		dd bs="$size" count=1 2>/dev/null | wc -c
	done <"$file" | xargs
}

# shellcheck disable=SC2119 # no module parameter
load

is "a long read after a short one is whole" "512 10240" \
	"$(reads_of vmlinux/struct/task_struct 512 10240)"
for file in long/enum/long_enum long/installed; do
	length=$(stat -c %s $file)
	is "$file: so are reads of any size, up to the end" \
		"1 4096 65536 70000 $((length - 139633)) 0" "$(reads_of $file 1 4096 65536 70000 1M 1)"
done
succeeds "installed is the file, byte for byte" \
	cmp long/installed "/lib/modules/$(uname -r)/ctf/long.ctf"
succeeds "any user can read it" su user -c 'cat long/installed >/dev/null'
chmod 600 "/lib/modules/$(uname -r)/ctf/long.ctf" && echo 1 >/sys/kernel/ctf/rescan
fails "unless the file is private" denied su user -c 'cat long/installed'
is "it is empty where the archive answers" 0 "$(wc -c <loop/installed)"

find vmlinux/struct vmlinux/enum long/enum/long_enum -type f -size +4k >/tmp/large
xargs cat </tmp/large >/tmp/read
is "GNU tar packs the long answers without complaint" "" "$(/gnu-tar -cf /tmp/tar -T /tmp/large 2>&1)"
/gnu-tar -xOf /tmp/tar >/tmp/unpacked
shows "and without a change" \
	sh -c 'wc -l </tmp/large; grep -q task_struct /tmp/large && cmp /tmp/read /tmp/unpacked'
unload
