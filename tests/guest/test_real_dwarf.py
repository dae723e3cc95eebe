# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --dwarf on a test kernel and, in a thorough run, on Debian's."""

import collections
import json
import re
import statistics
import subprocess

from guest.kernels import best_archive, debug_root, kernel
from guest.relay import IS_THOROUGH, GuestCases, only_if_thorough
from support import BUILD, ask, run

CTFTOOL = BUILD / "ctftool"


def symbols_of(vmlinux):
    """Yields (type, name, the name of its source file if it is local), in order of address."""
    rows, file = [], None
    for line in run("readelf", "-sW", vmlinux).splitlines():
        fields = line.split()
        if len(fields) == 8 and fields[3] == "FILE":
            file = fields[7]
        elif len(fields) == 8 and fields[3] in ("FUNC", "OBJECT"):
            rows.append((fields[1], fields[3], fields[7], file if fields[4] == "LOCAL" else None))
    return [row[1:] for row in sorted(rows, key=lambda row: row[0])]


def timed(*command):
    """Returns the seconds and the peak megabytes."""
    done = subprocess.run(["/usr/bin/time", "-f", "%e %M", *command], check=True,
                          stderr=subprocess.PIPE, text=True)
    seconds, kilobytes = done.stderr.split()
    return float(seconds), int(kilobytes) // 1000


class OnEachKernel:
    def test_variables(self):
        """Those of assembly, and the BTF IDs that the kernel's macros make, have no type."""
        names = [name for kind, name, file in symbols_of(self.vmlinux) if kind == "OBJECT" and
                 "." not in name and not name.startswith("__BTF_ID") and
                 not (file or "").endswith((".o", ".S"))]
        replies = ask(self.archive, (f"/var/{name}" for name in names))
        missing = sum(replies[f"/var/{name}"] == "ENOENT" for name in names)
        self.figures = f"{len(names) - missing} of {len(names)} variables"
        self.assertGreater(len(names), 5000)
        self.assertLess(missing, 0.002 * len(names))

    def test_each_address_finds_its_own_symbol_in_the_guest(self):
        files = collections.defaultdict(list)
        for _, name, file in symbols_of(self.vmlinux):
            files[name].append(file)
        # The compiler's padding and constructors have no DWARF.
        shared = {name: each for name, each in files.items() if len(each) > 1 and
                  re.fullmatch(r"(?!__pfx_|_sub_[ID]_)\w+(\.(isra|constprop)\.\d)*", name) and
                  all((file or ".c").endswith(".c") for file in each)}
        shared = dict(list(shared.items())[::1 if IS_THOROUGH else 3])
        output = self.run_script(self.kernel, "dwarf", {
            self.kernel.archive_place: self.archive, "names": "\n".join(shared).encode()}).output
        found = collections.defaultdict(list)
        for name, answer in re.findall(r"(?m)^at (\S+) (.*)$", output):
            found[name].append(answer.split(":")[0].rpartition("/")[2])
        pairs = [(name, got, expected) for name, answers in found.items()
                 if len(answers) == len(shared[name])
                 for got, expected in zip(answers, shared[name]) if expected]
        # The source is empty where the kernel gives the address an alias's name.
        told = [pair for pair in pairs if pair[1] not in ("shared", "unknown", "")]
        self.assertEqual([pair for pair in told if pair[1] != pair[2]], [])
        self.assertGreater(len(told), max(100, 0.9 * len(pairs)))
        self.relay_checks(f"{self.kernel.name}.dwarf", output)
        self.reporter.report("passed", self.id(), f"{len(told)} of {len(pairs)} told apart")


class TestKernel(OnEachKernel, GuestCases):
    def setUp(self):
        super().setUp()
        self.kernel = kernel("debug")
        self.vmlinux, self.archive = self.kernel.kdir / "vmlinux", self.kernel.dwarf_archive

    def test_every_struct_is_as_in_the_compilers_own_ctf(self):
        names = [each["name"] for each in json.loads(run(
            CTFTOOL, "-f", self.archive, "list", "--json", "--kind", "struct"))
            if "___" not in each["name"]]
        queries = [f"/struct/{name}" for name in names]
        theirs = ask(self.kernel.archive, queries)
        both = {query: text for query, text in ask(self.archive, queries).items()
                if "{" in theirs[query] and "___" not in theirs[query]}

        def numbers(text):
            return re.findall(r"(\w+)\W*;\s+/\* +([\d: ]+)", text)

        # GCC's CTF puts the first named member at 0, and has no size for a vector.
        self.assertEqual([query for query, text in both.items()
                          if numbers(text)[1:] != numbers(theirs[query])[1:]
                          and "?" not in theirs[query]], [])
        self.assertGreater(len(both), 2000)
        self.figures = f"{len(both)} structs"


@only_if_thorough("variables", "each_address_finds_its_own_symbol_in_the_guest",
                  "every_type_agrees_with_btf", "the_headers_agree", "speed")
class DebiansKernel(OnEachKernel, GuestCases):
    def setUp(self):
        super().setUp()
        self.kernel = kernel("6.12")
        self.vmlinux = debug_root() / f"boot/vmlinux-{self.kernel.release}"
        self.modules = debug_root() / f"lib/modules/{self.kernel.release}"
        self.archive = best_archive()

    def test_every_type_agrees_with_btf(self):
        info = json.loads(run(CTFTOOL, "-f", self.archive, "info", "--json"))
        self.assertEqual(info["sources"], ["dwarf", "headers", "catalogue"])
        files = {"vmlinux": self.vmlinux,
                 **{path.stem: path for path in self.modules.rglob("*.ko")}}
        *functions, summary = run(BUILD / "compare-with-libbpf", self.archive, input="".join(
            f"{name}\t{path}\n" for name, path in files.items())).splitlines()
        self.figures = (f"{len(files) - 1} modules, {info['size']} bytes: {summary}; "
                        f"{len(functions)} prototypes are a namesake's in BTF")
        self.assertLess(len(functions), 50)
        self.assertLess(info["size"], 8_000_000)

    def test_the_headers_agree(self):
        """On the size of each variable that they add, and on whether it is per-CPU."""
        queries = [f"/var/{name}" for name in
                   ask(self.kernel.full_archive, ["/var"])["/var"].split()]
        remarks = [[re.findall(r"/\* (?:per-CPU, )?size: \d+ \*/\Z", text) for text in
                    ask(archive, queries).values()]
                   for archive in (self.kernel.full_archive, self.archive)]
        both = [each for each in zip(queries, *remarks) if each[1] and each[2]]
        self.assertEqual([each for each in both if each[1] != each[2]], [])
        self.assertGreater(len(both), 1300)
        self.figures = f"{len(both)} variables"

    def test_speed(self):
        """A benchmark, which asserts only the limits on memory. Run it alone."""
        output = self.dir / "out"
        btf = [CTFTOOL, "build", "-o", output, *self.kernel.build_arguments]
        dwarf = [CTFTOOL, "build", "-o", output, "--dwarf", self.vmlinux]
        commands = {
            "BTF": btf, "BTF and headers": [*btf, "--headers", self.kernel.kdir],
            "DWARF": [*dwarf, "--modules", self.modules], "DWARF of vmlinux": dwarf,
            "pahole -j": ["pahole", "-j", f"--btf_encode_detached={output}", self.vmlinux]}
        rounds = [[(*timed(*command), output.stat().st_size) for command in commands.values()]
                  for _ in range(5)]
        medians = {label: [statistics.median(column) for column in zip(*runs)]
                   for label, runs in zip(commands, zip(*rounds))}
        self.figures = "\n".join("{}: {} s, {} MB; {} bytes".format(label, *figures)
                                 for label, figures in medians.items())
        self.assertLess(medians["DWARF of vmlinux"][1], 600)
        self.assertLess(medians["DWARF"][1], 1500)
