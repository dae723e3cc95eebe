# SPDX-License-Identifier: GPL-2.0-or-later
"""make install and the Debian package. These are slow, and need root."""

import os
import pathlib
import shutil

from guest.kernels import from_cache
from guest.qemu import choose_accelerator, start
from guest.relay import GuestCases
from support import BUILD, ROOT, run

HERE = pathlib.Path(__file__).parent
SERVICE = """
[Unit]
After=basic.target
SuccessAction=reboot-force
FailureAction=reboot-force

[Service]
Type=oneshot
ExecStartPre=stty -F /dev/ttyS1 -onlcr
ExecStart=sh -c 'sh /boots.sh >/dev/ttyS1 2>&1'
"""


class Package(GuestCases):
    @property
    def deb(self):
        path, = BUILD.glob("kctf_*.deb")
        return path

    def test_lintian_reports_no_errors(self):
        self.figures = run("lintian", "--allow-root", "--fail-on", "error",
                           self.deb)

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

    def make_disk(self):
        root = self.dir / "root"
        root.mkdir()
        run("tar", "-C", root, "-xf", from_cache(HERE / "root.sh"))
        for path in self.deb, HERE / "boots.sh", HERE / "../guest/checks.sh":
            shutil.copy(path, root)
        # In a mount namespace of its own, so that nothing stays mounted.
        run("unshare", "--mount", "chroot", root, "sh", "-c",
            f"mount -t proc none /proc && dpkg -i /{self.deb.name}")
        self.write("root/etc/systemd/system/checks.service", SERVICE)
        run("chroot", root, "systemctl", "add-wants", "multi-user.target",
            "checks.service")
        run("/sbin/mke2fs", "-q", "-t", "ext4", "-d", root, self.dir / "disk",
            "2G")
        image, = root.glob("boot/vmlinuz-*")
        return image, self.dir / "disk"

    def test_a_debian_guest_needs_no_manual_step(self):
        if os.geteuid():
            self.skipTest("making a Debian root needs root")
        image, disk = self.make_disk()
        for name in "first boot", "second boot":
            outcome = start(
                image, "root=/dev/nvme0n1 rw",
                ["-drive", f"file={disk},format=raw,if=none,id=root",
                 "-device", "nvme,drive=root,serial=root"],
                choose_accelerator(), seconds=400)
            if outcome.fault:
                self.fail(outcome.explain())
            self.relay_checks(name, outcome.output)
