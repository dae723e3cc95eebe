# SPDX-License-Identifier: GPL-2.0-or-later
"""Files from real producers, if KCTF_CORPUS names a directory of them.

Beside FILE may be a reference reader's dump: FILE.objdump.txt, FILE.ctfdump.txt
or FILE.libctf.txt. A file with "kinds" in its name was made from kinds.c.
"""

import os
import pathlib
import re

from host import reference_dumps
from support import Cases, ask, ctftool, run

# A child's parent has its name, with one of these changes.
PARENTS = [("ctfmerge-child", "ctfmerge-parent"), ("-child.ctf", ".ctf")]


class Corpus(Cases):
    def setUp(self):
        super().setUp()
        if not os.environ.get("KCTF_CORPUS"):
            self.skipTest("KCTF_CORPUS is not set")
        self.root = pathlib.Path(os.environ["KCTF_CORPUS"])
        self.files = sorted(path for path in self.root.rglob("*.*")
                            if path.suffix not in (".txt", ".md", ".c"))
        self.assertTrue(self.files)

    def options(self, path):
        for child, parent in PARENTS:
            if child in path.name:
                return "--parent", path.with_name(path.name.replace(child,
                                                                    parent))
        return ()

    def test_every_file_opens_and_agrees_with_its_reference_dump(self):
        compared = 0
        for path in self.files:
            with self.subTest(path.name):
                done = ctftool("-f", path, *self.options(path), "check")
                self.assertIn(done.returncode, (0, 1), done.stderr)
                for reader in "objdump", "ctfdump", "libctf":
                    dump = path.with_name(f"{path.name}.{reader}.txt")
                    if not dump.exists():
                        continue
                    reference = getattr(reference_dumps, f"parse_{reader}")(
                        dump.read_text(errors="replace"))
                    differences, _ = reference_dumps.compare_with_dump(
                        path, reference, *self.options(path))
                    self.assertFalse(differences[:9])
                    compared += sum(len(types) for types, _ in reference.values())
        self.assertGreater(compared, 0)
        self.figures = f"{len(self.files)} files, {compared} types compared"

    def measure(self, source, expressions, bits):
        """The compiler's value for each expression, without running anything."""
        program = source.read_text() + "".join(
            f"int v{i} = 1 + {text};" for i, text in enumerate(expressions))
        values = re.findall(r"^v\d+:\n\t.long\t(\S+)", run(
            "gcc", f"-m{bits}", "-w", "-S", "-xc", "-", "-o", "-",
            input=program), re.M)
        return [int(value) - 1 for value in values]

    def test_files_made_from_kinds_c_agree_with_the_compiler(self):
        source, = self.root.rglob("kinds.c")
        queries = {"value/NEG": "NEG", "value/GREEN": "GREEN"}
        for tag, members in {
                "anon": "x y p q z", "at8191": "last", "at8192": "pad[9] last",
                "big": "last", "lsize": "last", "list": "u flex[2]",
                "fns": "f2 va", "quals": "v r cv vp", "floats": "d ld",
                "bits": "tail"}.items():
            queries[f"sizeof/{tag}"] = f"sizeof(struct {tag})"
            for member in members.split():
                queries[f"offsetof/{tag}.{member}"] = (
                    f"__builtin_offsetof(struct {tag}, {member})")
                queries[f"sizeof/{tag}.{member}"] = (
                    f"sizeof(((struct {tag} *)0)->{member})")
        # OpenBSD's converter merges arrays, so only its dump can judge it.
        made = [path for path in self.files
                if "kinds" in path.name and "openbsd" not in path.name]
        for path in made:
            with self.subTest(path.name):
                values = self.measure(source, queries.values(),
                                      32 if "m32" in path.name else 64)
                self.assert_answers(path, dict(zip(queries, values, strict=True)))
                if path.suffix != ".ctf":
                    self.assertIn("int g_matrix[2][3][5];",
                                  ask(path, ["/var/g_matrix"])["/var/g_matrix"])
        self.figures = f"{len(made)} files, {len(queries)} answers each"
