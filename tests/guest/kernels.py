# SPDX-License-Identifier: GPL-2.0-or-later
"""The kernels that guests run, and kctf built for each."""

import lzma
import os
import shlex
import subprocess

from guest.machines import ARM64, X86_64
from support import BUILD, ROOT, from_cache, once, run, with_installed


def link_sources(destination):
    """Kbuild writes beside the sources, so each kernel gets links to them."""
    for link in destination.rglob("*"):
        if link.is_symlink() and not link.exists():
            link.unlink()
    for source in [ROOT / "Kbuild", *(ROOT / "kmod").rglob("*.[ch]"),
                   *(ROOT / "tests/kunit").glob("*.[ch]"),
                   *(ROOT / "tests/guest/modules").glob("*.c"),
                   *(ROOT / "tests").rglob("Kbuild"), *(ROOT / "kmod").rglob("Kbuild"),
                   ROOT / "tests/bench/kctf_bench.c"]:
        link = destination / source.relative_to(ROOT)
        if not link.is_symlink() and not source.name.endswith(".mod.c"):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source)


class Kernel:
    """Subclasses give name, kdir, image, release and build_arguments."""

    machine = X86_64
    # What runs a command in the system that the kernel's compiler needs.
    in_build_system = []

    @property
    def work(self):
        path = BUILD / "guest" / self.kdir.name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def make_modules(self, work, *variables):
        """A compiler warning is an error."""
        run(*self.in_build_system, "make", "-s", f"-j{os.cpu_count()}", "-C", self.kdir,
            f"M={work}", *variables, "KCFLAGS=-Werror -fcallgraph-info=su", "modules",
            env={"PATH": os.environ["PATH"]})

    def make(self, work, *variables):
        link_sources(work)
        self.make_modules(work, *variables)

    @once
    def own_modules(self, with_tests):
        """kctf.ko, and the test modules."""
        self.make(self.work, *["KCTF_TESTS=m"] * with_tests)
        return [path for path in self.work.rglob("*.ko")
                if with_tests or path.relative_to(self.work).parts[0] != "tests"]

    @property
    @once
    def archive(self):
        """From the kernel's own types alone, which other readers can be asked about too."""
        path = self.work / "vmlinux.ctfa"
        run(BUILD / "ctftool", "build", *self.build_arguments, "--no-catalogue", "-o", path)
        return path

    @property
    @once
    def uncompressed_archive(self):
        path = self.work / "uncompressed.ctfa"
        run(BUILD / "ctftool", "build", *self.build_arguments, "--no-catalogue", "--uncompressed",
            "-o", path)
        return path

    @property
    def archive_place(self):
        return f"lib/modules/{self.release}/kernel/vmlinux.ctfa"

    @property
    @once
    def build_environment(self):
        """In which ctftool's make runs where the kernel's compiler is."""
        wrapper = self.work / "bin/make"
        wrapper.parent.mkdir(exist_ok=True)
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, self.in_build_system))} '
                           '/usr/bin/make "$@"\n')
        wrapper.chmod(0o755)
        return {"PATH": f"{wrapper.parent}:{os.environ['PATH']}"}

    @property
    @once
    def full_archive(self):
        """As the package makes it, with the catalogue and the headers. None may be left out."""
        path = self.work / "full.ctfa"
        done = subprocess.run([BUILD / "ctftool", "build", *self.build_arguments, "--headers",
                               self.kdir, "-o", path], env=self.build_environment, text=True,
                              stderr=subprocess.PIPE)
        assert not done.returncode and "left out" not in done.stderr, done.stderr
        return path


class GctfKernel(Kernel):
    """A small kernel with KUnit, compiled with -gctf; "debug" has sanitisers."""

    vfat_charsets = ["nls_iso8859-1"]
    ext2_modules = ["loop", "ext2"]

    def __init__(self, name):
        self.name = name
        self.use_build(from_cache("kernel.sh", "debug" if name == "debug" else "build"))

    def use_build(self, kdir):
        self.kdir = kdir
        self.image = self.kdir / "arch/x86/boot/bzImage"
        self.release = (
            self.kdir / "include/config/kernel.release").read_text().strip()
        self.builtin_list = self.kdir / "modules.builtin"
        self.build_arguments = ["--tree", self.kdir]

    @property
    @once
    def dwarf_archive(self):
        """Only the kernel "debug" has DWARF."""
        path = self.work / "dwarf.ctfa"
        run(BUILD / "ctftool", "build", "--dwarf", self.kdir / "vmlinux", "--modules", self.kdir,
            "--no-catalogue", "-o", path)
        return path

    def module(self, name):
        return next(path.with_suffix(".ko") for path in self.module_objects()
                    if path.stem == name).read_bytes()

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


class StockKernel(Kernel):
    """Debian's cloud kernel, which has BTF and no KUnit."""

    vfat_charsets = ["nls_cp437", "nls_ascii"]
    ext2_modules = ["loop"]

    def __init__(self, series):
        root = from_cache("stock.sh", series)
        self.name = series
        self.release = root.name.removeprefix("stock-")
        self.kdir = root / f"usr/src/linux-headers-{self.release}"
        self.modules = root / f"lib/modules/{self.release}"
        self.image, = *root.glob("boot/vmlinuz-*"), *self.modules.glob("vmlinuz")
        if series == "arm64":
            self.machine = ARM64
        if series.startswith("newest"):
            self.in_build_system = ["bwrap", "--dev-bind", "/", "/",
                                    "--ro-bind", root / "usr", "/usr"]
        self.builtin_list = self.modules / "modules.builtin"
        self.build_arguments = ["--image", self.image,
                                "--modules", self.modules]

    def module(self, name):
        path, = self.modules.rglob(f"{name}.ko*")
        contents = path.read_bytes()
        return lzma.decompress(contents) if path.suffix == ".xz" else contents


@once
def kernel(name):
    if name in ("gctf", "debug"):
        return GctfKernel(name)
    if name in ("6.1", "6.12", "newest", "newest-full", "arm64"):
        return StockKernel(name)
    raise SystemExit(f"KERNEL is 6.12, 6.1, newest, arm64, gctf or debug, not {name}")


@once
def debug_root():
    """Of Debian's 6.12 kernel."""
    return from_cache("stock.sh", "6.12", "debug") / "usr/lib/debug"


@once
def best_archive():
    """As kctf-setup makes it, where the headers and the debug files are installed."""
    stock = kernel("6.12")
    path = stock.work / "best.ctfa"
    run(*with_installed(stock.work, stock.release, debug_root(), stock.kdir,
                        [BUILD / "ctftool", "build", "--best", *stock.build_arguments, "-o",
                         path]))
    return path
