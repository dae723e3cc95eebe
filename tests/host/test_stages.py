# SPDX-License-Identifier: GPL-2.0-or-later
"""The check of the architecture that make lint runs finds each kind of breach."""

import stages
from support import Cases, run

OPENING = "// licence\n/* What it is for. */\n"


class Stages(Cases):
    def breaches(self, path, text):
        for header in ("kmod/core/dict/dict.h", "kmod/core/dict/steps.h", "kmod/load/load.h",
                       "kmod/core/query/query.h"):
            self.write(header, OPENING)
        written = self.write(path, text)
        found = "\n".join(stages.breaches(self.dir))
        written.unlink()
        return found

    def test_includes(self):
        for path, header, breach in [
                ("kmod/core/types/a.c", "core/dict/dict.h", r"\A\Z"),
                ("kmod/core/dict/a.c", "steps.h", r"\A\Z"),
                ("tools/ctftool/cmd/a.c", "core/query/query.h", r"\A\Z"),
                ("kmod/core/dict/a.c", "core/query/query.h", "not of an earlier stage"),
                ("kmod/core/dict/a.c", "../query/query.h", "not of an earlier stage"),
                ("tools/ctftool/cmd/a.c", "load/load.h", "not of an earlier stage"),
                ("kmod/samples/a.c", "core/dict/dict.h", "not of an earlier stage"),
                ("kmod/core/types/a.c", "core/dict/steps.h", "not its stage's door"),
                ("kmod/core/new/a.c", "core/dict/dict.h", "in no stage")]:
            self.assertRegex(self.breaches(path, f'{OPENING}#include "{header}"\n'), breach, path)

    def test_openings_and_insides(self):
        self.assertIn("does not open", self.breaches("kmod/fs/a.c", "// licence\n\nint a;\n"))
        self.assertIn("reaches into the core for slot",
                      self.breaches("tools/ctftool/cmd/a.c", OPENING + "match->slot"))

    def test_statics_of_one_unit(self):
        self.write("kmod/load/unit.c", OPENING)
        self.write("kmod/load/a.c", OPENING + "static struct list *first, *last;\n")
        self.assertEqual(self.breaches("kmod/load/b.c", OPENING + "static int other = 1;\n"), "")
        self.assertIn("shares last with a.c",
                      self.breaches("kmod/load/b.c", OPENING + "static struct list *last;\n"))

    def test_calls(self):
        for stage, own, other in ("dict", "early", "late"), ("query", "late", "early"):
            source = self.write(f"kmod/core/{stage}/a.c",
                                f"{OPENING}int {other}(void), {own}(void);\n"
                                f"int {own}(void) {{ return {other}(); }}\n")
            run("gcc", "-c", source, "-o", source.with_suffix(".o"))
        self.assertEqual(list(stages.breaches(self.dir, self.dir)), [
            "kmod/core/dict/a.c: uses late of kmod/core/query/a.c, "
            "which is not of an earlier stage"])
