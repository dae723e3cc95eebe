# SPDX-License-Identifier: GPL-2.0-or-later
"""kctf in a kernel's tree: built in, as a module, and under the kernel's kunit.py."""

import json
import os

from guest.grafted import GraftedKernel, GraftedSource
from guest.kernels import kernel
from guest.qemu import EMULATION, HERE, boot, make_initramfs, standard_files
from guest.relay import GuestCases, kunit_files, only_if_thorough
from support import BUILD, run

# kunit.py runs QEMU itself, and knows only a deadline. KUnit reports a stuck case long before it.
KUNIT_PY_SECONDS = 3600


def cases_of(group):
    """Yields each case in a report of kunit.py's."""
    yield from group["test_cases"]
    for inner in group["sub_groups"]:
        yield from cases_of(inner)


@only_if_thorough("as_a_module", "without_modules")
class InTree(GuestCases):
    def kunit_py(self, source, command, build, *options):
        return source.run("tools/testing/kunit/kunit.py", command, "--arch=x86_64",
                          f"--build_dir={build}", *options)

    def run_kunit_py(self, name, source, build):
        """Gives the kernel in the build directory its archive, and has kunit.py boot it."""
        release = (build / "include/config/kernel.release").read_text().strip()
        run(BUILD / "ctftool", "build", "--tree", build, "-o", self.dir / "kunit.ctfa")
        initramfs = make_initramfs(self.dir / "kunit", "", {
            "vmlinux.ctfa": self.dir / "kunit.ctfa", **kunit_files(release)})
        self.kunit_py(source, "exec", build, f"--json={self.dir}/report", "kctf*",
                      f"--timeout={KUNIT_PY_SECONDS}",
                      "--kernel_args=kctf.archive=/vmlinux.ctfa",
                      f"--qemu_args=-initrd {initramfs} -smp 2 -accel {EMULATION} -nic none")
        cases = list(cases_of(json.loads((self.dir / "report").read_text())))
        self.relay(name, [({"PASS": "passed", "SKIP": "skipped"}.get(case["status"], "failed"),
                           case["name"], "") for case in cases])
        # With no user space yet, only the few that need ctffs or a loaded module cannot run.
        self.assertLess(sum(case["status"] == "SKIP" for case in cases), 5)

    def boot_built_in(self, built, at_boot, archive):
        files = {**standard_files(built), "checks.sh": HERE / "checks.sh",
                 "good.ctfa": built.archive, "real-loop.ko": built.module("loop")}
        path = f"lib/modules/{built.release}/kernel/vmlinux.ctfa"
        del files[path]
        outcome = boot(built, f"at_boot='{at_boot}'\n" + (HERE / "cases/built_in.sh").read_text(),
                       {**files, **({path: archive} if archive else {})},
                       parameters="kunit.enable=0")
        if outcome.fault:
            self.fail(outcome.explain())
        self.relay_checks("built_in", outcome.output)

    def test_built_in(self):
        with GraftedSource() as source:
            source.graft()
            self.assertEqual(source.run("grep", "-c", "KCTF", "kernel/Makefile"), "1\n")
            built = GraftedKernel(source, "-e", "KCTF", "-e", "KCTF_KUNIT_TEST",
                                  "-e", "KCTF_VALUES", "-m", "KCTF_SAMPLE_TRACER")
            self.boot_built_in(built, "archive", built.archive)
            self.boot_built_in(built, "nothing", None)
            self.boot_built_in(built, "another build", kernel("gctf").archive)
            self.run_kunit_py("kunit.py", source, built.kdir)

    def test_as_a_module(self):
        with GraftedSource() as source:
            built = GraftedKernel(source, "-m", "KCTF", "-m", "KCTF_VALUES",
                                  "-m", "KCTF_SAMPLE_TRACER")
            output = self.boot(built, (HERE / "demo.sh").read_text(),
                               {built.archive_place: built.full_archive}).output
            self.assertRegex(output, r'(?s)struct task_struct {.*name="passwd"')

    def test_without_modules(self):
        with GraftedSource() as source:
            build = source.scratch / "build"
            self.kunit_py(source, "build", build, "--kunitconfig=kernel/ctf/tests",
                          "--make_options=KCFLAGS=-gctf", f"--jobs={os.cpu_count()}")
            self.assertIn("# CONFIG_MODULES is not set", (build / ".config").read_text())
            self.run_kunit_py("kunit.py without modules", source, build)
