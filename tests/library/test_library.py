# SPDX-License-Identifier: GPL-2.0-or-later
"""libkctf, as a program sees it."""

import gzip
import os
import re

from guest.relay import with_corrupt_member
from host.dwarf_cases import RELEASE
from host.random_types import Generator
from library.fixture import CORE, MANUAL, KernelCases, build_id, manuals_example
from support import BUILD, ROOT, Cases, ctftool, run

LIBRARY = BUILD / "libkctf.so.1"
HEADERS = [ROOT / "tools/libkctf/kctf.h", ROOT / "kmod/include/linux/kctf_common.h",
           ROOT / "kmod/include/linux/kctf_values.h"]
# A program that was linked with a release relies on these, for a 64-bit machine.
RELEASED_SIZES = {"type": 32, "member": 64, "enumerator": 56, "constant": 16, "iter": 68,
                  "build": 32, "definition": 48}


class Interface(Cases):
    def test_it_exports_what_the_headers_and_the_manual_describe(self):
        exported = re.findall(r" T (\w+)@@KCTF_", run("nm", "-D", LIBRARY))
        self.assertEqual(len(exported), run("nm", "-D", "--defined-only", LIBRARY).count(" kctf"))
        self.assertCountEqual(exported, [name for header in HEADERS for name in
                                         re.findall(r"(?m)^ \* (\w+)\(\) - ", header.read_text())])
        self.assertEqual(set(exported), set(re.findall(r"``(kctf_\w+)\(", MANUAL.read_text())))

    def test_it_needs_little_and_cannot_print_or_exit(self):
        dynamic = run("readelf", "-d", LIBRARY)
        self.assertIn("Library soname: [libkctf.so.1]", dynamic)
        self.assertCountEqual(re.findall(r"Shared library: \[lib(\w+)", dynamic), ["c", "z"])
        imports = re.findall(r" U (\w+)", run("nm", "-D", LIBRARY))
        self.assertIn("read", imports)
        self.assertEqual([name for name in imports if re.search(
            r"exit|abort|assert|std(out|err)|(^|_|f|v)printf|put[sc]|write|perror", name)], [])

    def test_the_header_is_plain_c_and_cxx_with_the_released_layouts(self):
        source = self.write("a.c", '#include "kctf.h"\n' + "".join(
            f"char {name}[sizeof(struct kctf_{name}) == {size} ? 1 : -1];\n"
            for name, size in RELEASED_SIZES.items()))
        for language in ["-std=c99"], ["-x", "c++"]:
            run("clang", *language, "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                *(f"-iquote{header.parent}" for header in HEADERS), source)

    def test_layouts_are_the_compilers(self):
        generator = Generator(1)
        expected = {re.sub("/(struct|union|enum) ", "/", query): answer
                    for query, answer in generator.measure(self).items()}
        said = {f"{question}/{query}": answer for question, query, answer in re.findall(
            r"(?m)^(sizeof|bits) (\S+) (.*)$", run(BUILD / "asan/use-library", "describe",
                                                   self.compile(generator.types())))}
        both = said.keys() & expected.keys()
        self.assertEqual({query: said[query] for query in both},
                         {query: str(expected[query]) for query in both})
        self.assertGreater(len(both), 100)
        self.figures = f"{len(both)} answers"


class Opening(KernelCases):
    def use(self, *arguments, mode="describe", sanitiser="asan"):
        """It sees a folder of the test's as /lib/modules."""
        (self.dir / "installed").mkdir(exist_ok=True)
        (self.dir / "lib").mkdir(exist_ok=True)
        # ThreadSanitizer needs the addresses that a kernel without randomisation gives.
        return run("unshare", "--map-root-user", "--mount", "sh", "-ec", f"""
            mkdir -p {self.dir}/lib/modules
            mount -t overlay -o lowerdir={self.dir}/lib:/usr/lib none /usr/lib
            mount --bind {self.dir}/installed /lib/modules
            exec setarch -R "$@"
            """, "sh", BUILD / sanitiser / "use-library", mode, *arguments)

    def install_third(self):
        """The archive, and the types of a module that it lacks."""
        self.write(f"installed/{RELEASE}/kernel/vmlinux.ctfa", self.output.read_bytes())
        self.write(f"installed/{RELEASE}/modules.builtin", "kernel/fs/built-in.ko\n")
        third = self.module("third", "struct late { char c[9]; } late;")
        done = ctftool("install", third, "-o", self.write(f"installed/{RELEASE}/ctf/third.ctf", ""))
        self.assertEqual(done.returncode, 0, done.stderr)
        return third

    def test_the_manuals_example_builds_on_an_installation(self):
        prefix = self.dir / "staged"
        run("make", "-C", ROOT, "install", f"PREFIX={prefix}", "DESTDIR=/",
            env={"PATH": os.environ["PATH"]})
        flags = run("pkg-config", "--cflags", "--libs", "libkctf",
                    env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}).split()
        run("gcc", "-Wall", "-Werror", self.write("example.c", manuals_example()), *flags,
            f"-Wl,-rpath,{prefix}/lib", "-o", self.dir / "example")
        run("gcc", "-w", self.write("oracle.c", CORE + """int main(void) {
            __builtin_printf("%zu\\n", __builtin_offsetof(struct task_struct, comm)); }"""),
            "-o", self.dir / "oracle")
        self.assertEqual(run(self.dir / "example", self.output), run(self.dir / "oracle"))
        version = run(prefix / "bin/ctftool", "--version").split()[1]
        self.assertTrue(list(prefix.rglob(f"kctf_drgn-{version}.dist-info/entry_points.txt")))

    def test_modules_forwards_and_namesakes(self):
        said = self.use(self.output).splitlines()
        self.assertEqual(said[:3], [f"file {self.output} 2 8", "module first_one", "module second"])
        self.assertLessEqual({"forward hidden struct", "forward veiled union", "shared alone 0",
                              "forward masked enum", "shared count 1"}, set(said))
        listing = [line.split() for line in run("nm", "-n", self.vmlinux).splitlines()]
        address = {name: int(text, 16) for text, _, name in listing}
        found = {tuple(line.split()[2:]) for line in said if line.startswith("own count ")}
        self.assertEqual([(source, address[anchor] + int(distance))
                          for source, anchor, distance in sorted(found)],
                         list(zip(["core.c", "fs.c"], [int(text, 16) for text, _, name in listing
                                                       if name == "count"])))
        in_module = self.use(self.output, "first-one")
        self.assertIn("sizeof hidden 12\n", in_module)
        self.assertIn("\nown own ", in_module)
        self.assertNotIn("\nown alone ", in_module)

    def test_an_open_that_fails_says_why(self):
        os.mkfifo(self.dir / "fifo")
        contents = self.output.read_bytes()
        spoiled = self.write("spoiled", with_corrupt_member(self.output, "second"))
        for arguments, expected in [
                ([self.dir / "none"], "ENOENT .*/none: No such file"),
                ([self.dir / "new\nline"], r"ENOENT .*/new\?line: No such file"),
                ([self.dir], "EINVAL .*not a regular file"),
                ([self.dir / "fifo"], "EINVAL .*not a regular file"),
                ([self.write("empty", "")], "EBADMSG .*empty"),
                ([self.write("text", "struct a;\n" * 20)], "EBADMSG .*not CTF"),
                ([self.write("packed", gzip.compress(contents))], "EBADMSG .*compressed"),
                ([self.write("half", contents[:len(contents) // 2])], "EBADMSG .*truncated"),
                ([self.vmlinux], "ENODATA .*has no CTF"),
                ([self.output, "nothing"], "ENOENT nothing: no such module in "),
                ([spoiled, "second"], "EBADMSG .*dict second: "),
                (["-"], "ENOENT kctf is not loaded and there is no .*ctftool build"),
                (["-", "vmlinux", "../etc", "00"], "EINVAL .*release"),
                (["-", "vmlinux", "", "00"], "EINVAL .*release"),
                (["-", "vmlinux", RELEASE, "00" * 36], "EINVAL .*build ID")]:
            self.assertRegex(self.use(*arguments), rf"\A{expected}[^\n]*\n\Z")
        self.assertIn("sizeof hidden", self.use(spoiled, "first_one"))

    def test_types_of_another_build_are_refused(self):
        third, kernel_id = self.install_third(), build_id(self.vmlinux)
        for arguments, expected in [
                ([self.compile(CORE), "vmlinux", RELEASE, kernel_id], r"\AESTALE .*no build ID"),
                ([self.output, "vmlinux", RELEASE, "0123"],
                 rf"\AESTALE .*build ID {kernel_id}.*build ID 0123"),
                ([self.output, "vmlinux", "6.1.0", ""], rf"\AESTALE .*{RELEASE}.*6\.1\.0"),
                (["-", "vmlinux", "6.1.0", kernel_id], r"\AENOENT .*/lib/modules/6\.1\.0/"),
                (["-", "vmlinux", RELEASE, kernel_id], "module second\nmodule third\n"),
                (["-", "built_in", RELEASE, kernel_id], "sizeof task_struct"),
                (["-", "second", RELEASE, kernel_id, build_id(self.second)], "sizeof rival 8"),
                (["-", "second", RELEASE, kernel_id, build_id(third)], r"\AESTALE second: stale"),
                (["-", "third", RELEASE, kernel_id, build_id(third)], "sizeof late 9"),
                (["-", "third", RELEASE, kernel_id, kernel_id], r"\AESTALE third: stale")]:
            self.assertRegex(self.use(*arguments), expected)

    def test_a_modules_file_must_describe_the_loaded_build(self):
        third_id, kernel_id = build_id(self.install_third()), build_id(self.vmlinux)
        types = self.dir / f"installed/{RELEASE}/ctf/third.ctf"
        for path, loaded, expected in [
                (types, [third_id], r"(?s)sizeof late 9.*\nown late "),
                (types, [], "sizeof late 9"),
                (types, [kernel_id], rf"\AESTALE .*third.ctf: stale: .*{third_id}.*{kernel_id}"),
                (types, [""], r"\AESTALE .*loaded module has no build ID"),
                (types, ["00" * 36], r"\AEINVAL .*build ID"),
                (self.compile(CORE), [third_id], r"\AESTALE .*it records no build ID"),
                (self.output, [third_id], r"\AEBADMSG .*several dicts"),
                (self.write("half", types.read_bytes()[:100]), [third_id], r"\AEBADMSG .*half"),
                (self.dir / "none", [third_id], r"\AENOENT .*none: No such file")]:
            self.assertRegex(self.use(self.output, path, RELEASE, kernel_id, *loaded), expected)

    def test_each_allocation_may_fail(self):
        third = self.install_third()
        builds = [RELEASE, build_id(self.vmlinux), build_id(third)]
        for arguments in ([self.output, "first_one"], ["-", "third", *builds],
                          ["-", self.dir / f"installed/{RELEASE}/ctf/third.ctf", *builds]):
            self.assertRegex(self.use(*arguments, mode="starve"),
                             r"(?s)sizeof task_struct.*allocations \d\d+\n")

    def test_threads_share_views(self):
        for sanitiser in "tsan", "asan":
            self.assertIn("sizeof hidden 12", self.use(self.output, "first_one", mode="race",
                                                       sanitiser=sanitiser))
