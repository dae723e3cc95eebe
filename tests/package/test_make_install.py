# SPDX-License-Identifier: GPL-2.0-or-later
"""make install and make uninstall."""

import os
import shutil

from support import ROOT, Cases, run


class MakeInstall(Cases):
    def test_an_installed_ctftool_outlives_its_clone(self):
        clone, prefix = self.dir / "clone", self.dir / "prefix"
        make = "make", f"-j{os.cpu_count()}", "-C", clone, f"PREFIX={prefix}"
        run("git", "clone", ROOT, clone)
        run(*make, "install")
        run(*make, "install", f"DESTDIR={self.dir}/staged")
        run(*make, "uninstall", f"DESTDIR={self.dir}/staged")
        self.assertEqual(run("find", self.dir / "staged", "!", "-type", "d"),
                         "")
        shutil.rmtree(clone)
        self.assertEqual(run(prefix / "bin/ctftool", "-f",
                             self.compile("struct s { char c[5]; };"),
                             "sizeof", "s"), "5\n")
