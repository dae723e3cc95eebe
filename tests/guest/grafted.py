# SPDX-License-Identifier: GPL-2.0-or-later
"""Kernels that have kctf in their tree."""

import os
import pathlib
import shutil
import tempfile

from guest.kernels import GctfKernel, kernel
from support import ROOT, from_cache, run


class GraftedSource:
    """A copy of the cached source, with kctf grafted in. Use it in a with statement.

    The copy is made of hard links, and commands see it at the path of the original. So Kbuild
    finds every object of a cached build up to date, and makes only kctf's."""

    def __enter__(self):
        self.path = from_cache("kernel.sh", "source")
        self.scratch = pathlib.Path(tempfile.mkdtemp(prefix="graft-", dir=self.path.parent))
        run("cp", "-al", self.path, self.scratch / "source")
        self.graft()
        return self

    def __exit__(self, *exception):
        shutil.rmtree(self.scratch)

    def graft(self):
        run("make", "-C", ROOT, "graft", f"LINUX={self.scratch}/source",
            env={"PATH": os.environ["PATH"]})

    def run(self, *command):
        return run("bwrap", "--dev-bind", "/", "/", "--bind", self.scratch / "source", self.path,
                   "--chdir", self.path, *command, env={"PATH": os.environ["PATH"]})


class GraftedKernel(GctfKernel):
    """The gctf kernel, linked again with kctf's options set."""

    def __init__(self, source, *options):
        self.source, self.name = source, "grafted"
        kdir = source.scratch / "build"
        if not kdir.exists():
            run("cp", "-a", kernel("gctf").kdir, kdir)
        source.run("scripts/config", "--file", kdir / ".config", *options)
        self.use_build(kdir)
        self.make_kernel("olddefconfig")
        self.make_kernel("bzImage", "modules")

    @property
    def work(self):
        return self.kdir

    def make_kernel(self, *goals):
        self.source.run("make", "-s", f"-j{os.cpu_count()}", f"O={self.kdir}", "KCFLAGS=-gctf",
                        *goals)

    def own_modules(self, with_tests):
        return list(self.kdir.glob("kernel/ctf/**/*.ko"))
