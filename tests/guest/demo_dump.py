# SPDX-License-Identifier: GPL-2.0-or-later
"""make demo-dump."""

import os
import pathlib
import subprocess
import sys
import tempfile

from guest.kdump import crash_guest
from guest.kernels import kernel
from guest.qemu import HERE
from library.drgn_system import in_system


def main():
    name = os.environ.get("KERNEL", "6.12")
    with tempfile.TemporaryDirectory(prefix="kctf-") as directory:
        print(f"Crashing Linux {kernel(name).release}, in a guest that has never had kctf",
              flush=True)
        dump = crash_guest(kernel(name), pathlib.Path(directory))
        print(f"\n$ drgn -c vmcore    # of {dump.core.stat().st_size >> 20} MB", flush=True)
        sys.exit(subprocess.run(in_system(
            "drgn", "-c", dump.core, HERE / "drgn_crashed.py", cache=directory,
            drgn="newest" if name == "newest" else "stable")).returncode)


if __name__ == "__main__":
    main()
