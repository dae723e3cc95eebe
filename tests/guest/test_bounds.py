# SPDX-License-Identifier: GPL-2.0-or-later
"""The instructions that a call may take where its caller cannot be preempted."""

from guest.kernels import kernel
from guest.qemu import EMULATION
from guest.relay import IS_THOROUGH, GuestCases
from host import hostile
from host.ctf_writer import Dict


class Bounds(GuestCases):
    def test_instructions(self):
        stock, crafted = kernel("6.12"), Dict()
        for add in (hostile.add_doubling, hostile.add_held, hostile.add_holders,
                    hostile.add_slow_loops):
            add(crafted)
        # The second CPU's instructions would be counted too. The sweep of every type is one
        # long insmod, which prints nothing.
        self.run_cases(stock, "bounds",
                       {f"lib/modules/{stock.release}/ctf/hostile.ctf": crafted.pack()},
                       {"stride": 1 if IS_THOROUGH else 7},
                       accelerator=EMULATION, parameters="maxcpus=1", seconds=1500,
                       qemu_options=["-icount", "shift=0,sleep=off"])
