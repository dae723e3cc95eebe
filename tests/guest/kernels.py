# SPDX-License-Identifier: GPL-2.0-or-later
"""The kernels that guests run, and kctf built for each."""

import functools
import os
import pathlib
import subprocess

from support import BUILD, ROOT, run

HERE = pathlib.Path(__file__).parent


def from_cache(script, *arguments):
    """Runs a script that prints a cached path; its progress stays visible."""
    return pathlib.Path(subprocess.run(
        [HERE / script, *arguments], check=True, stdout=subprocess.PIPE,
        text=True).stdout.strip())


def link_sources(destination):
    """Kbuild writes beside the sources, so each kernel gets links to them."""
    for link in destination.rglob("*"):
        if link.is_symlink() and not link.exists():
            link.unlink()
    for source in [ROOT / "Kbuild", *(ROOT / "kmod").rglob("*.[ch]"),
                   *(ROOT / "tests/kunit").glob("*.[ch]"),
                   *(ROOT / "tests/kunit").glob("Kbuild")]:
        link = destination / source.relative_to(ROOT)
        if not link.is_symlink() and not source.name.endswith(".mod.c"):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source)


class Kernel:
    """Subclasses give name, kdir, image, release and build_arguments."""

    @property
    def work(self):
        path = BUILD / "guest" / self.kdir.name
        path.mkdir(parents=True, exist_ok=True)
        return path

    @functools.cached_property
    def own_modules(self):
        """kctf.ko and the test modules. A compiler warning is an error."""
        link_sources(self.work)
        run("make", "-s", f"-j{os.cpu_count()}", "-C", self.kdir,
            f"M={self.work}", "KCTF_TESTS=m", "KCFLAGS=-Werror", "modules",
            env={"PATH": os.environ["PATH"]})
        return sorted(self.work.rglob("*.ko"))

    @functools.cached_property
    def archive(self):
        path = self.work / "vmlinux.ctfa"
        run(BUILD / "ctftool", "build", *self.build_arguments, "-o", path)
        return path


class GctfKernel(Kernel):
    """A small kernel with KUnit, compiled with -gctf."""

    name = "gctf"

    def __init__(self):
        self.kdir = from_cache("kernel.sh", "build")
        self.image = self.kdir / "arch/x86/boot/bzImage"
        self.release = (
            self.kdir / "include/config/kernel.release").read_text().strip()
        self.builtin_list = self.kdir / "modules.builtin"
        self.build_arguments = ["--tree", self.kdir]

    def module(self, name):
        return next(path.with_suffix(".ko") for path in self.module_objects()
                    if path.stem == name)

    def module_objects(self):
        return [self.kdir / line
                for line in (self.kdir / "modules.order").read_text().split()]

    def objects(self):
        """Yields (module, path) for each object that was linked."""
        for line in run("ar", "t", "vmlinux.a", cwd=self.kdir).split():
            yield "vmlinux", self.kdir / line
        yield "vmlinux", self.kdir / "init/version-timestamp.o"
        for module in self.module_objects():
            for line in module.with_suffix(".mod").read_text().split():
                yield module.stem, self.kdir / line


@functools.cache
def kernel(name):
    if name != "gctf":
        raise SystemExit(f"unknown kernel {name}")
    return GctfKernel()
