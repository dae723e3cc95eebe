# SPDX-License-Identifier: GPL-2.0-or-later
"""Which make targets may install packages."""

import os
import pathlib
import re
import shutil
import subprocess

from support import ROOT, Cases, run


class Make(Cases):
    def make_without_libraries(self, *arguments):
        """Returns what make complained of, and whether it ran a stand-in for sudo or apt."""
        tree, record = self.dir / "tree", self.dir / "ran"
        for name in "kmod", "tools", "Documentation":
            shutil.copytree(ROOT / name, tree / name, dirs_exist_ok=True)
        shutil.copy(ROOT / "Makefile", tree)
        for name in "sudo", "apt", "apt-get":
            self.write(f"bin/{name}", f"#!/bin/sh\ntouch '{record}'\nexit 1\n").chmod(0o755)
        done = subprocess.run(
            ["make", "-C", tree, *arguments], capture_output=True, text=True,
            env={"PATH": f"{self.dir}/bin:{os.environ['PATH']}", "PKG_CONFIG_LIBDIR": self.dir})
        self.assertNotEqual(done.returncode, 0)
        return done.stderr, record.exists()

    def test_building_and_installing_only_list_what_is_missing(self):
        for arguments, package in [((), "libbpf-dev"), (("tools",), "libbpf-dev"),
                                   (("install", f"DESTDIR={self.dir}/root"), "libbpf-dev"),
                                   (("module", f"KDIR={self.dir}/none"), "linux-headers-")]:
            complaint, ran_installer = self.make_without_libraries(*arguments)
            self.assertIn(package, complaint)
            self.assertFalse(ran_installer, arguments)

    def test_the_tools_need_only_a_compiler_and_the_libraries(self):
        """As on another distribution, with no dpkg and no gcc."""
        for name in "bash", "clang", "pkg-config", "cat", "sort", "flock":
            self.write(f"bin/{name}", f'#!/bin/sh\nexec {shutil.which(name)} "$@"\n').chmod(0o755)
        (self.dir / "bin/make").symlink_to(shutil.which("make"))
        run(self.dir / "bin/make", "-C", ROOT, "need-tools", "CC=clang",
            env={"PATH": f"{self.dir}/bin"})

    def test_the_demo_and_the_package_install_what_they_need(self):
        if not re.search(r"\((bookworm|trixie)\)", pathlib.Path("/etc/os-release").read_text()):
            self.skipTest("packages are installed only on Debian 12 and 13")
        for goal in "demo", "deb", "test-package":
            self.assertTrue(self.make_without_libraries(goal)[1], goal)
            (self.dir / "ran").unlink()
