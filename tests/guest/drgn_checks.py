# SPDX-License-Identifier: GPL-2.0-or-later
"""What the scripts for drgn in a guest share."""

import pathlib
import subprocess

SYSFS = pathlib.Path("/sys/module")


def check(name, expected, function):
    try:
        got = function()
    except KeyError as error:
        # Later drgns raise a subclass.
        got = f"KeyError: {error}"
    except Exception as error:
        got = f"{type(error).__name__}: {error}"
    agrees = got.startswith(expected) if type(got) is type(expected) is str else got == expected
    print(f"ok {name}" if agrees else f"not ok {name}\n# got: {str(got)[:500]}", flush=True)


def run(command):
    subprocess.run(command.split(), check=True, stderr=subprocess.DEVNULL)


def parameter(module, name):
    return int((SYSFS / module / "parameters" / name).read_text())
