# SPDX-License-Identifier: GPL-2.0-or-later
"""Debian 13's drgn with the plugin, on Debian's kernels: live in a guest, and on its dump."""

import json
import re

from guest.drgn_guest import JOBS, boot_with_drgn, do_jobs
from guest.kernels import best_archive, debug_root, kernel
from guest.qemu import HERE
from guest.relay import GuestCases, only_if_thorough
from library.drgn_system import json_from, run_in_system
from support import BUILD, ROOT, run

# These start from a static variable, which no header declares.
NEED_DWARF = {"dmesg": "prb", "slab caches": "slab_caches", "struct of a module": "loop_index_idr"}
DAMAGE = """
count = find_module("dummy").kallsyms.num_symtab.address_
prog.add_memory_segment(count, 4, lambda *_: bytes([255] * 4))
print(prog.symbol("lo_ioctl").name)
"""


def is_close(loads, others):
    """The average changes every five seconds."""
    return all(abs(load - other) < 0.1 for load, other in zip(loads, others, strict=True))


class Jobs(GuestCases):
    def on_dump(self, guest, *arguments, **options):
        return json_from("drgn", "-c", guest.core, *arguments, JOBS, guest.subject, **options)

    def judge(self, guest, dumped, lacking={}):
        """The oracle is what /proc said just before the dump."""
        cases = []
        for where, results in ("live", guest.live), ("dump", dumped):
            for name, result in results.items():
                got, expected = result["drgn"], guest.live[name]["proc"]
                if name in lacking:
                    agrees = (f"a symbol '{lacking[name]}', but no type" in str(got) and
                              "-dbg and run ctftool build" in str(got))
                elif name == "load average":
                    agrees = is_close(got, expected if where == "live" else guest.load)
                else:
                    agrees = got == expected and bool(got)
                cases.append(("passed" if agrees else "failed",
                              f"{where}: {name}" + " names what it lacks" * (name in lacking),
                              "" if agrees else f"got {got}\nexpected {expected}"))
        self.relay(self.id(), cases)


@only_if_thorough("on_6_1", "following_the_newest_kernel")
class FromHeaders(Jobs):
    def check_jobs(self, stock):
        guest = do_jobs(stock, stock.full_archive, self.dir)
        store = self.dir / "store"
        store.mkdir()
        (store / "a.ctfa").symlink_to(kernel("arm64").archive)
        refusal = run_in_system("drgn", "-c", guest.core, "--kernel-directory", store, "-e",
                                "print(prog.type('char').is_signed)")
        self.assertEqual(refusal.stdout, f"{stock.name == '6.1'}\n")
        self.assertRegex(refusal.stderr, r"(?s)\Awarning:drgn.kctf: there is no /lib/modules/.*"
                                         r"a.ctfa: it describes Linux \S+arm64 \(build ID")
        self.assertEqual(refusal.stderr.count("drgn.kctf"), 1)
        (store / "b.ctfa").symlink_to(stock.full_archive)
        self.assertEqual(json_from("drgn", "-c", guest.core, "--kernel-directory", store, "-e",
                                   "print(int(prog.type('char').is_signed))"), stock.name == "6.1")
        damaged = run_in_system("drgn", "-c", guest.core, "--kernel-directory", store, "-e", DAMAGE)
        self.assertEqual(damaged.stdout, "lo_ioctl\n", damaged.stderr)
        self.assertIn("cannot read the symbols of dummy", damaged.stderr)
        self.judge(guest, self.on_dump(guest, "--kernel-directory", store), NEED_DWARF)

    def follow(self, stock):
        own = {path.name: path for path in stock.own_modules(True)}
        self.relay_checks(f"{stock.name}.drgn", boot_with_drgn(
            stock, stock.full_archive, "drgn_uses", self.dir, {
                "other.ctfa": kernel("6.1").archive, "other-loop.ko": own["loop.ko"],
                "drgn_changes.py": HERE / "drgn_changes.py"}))

    def test_on_6_12(self):
        self.check_jobs(kernel("6.12"))

    def test_on_6_1(self):
        self.check_jobs(kernel("6.1"))

    def test_following_6_12(self):
        self.follow(kernel("6.12"))

    def test_following_the_newest_kernel(self):
        self.follow(kernel("newest"))


@only_if_thorough("the_jobs", "every_type_and_object")
class FromDwarf(Jobs):
    def test_the_jobs(self):
        guest = do_jobs(kernel("6.12"), best_archive(), self.dir)
        environment = {"KCTF_ARCHIVE": best_archive()}
        dumped = self.on_dump(guest, environment=environment)
        self.assertEqual(dumped, self.on_dump(guest, "--debug-directory", debug_root()))
        vmlinux = debug_root() / f"boot/vmlinux-{kernel('6.12').release}"
        for arguments, script, expected in [
                (["--debug-directory", debug_root()], "", [["dwarf"], True]),
                ([], "", [["dwarf", "kctf"], False]),
                ([], f"prog.load_debug_info(['{vmlinux}']);", [["dwarf", "kctf"], True])]:
            # Only DWARF knows which functions were inlined.
            self.assertEqual(json_from(
                "drgn", "-c", guest.core, *arguments, "-e", f"""import json; {script} print(
                    json.dumps([prog.enabled_type_finders(),
                                any(frame.is_inline for frame in stack_trace(1))]))""",
                environment=environment), expected)
        self.judge(guest, dumped)

    def test_every_type_and_object(self):
        stock = kernel("6.12")
        guest = do_jobs(stock, best_archive(), self.dir)

        def names(archive, kinds):
            listing = run(BUILD / "ctftool", "-f", archive, "list", "--json", "--kind", kinds)
            return [f"{each['kind']} {each['name']}" if each["kind"] in ("struct", "union", "enum")
                    else each["name"] for each in json.loads(listing)
                    if not re.search(r"___\d+$", each["name"])]

        figures = []
        for archive, what, kinds, least in [
                (best_archive(), "types", "struct,union,enum,typedef", 10000),
                (best_archive(), "objects", "var,func,enumerator", 90000),
                (stock.full_archive, "sizes", "var", 1200)]:
            result = json_from(
                "python3", ROOT / "tests/library/versus_dwarf.py", guest.core, archive,
                debug_root(), what, self.write("names", json.dumps(names(archive, kinds))))
            self.assertEqual(result["different"], [])
            self.assertGreater(result["same"], least)
            self.assertLess(len(result["only theirs"]), 10, result["only theirs"])
            figures.append(f"{what}: {result.pop('same')} same, " +
                           ", ".join(f"{len(each)} {key}" for key, each in result.items()))
        self.figures = "\n".join(figures)
