# SPDX-License-Identifier: GPL-2.0-or-later
"""A directory laid out as Kbuild leaves a kernel, made of a few small files."""

from support import ctftool, run


def make_tree(test, vmlinux, modules={}, builtin=(), flags=("-O2",)):
    """Takes lists of C sources, or of ("s", assembler) pairs."""
    def build(directory, sources):
        names = [f"{directory}/file{i}" for i in range(len(sources))]
        for name, source in zip(names, sources):
            if isinstance(source, str):
                test.compile(source, f"tree/{name}", *flags)
            else:
                path = test.write(f"tree/{name}.s", source[1] + "\n")
                run("as", path, "-o", path.with_suffix(".o"))
        return [f"{name}.o" for name in names]

    tree = test.dir / "tree"
    objects = build("kernel", vmlinux)
    (tree / "vmlinux.a").unlink(missing_ok=True)
    run("ar", "cDPrST", "vmlinux.a", *objects, cwd=tree)
    for module, sources in modules.items():
        test.write(f"tree/{module}/{module}.mod",
                   "".join(f"{path}\n" for path in build(module, sources)))
    test.write("tree/modules.order",
               "".join(f"{module}/{module}.o\n" for module in modules))
    test.write("tree/modules.builtin",
               "".join(f"kernel/fs/{module}.ko\n" for module in builtin))
    return tree


def merge(test, *arguments, uncompressed=False, **options):
    output = test.dir / "vmlinux.ctfa"
    done = ctftool("build", "--tree", make_tree(test, *arguments, **options),
                   "-o", output, *["--uncompressed"] * uncompressed)
    test.assertEqual((done.returncode, done.stderr), (0, ""))
    return output
