# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# How the drgn plugin finds a running kernel's archive, and follows its modules.

# shellcheck source=tests/guest/checks.sh
. /checks.sh
# shellcheck source=tests/guest/drgn_setup.sh
. /drgn_setup.sh

first_task() {
	drgn -k -e 'print(prog["init_task"].comm.string_().decode())' 2>&1
}

mv "$archive" /right.ctfa && cp /other.ctfa "$archive" || exit
matches "another build's archive is refused, and one is made from the running kernel" \
	"*making an archive*$archive: it describes Linux *, but this is Linux $(uname -r) *swapper/0" \
	"$(first_task)"

rm "$archive"
is "which is kept, for root alone" "swapper/0 600" "$(first_task) $(stat -c %a /.cache/kctf/archives/*)"
rm -r /.cache
load archive=/right.ctfa
echo 2 >/proc/sys/kernel/kptr_restrict
is "the archive that kctf.ko has is used, whatever kptr_restrict is" swapper/0 "$(first_task)"
echo 0 >/proc/sys/kernel/kptr_restrict
unload

cp /right.ctfa "$archive"
load
drgn -k /drgn_changes.py || exit
drgn -k /drgn_reloads.py "$(cat /steps)"
