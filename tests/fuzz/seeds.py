# SPDX-License-Identifier: GPL-2.0-or-later
"""What the fuzzers start from, all of it made by the project's own tests."""

import random
import re
import zlib

from host import pasted_reports, samples
from host.ctf_writer import DIALECTS, archive, elf
from host.details import DETAILS_HEADER, members_of, split_details, symbol_table
from host.fake_tree import merge
from support import ROOT, run

SHARED = """
typedef int pid_t; typedef unsigned char u8; struct hidden;
struct list { struct list *next, *prev; };
enum state { RUNNING, DEAD = -1 }; enum flags { READ = 1, WRITE = 2, SYNC = 8 };
struct task {
    pid_t pid; char comm[16]; unsigned in_exec:1, mode:5; long long wide:63;
    union { int whole; struct { short low, high; }; };
    struct list links[3], sibling; struct task *parent; struct hidden *secret;
    enum state state; enum flags flags; void *stack; const char *name;
    int (*call)(struct task *, ...); short grid[2][3]; _Bool on; double load;
    __int128 huge; long a, b, c, d, e, f, g, h; u8 tail[];
} init;
long work(struct task *task, struct list pair, int count) { return count; }
"""
TWINS = ["struct twin { int x; } one; enum { SAME = 1 } e1; static int f(void) {} void *p1 = f;",
         "struct twin { long y; } two; enum { SAME = 2 } e2; static long f(int a) {} void *p2 = f;"]
KERNEL = """
typedef unsigned __be32; typedef unsigned short umode_t; struct in6_addr { char bytes[16]; };
struct list_head { struct list_head *next, *prev; } heads[4]; struct hlist_head { void *first; } h;
struct hlist_node { void *next, *pprev; }; struct hlist_nulls_node { void *next, *pprev; };
struct task_struct {
    struct list_head tasks; struct hlist_node hashed; struct hlist_nulls_node nulls; __be32 saddr;
    umode_t mode; struct { struct { int n; } inner; } refs; struct in6_addr peer; long *counts;
} init_task, r; unsigned long long number;
"""
MODULE = "struct hidden { unsigned long key; union val { char c; } val; } own;"

QUERIES = """task|struct task *[2][0x10]|const volatile unsigned long int|long long|void|pid_t
task.links[2].prev|task.low|task.mode|task.grid[1][2]|task.tail[9]|task+0x18|hidden.val.c
task[4]+300|twin|twin___2|union val|SAME|state.DEAD|enum flags.SYNC|work|f___1|init|pid
links[1].next|task.parent->pid|u8[18446744073709551615]|struct list|in_exec|high"""
ACCESSORS = """task *;parent->parent->comm|task;links[1].next->prev|task *;*$|task *;&$->low
task *;container_of(sibling.next, struct task, sibling)->pid|task *;(u8)wide|int;(long)$
void *;((struct mod:hidden *)$)->val|task *;(nosuch:task *)stack|task *;*(short *)&grid[1]
task[2];[1].flags|task *;name|task *;call|task **;(*$)->tail[3]|task *;(enum flags)mode
;init_task|;current->{saddr,.mode,refs,(int)refs,*counts}|;each_cpu(r).peer|;per_cpu(r,2).refs
;list(init_task.tasks,task_struct,tasks)->{mode,tasks.next}|;hlist(per_cpu(h,?),task_struct,hashed)
;list(list(heads[..],task_struct,tasks)->tasks,task_struct,tasks)->counts[?]|;*(long *)&untyped
;hlist(untyped,task_struct,nulls)|;mod:own.val|;*(char *)&one|;*(task *)0x3000|;READ
;*this_cpu_ptr(current->counts)|task *;user_string(name)|task *;grid[READ][0..WRITE]"""
WORDS = "struct union enum const volatile restrict signed unsigned long short char " \
        "double _Complex container_of( -> ___ 0x [0] mod: ; .. [?] ->{ current list( hlist( " \
        "each_cpu( per_cpu( per_cpu_ptr( this_cpu_read( this_cpu_ptr( user_string("


def fixture(test, *more_sources):
    """The archive that queries and accessors are tried on."""
    return merge(test, [SHARED, *TWINS, *(more_sources or [KERNEL])], {"mod": [MODULE]})


def stored(member, header_size):
    """Rewrites a zlib stream with its bytes in plain view."""
    stream, inflater = member[header_size:], zlib.decompressobj()
    plain = stream and zlib.compress(inflater.decompress(stream), 0)
    return member[:header_size] + plain + inflater.unused_data


def stored_dict(types):
    return types.pack(compress=True, level=0)


def stored_archive(data):
    """The same for an archive that ctftool wrote, with its .kctf section."""
    header, details = split_details(data)
    return elf({
        ".ctf": archive({name: stored(member, 52) if member[3] & 1 else member
                         for name, member in members_of(data).items()}),
        ".kctf": header + archive({name: stored(member, DETAILS_HEADER)
                                   if any(member[DETAILS_HEADER - 4:DETAILS_HEADER]) else member
                                   for name, member in members_of(details).items()})})[0]


def files(test):
    for dialect in DIALECTS:
        yield samples.in_elf(dialect, "<", 64)
        yield samples.in_elf(dialect, ">", 32)
        yield stored_dict(samples.parent(dialect))
        yield archive({"shared_ctf": samples.parent(dialect),
                       "vmlinux": stored_dict(samples.child(dialect)),
                       "mod": samples.child(dialect)})
    yield samples.parent("gnu_v3").pack() * 2
    yield samples.parent("gnu_v3").pack() + symbol_table({"_text": 0, "a": 8, "ab": 8, "b": 24})
    yield stored_archive(fixture(test).read_bytes())
    yield merge(test, TWINS, uncompressed=True).read_bytes()
    for released in sorted((ROOT / "tests/host/released").glob("*.ctfa")):
        yield stored_archive(released.read_bytes())
    objects = [test.compile(source, f"seed{i}") for i, source in enumerate([SHARED, *TWINS])]
    yield objects[0].read_bytes()
    run("ld", "-r", *objects[1:], "-o", test.dir / "linked")
    yield (test.dir / "linked").read_bytes()


def types(test):
    generator = random.Random(1)
    return (generator.randbytes(size) for size in range(20, 620, 20))


def queries(test):
    # A long name costs the most work, and with a number it is sought twice.
    costliest = "n" * 4086 + "___1"
    return (query.encode() for query in [*re.split(r"[|\n]", QUERIES), costliest])


def accessors(test):
    return (accessor.encode() for accessor in re.split(r"[|\n]", ACCESSORS))


def reports(test):
    for text in pasted_reports.ALL:
        yield text.encode()
        yield "".join(f"> Dec 31 07:15:08 db1 kernel: [   12.000345][ T12] {line}\r\n"
                      for line in text.splitlines()).encode()
    yield pasted_reports.ALL[0].encode("utf-16")


def dictionary():
    """Tokens of the two grammars, as libFuzzer takes them."""
    names = set(re.findall(r"[A-Za-z_]\w+", SHARED + KERNEL + MODULE + "".join(TWINS)))
    return "".join(f'"{word}"\n' for word in sorted(names | set(WORDS.split())))
