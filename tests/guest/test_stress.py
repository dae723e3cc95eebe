# SPDX-License-Identifier: GPL-2.0-or-later
"""kctf.ko under races, greed and a lack of memory."""

import collections
import re
import shutil

from fuzz import seeds
from guest.kernels import kernel
from guest.qemu import EMULATION, FOR_FAULT_INJECTION, PARALLEL_EMULATION, choose_accelerator
from guest.relay import IS_THOROUGH, GuestCases, only_if_thorough
from host import hostile, samples
from host.ctf_writer import Dict
from support import BUILD, ROOT, ask, run


def landmarks_in_c(chosen):
    """Structs that have only the members that kctf.ko compares, where this kernel has them."""
    landmarks = re.findall(r"^\tLANDMARK\((\w+), (\w+)\)",
                           (ROOT / "kmod/load/check_build.c").read_text(), re.M)
    offsets = ask(chosen.archive, (f"vmlinux/offsetof/{tag}.{name}" for tag, name in landmarks))
    members = collections.defaultdict(str)
    for (tag, name), offset in zip(landmarks, offsets.values()):
        members[tag] += f"struct {{ char before_{name}[{offset}], {name}; }};"
    return "".join(f"struct {tag} {{ union {{ {text} }}; }};" for tag, text in members.items())


class OnBothKernels:
    def stress(self, name, files={}, installed={}, *arguments, **options):
        chosen = kernel(self.kernel_name)
        modules = f"lib/modules/{chosen.release}"
        installed = {"installed": samples.in_elf("gnu_v2", ">", 32, True), **installed}
        # Each load copies the whole of a module's file, which is mostly debug information.
        often_loaded = {"real-loop.ko": self.write("real-loop.ko", chosen.module("loop")),
                        **{path.name: shutil.copy(path, self.dir)
                           for path in chosen.own_modules(True)
                           if path.name in ("kctf.ko", "kctf_racer.ko")}}
        run("strip", "--strip-debug", "--remove-section=.ctf", *often_loaded.values())
        self.run_cases(chosen, name, {
            "stress": BUILD / "stress", **often_loaded, **files,
            **{f"{modules}/ctf/{module}.ctf": types for module, types in installed.items()}},
            *arguments, **options)

    def stress_small(self, name, variables, **options):
        """With an archive that loads quickly, and says little of its kernel."""
        chosen = kernel(self.kernel_name)
        self.stress(name, {
            "small.ctfa": seeds.fixture(self, landmarks_in_c(chosen)),
            f"lib/modules/{chosen.release}/modules.builtin": b"kernel/builtin.ko\n"}, {}, variables,
            **options)

    def test_race(self):
        accelerator = choose_accelerator()
        self.stress("race", {}, {}, {"times": self.race_times * (10 if IS_THOROUGH else 1),
                                     "backing": self.backing},
                    accelerator=PARALLEL_EMULATION if accelerator == EMULATION else accelerator,
                    parameters="preempt=full")

    def test_cycles(self):
        self.stress_small("cycles", {"cycles": 200 if IS_THOROUGH else 50})

    def test_greed(self):
        doubling, large = Dict(), Dict()
        hostile.add_doubling(doubling)
        large.struct("", 4, *[("", large.integer(), 0)] * 10)
        hostile.repeat_last(large, self.large_types)
        broken = {f"broken{number}": doubling.pack()[:-1] for number in range(100)}
        everything = kernel(self.kernel_name).builtin_list.read_text()
        modules = [path.stem for path in kernel(self.kernel_name).module_objects()]
        modules += [line.rpartition("/")[2][:-3] for line in everything.split()]
        self.stress(
            "greed", {}, {"hostile": doubling.pack(), "large": large.pack(True), **broken},
            {"misses": self.misses,
             "modules": f"{{vmlinux,{','.join(modules)}}}"
             if IS_THOROUGH and self.kernel_name == "gctf" else "ext2"})


class Gctf(OnBothKernels, GuestCases):
    kernel_name, misses, large_types, backing = "gctf", 10**5, 200000, "memory"
    race_times = 10


@only_if_thorough("cycles", "greed")
class Debug(OnBothKernels, GuestCases):
    kernel_name, misses, large_types, backing = "debug", 10000, 50000, "file"
    race_times = 3

    def test_starve(self):
        """With the file, kctf makes each allocation that it does with a copy, and more."""
        self.stress_small("starve", {"backings": "memory file" if IS_THOROUGH else "file"},
                          parameters=FOR_FAULT_INJECTION)
