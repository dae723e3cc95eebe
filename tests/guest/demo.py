# SPDX-License-Identifier: GPL-2.0-or-later
"""make demo and make shell."""

import os
import sys

from guest.kernels import kernel
from guest.qemu import FAULT, HERE, boot, standard_files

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


def main():
    chosen = kernel(os.environ.get("KERNEL", "6.12"))
    if sys.argv[1] == "modules":
        print(f"Building kctf.ko for Linux {chosen.release}", flush=True)
        chosen.own_modules(False)
        return
    print("Making the archive", flush=True)
    files = standard_files(chosen, with_tests=False, archive=chosen.full_archive)
    print("Booting the guest", flush=True)
    if sys.argv[1] == "shell":
        outcome = boot(chosen, SHELL, files, interactive=True)
        if FAULT.search(outcome.log) or "Restarting system" not in outcome.log:
            sys.exit(outcome.log)
        return
    outcome = boot(chosen, (HERE / "demo.sh").read_text(), files)
    if outcome.fault:
        sys.exit(outcome.explain())
    print(outcome.output.rpartition("verdict:")[0], end="")


if __name__ == "__main__":
    main()
