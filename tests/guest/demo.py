# SPDX-License-Identifier: GPL-2.0-or-later
"""make demo and make shell."""

import dataclasses
import os
import re
import sys

from guest.faults import build
from guest.kernels import kernel
from guest.qemu import FAULT, HERE, boot, standard_files
from support import once

SHELL = """
insmod /kctf.ko && mount -t ctffs none /sys/kernel/ctf/types || exit
insmod /kctf_values.ko && mount -t ctfvalues none /sys/kernel/ctf/values || exit
cd /sys/kernel/ctf/types
echo "kctf is loaded. Try: cat vmlinux/struct/list_head, cat ../values/vmlinux/init_task,"
echo "or ctftool --help."
echo "exit shuts the guest down."
PS1='guest:\\w# ' setsid -c sh -i
reboot -f
"""
OOPS = """
echo; echo 0 >/proc/sys/kernel/panic_on_oops
insmod /lib/modules/*/extra/widget.ko; echo "the demo oopses now" >/dev/kmsg
sh -c 'echo 1 >/sys/module/widget/parameters/poke' || true
show 'dmesg | grep -E "BUG:|RIP: 0010|Unable to|pc :" | head -n 2'
show 'ctftool oops'
"""


@once
def widget(chosen):
    return build(chosen, "widget", (HERE / "modules/widget.c").read_text())


def demo(chosen, files):
    """Returns what it shows. Only the last step may have a fault."""
    outcome = boot(chosen, (HERE / "demo.sh").read_text() + OOPS, {
        **files, f"boot/vmlinuz-{chosen.release}": chosen.image,
        f"lib/modules/{chosen.release}/extra/widget.ko": widget(chosen)})
    untainted = re.sub(r"taint \d+", "taint 0", outcome.output)
    before = dataclasses.replace(outcome, output=untainted,
                                 log=outcome.log.partition("the demo oopses now")[0])
    if before.fault:
        sys.exit(dataclasses.replace(before, log=outcome.log).explain())
    return outcome.output.rpartition("verdict:")[0]


def main():
    chosen = kernel(os.environ.get("KERNEL", "6.12"))
    if sys.argv[1] == "modules":
        print(f"Building kctf.ko for Linux {chosen.release}", flush=True)
        chosen.own_modules(False)
        widget(chosen)
        return
    print("Making the archive", flush=True)
    files = standard_files(chosen, with_tests=False, archive=chosen.full_archive)
    print("Booting the guest", flush=True)
    if sys.argv[1] == "shell":
        outcome = boot(chosen, SHELL, files, interactive=True)
        if FAULT.search(outcome.log) or "Restarting system" not in outcome.log:
            sys.exit(outcome.log)
        return
    print(demo(chosen, files), end="")


if __name__ == "__main__":
    main()
