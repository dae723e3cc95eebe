# SPDX-License-Identifier: GPL-2.0-or-later
"""drgn, with the plugin and libkctf as they are installed, here or in a guest.

The "stable" drgn is Debian 13's, the "newest" is sid's, and the "old" is Debian 12's.
"""

import json
import subprocess

from support import BUILD, from_cache, once

DRGNS = ["stable", "newest"]
PLACES = {"/opt/python": BUILD / "python", "/opt/lib/libkctf.so.1": BUILD / "libkctf.so.1"}
ENVIRONMENT = {"PYTHONPATH": "/opt/python", "LD_LIBRARY_PATH": "/opt/lib",
               "PYTHONDONTWRITEBYTECODE": "1"}

# For library.dropping. Freed memory is spoiled, so that a later use of it shows.
PLAIN_HEAP = {"PYTHONMALLOC": "malloc", "MALLOC_PERTURB_": "165"}


@once
def drgn_root(drgn):
    return from_cache(*(["dump_tools.sh", "old-drgn"] if drgn == "old" else ["drgn.sh", drgn]))


@once
def ctftool_mounts():
    """It runs with this machine's libraries, which the drgn's own system lacks."""
    wrapper = BUILD / "ctftool-in-system"
    wrapper.write_text("""#!/usr/bin/python3 -I
import os, sys
own = "/opt/host/x86_64-linux-gnu"
os.execv(f"{own}/ld-linux-x86-64.so.2", ["ld.so", "--library-path", own, "/opt/ctftool",
                                         *sys.argv[1:]])
""")
    wrapper.chmod(0o755)
    return ["--ro-bind", "/usr/lib", "/opt/host", "--ro-bind", BUILD / "ctftool", "/opt/ctftool",
            "--ro-bind", wrapper, "/opt/bin/ctftool", "--setenv", "PATH", "/opt/bin"]


def in_system(*command, environment={}, drgn="stable", cache=None):
    """Wraps a command. It sees none of this machine's archives or debug files.

    It has ctftool only if it is given a directory for its cache.
    """
    return ["bwrap", "--dev-bind", "/", "/", "--ro-bind", drgn_root(drgn) / "usr", "/usr",
            "--tmpfs", "/opt",
            *([*ctftool_mounts(), "--setenv", "XDG_CACHE_HOME", cache] if cache else []),
            *(word for place, path in PLACES.items()
              for word in ("--ro-bind", path, place)),
            *(word for pair in {**ENVIRONMENT, **environment}.items()
              for word in ("--setenv", *pair)),
            f"/usr/bin/{command[0]}", *command[1:]]


def run_in_system(*command, **options):
    return subprocess.run(list(map(str, in_system(*command, **options))), capture_output=True,
                          text=True, timeout=900)


def json_from(*command, **options):
    """Of a command that must succeed, and say nothing on standard error."""
    done = run_in_system(*command, **options)
    assert not done.returncode and not done.stderr, done.stderr
    return json.loads(done.stdout)


@once
def guest_files(drgn):
    """Its libraries replace those of the same names that ctftool brings."""
    native = drgn_root(drgn) / "usr/lib/x86_64-linux-gnu"
    files = {f"/lib/{native.name}/{path.name}": path for path in native.glob("*.so*")}
    files["/lib64/ld-linux-x86-64.so.2"] = native / "ld-linux-x86-64.so.2"
    trees = {f"/usr/lib/{top.name}": top for top in native.parent.glob("python3*")}
    for place, top in {**trees, **PLACES}.items():
        files.update({str(place / path.relative_to(top)): path
                      for path in [top, *top.rglob("*")] if path.is_file()})
    for name in "usr/bin/python3", "usr/bin/drgn":
        files[name] = drgn_root(drgn) / name
    files["environment"] = "".join(
        f"export {name}={value}\n" for name, value in ENVIRONMENT.items()).encode()
    return files
