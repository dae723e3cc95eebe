# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tests of ctftool build --dwarf share."""

import json

from support import Cases, ctftool, run

RELEASE = "6.99.0-test"


class DwarfCases(Cases):
    def setUp(self):
        super().setUp()
        self.output = self.dir / "out.ctfa"

    def object(self, name, source, *flags, compiler="gcc"):
        """Its unit is called NAME.c."""
        self.write(f"{name}.c", source)
        run(compiler, "-w", "-g", "-O2", "-fPIC", *flags, "-c", f"{name}.c", "-o", f"{name}.o",
            cwd=self.dir)
        return self.dir / f"{name}.o"

    def linked(self, name, sources, *flags, link=("-shared",), **options):
        """Takes {unit's name: source}."""
        objects = [self.object(unit, text, *flags, **options) for unit, text in sources.items()]
        (self.dir / name).parent.mkdir(parents=True, exist_ok=True)
        run("gcc", "-nostdlib", "-Wl,--build-id,--unique=.data..percpu", *link,
            *objects, "-o", self.dir / name)
        return self.dir / name

    def kernel(self, sources, *flags):
        banner = f'const char linux_banner[] = "Linux version {RELEASE} (me) #1 SMP\\n";'
        return self.linked("vmlinux", {**sources, "version": banner}, *flags)

    def module(self, name, source, release=RELEASE):
        info = (f'const char info[] __attribute__((section(".modinfo"))) = '
                f'"name={name}\\0vermagic={release} SMP";')
        return self.linked(f"modules/{name}.ko", {name: source, "info": info}, link=["-r"])

    def build(self, path, *arguments):
        """Returns what it said."""
        done = ctftool("build", "--dwarf", path, *arguments, "-o", self.output)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def answer(self, *arguments):
        done = ctftool("-f", self.output, *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.answer(*arguments, "--json"))
