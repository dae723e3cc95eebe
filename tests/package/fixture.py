# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tests of the package share."""

import os
import re

from guest.relay import GuestCases
from package.debian import Debian
from package.debs import current_deb


def complaints(output):
    """What kctf-setup and ctftool said, other than progress."""
    return re.findall(r"(?:ctftool|kctf-setup): (?!making |building ).*", output)


class PackageCases(GuestCases):
    """Each test gets a new system of the subclass's suite, and the package built for it."""

    def setUp(self):
        if os.geteuid():
            self.skipTest("making a Debian root needs root")
        super().setUp()
        self.deb = current_deb(self.suite)
        self.system = Debian.unpack(self.suite, self.dir / "root")

    def assert_has_archive(self, system):
        system.run(f"ctftool -f /lib/modules/{system.release}/kernel/vmlinux.ctfa"
                   " -m xfs sizeof xfs_inode")

    def assert_set_up(self, system, output):
        """Takes the output of the command that should have set it up."""
        self.assertEqual(complaints(output), [], output)
        self.assert_has_archive(system)
        system.run(f"ctftool -f /lib/modules/{system.release}/kernel/vmlinux.ctfa value HZ")
        version = system.run("ctftool --version").split()[1]
        self.assertRegex(system.run("dkms status 2>/dev/null"),
                         rf"\Akctf/{version}, {re.escape(system.release)}, \w+: installed\n\Z")
        system.run(f"grep -q kctf_dict_get /var/lib/kctf/{system.release}/Module.symvers")

    def check_boot(self, system, name, *cases):
        outcome = system.boot(*cases)
        if outcome.fault:
            self.fail(outcome.explain())
        self.assertTrue(system.was_shut_down_cleanly(), f"{name}:\n{outcome.log[-3000:]}")
        self.relay_checks(f"{self.suite}, {name}", outcome.output)
