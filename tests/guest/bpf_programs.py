# SPDX-License-Identifier: GPL-2.0-or-later
"""What the tests of header --bpf on real kernels share: newer tools, and a loader for guests."""

from guest.qemu import boot
from host.bpf_objects import GCC
from support import BUILD, from_cache, once, run

LOADER = r"""
#include <stdlib.h>
#include <bpf/libbpf.h>

/* Attaches all that is in an object, and then runs a command. */
int main(int argc, char **argv)
{
    struct bpf_object *object = bpf_object__open(argv[1]);
    struct bpf_program *program;
    struct bpf_map *map;

    if (!object || bpf_object__load(object))
        return 1;
    bpf_object__for_each_program(program, object)
        if (bpf_program__type(program) != BPF_PROG_TYPE_STRUCT_OPS && !bpf_program__attach(program))
            return 1;
    bpf_object__for_each_map(map, object)
        if (bpf_map__type(map) == BPF_MAP_TYPE_STRUCT_OPS && !bpf_map__attach_struct_ops(map))
            return 1;
    return !!system(argv[2]);
}
"""


def ours(archive, *arguments):
    return run(BUILD / "ctftool", "-f", archive, "header", "--bpf", *arguments)


class Tools:
    """The commands for the bpftool, GCC and libbpf of one of Debian's suites."""

    def __init__(self, suite):
        root = from_cache("bpf_tools.sh", suite)
        inside = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", root / "usr", "/usr"]
        self.bpftool = [*inside, "/usr/sbin/bpftool"]
        self.gcc = [*inside, *GCC]
        self.with_libbpf = ["-I", root / "usr/include"]


@once
def tools(suite):
    return Tools(suite)


def run_in_guest(test, stock, script, files):
    """The script has /loader. Returns what it printed."""
    loader = test.dir / "loader"
    run("gcc", test.write("loader.c", LOADER), "-lbpf", "-o", loader)
    outcome = boot(stock, script, {"loader": loader, **stock.machine.libraries_of(loader),
                                   f"boot/config-{stock.release}": b"CONFIG_HZ=1\n", **files})
    test.assertIsNone(outcome.fault, outcome.explain())
    return outcome.output
