# SPDX-License-Identifier: GPL-2.0-or-later
"""A seeded module that faults in every way that ctftool oops follows, and some that it must not."""

import random
import types

from support import once

HEADERS = "".join(f"#include <linux/{name}.h>\n" for name in """
    module proc_fs slab fs mm blkdev bio skbuff netdevice seq_file pagemap device-mapper""".split())
KINDS = ["u8", "u16", "u32", "u64", "void *"]
# The body of a function of "struct top *top", and a pattern for where its bad pointer came from.
SHAPES = {
    "read": ("return (long)top->mid->leaf->{member};", "loaded from top->mid->leaf$"),
    "write": ("top->mid->leaf->{member} = 0; return 0;", "loaded from top->mid->leaf$"),
    "result": ("return (long)leaf_of(top)->{member} + 1;", r"returned by leaf_of\(\)"),
    "variable": ("return (long)global_mid.leaf->{member};", "loaded from global_mid.leaf"),
    "percpu": ("return (long)this_cpu_read(cpu_leaf)->{member};", "loaded from cpu_leaf"),
    "element": ("return (long)top->leaves[top->choice]->{member};", r"from top->leaves\[\]"),
    "poison": ("return (long)top->freed->{member};", "loaded from top->freed"),
    "spilled": ("struct leaf *leaf = top->mid->leaf; CLOBBER_ALL(); return (long)leaf->{member};",
                "loaded from top->mid->leaf$"),
    "cold": ("""struct leaf *leaf = top->mid->leaf;
             if (top->choice) {{ complain(); return (long)leaf->{member} + 1; }} return 0;""",
             "loaded from top->mid->leaf$"),
    "switch": ("""struct leaf *leaf = top->mid->leaf; switch (top->choice) {{
               case 0: return top->mid->gap[0]; case 1: note(1); return (long)leaf->{member};
               case 2: note(7); break; case 3: return 9; case 4: note(2); return 3;
               case 5: note(4); note(5); break; case 6: return top->mid->gap[1]; }} return 0;""",
               "loaded from top->mid->leaf$"),
    "void": ("struct leaf *leaf = top->private; note((long)leaf->{member}); return use(leaf) + 1;",
             "loaded from top->private"),
    "container": ("""struct leaf *leaf = container_of(top->link, struct leaf, link);
                  note((long)leaf->{member}); return use(leaf) + 1;""", "top->link"),
    # Nothing shows the type of these, so no member of another may be named.
    "cast": ("return (long)((struct leaf *)top->private)->{member};", None),
    "behind": ("return (long)((struct leaf *)(top->no_mid + 1))->{member};", None),
    "bare_container": ("return (long)container_of(top->link, struct leaf, link)->{member};", None),
}
# What each is given, and the struct that the kernel's own function then touches.
STOCK = {
    "generic_file_llseek(NULL, 0, 0)": "file", "skb_put(NULL, 1)": "sk_buff",
    "bio_add_page(NULL, NULL, 0, 0)": "bio", "seq_putc(NULL, 'x'), 0": "seq_file",
    "netif_carrier_off(NULL), 0": "net_device", "mutex_lock(&top->mid->leaf->lock), 0": "mutex",
    "current->bio_list->tail": "bio_list", "dm_table_get_size(NULL)": "dm_table",
}
OTHERS = ["top->call(top) + 1", "WARN_ON(top->choice)", "({ BUG_ON(top->choice); 0; })"]
FOR_KASAN = "({ struct leaf *leaf = new_leaf(); drop(leaf); (long)leaf->m3; })"

FRAME = """
struct mid { long gap[3]; struct leaf *leaf; };
struct top {
    long pad[5]; struct mid *mid, *no_mid; struct leaf *freed, *leaves[4]; void *private;
    struct list_head *link; int choice; long (*call)(struct top *);
};
struct mid global_mid;
DEFINE_PER_CPU(struct leaf *, cpu_leaf);
static struct top top = { .mid = &global_mid, .freed = (void *)0x6b6b6b6b6b6b6b6b, .choice = 1 };
#define OPAQUE __attribute__((noipa)) static
OPAQUE struct leaf *leaf_of(struct top *top) { return top->mid->leaf; }
OPAQUE __maybe_unused struct leaf *new_leaf(void)
{ return kzalloc(sizeof(struct leaf), GFP_KERNEL); }
OPAQUE __maybe_unused void drop(void *leaf) { kfree(leaf); }
OPAQUE long use(struct leaf *leaf) { return 0; }
OPAQUE void note(long number) { }
OPAQUE __cold void complain(void) { }
#if defined(CONFIG_X86) && defined(CONFIG_FRAME_POINTER)
#define CLOBBER_ALL() barrier()
#elif defined(CONFIG_X86)
#define CLOBBER_ALL() asm volatile("" ::: "rbp", "rax", "rbx", "rcx", "rdx", "rsi", "rdi", \\
    "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "memory")
#else
#define CLOBBER_ALL() asm volatile("" ::: %s, "memory")
#endif
""" % ", ".join(f'"x{number}"' for number in [*range(18), *range(19, 29), 30])
ENDING = """
static ssize_t fault_write(struct file *file, const char __user *text, size_t size, loff_t *at)
{
    unsigned int number;

    if (!kstrtouint_from_user(text, size, 10, &number))
        cases[number](&top);
    return size;
}
static const struct proc_ops ops = { .proc_write = fault_write };
static int __init faulty_init(void) { return !proc_create("fault", 0200, NULL, &ops); }
module_init(faulty_init);
MODULE_DESCRIPTION("Faults on demand");
MODULE_LICENSE("GPL");
"""


def build(kernel, name, source):
    work = kernel.work.with_name(f"{name}-{kernel.release}")
    work.mkdir(exist_ok=True)
    for path, text in {work / f"{name}.c": source,
                       work / "Kbuild": f"obj-m := {name}.o\nccflags-y := -g\n"}.items():
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
    kernel.make_modules(work)
    return work / f"{name}.ko"


@once
def faults(kernel):
    """Returns the module, its struct leaf, and (body, shape, member) for each of its cases."""
    chance = random.Random(29)
    members = [f"{chance.choice(KINDS)} m{number};" for number in range(24)]
    members.insert(12, "struct list_head link; struct mutex lock;")
    leaf = f"struct leaf {{ {' '.join(members)} }};\n"
    cases = []
    for shape, (body, _) in SHAPES.items():
        member = f"m{chance.randrange(12, 24)}"
        cases.append((body.format(member=member), shape, member))
    # The kernel "debug" has no networking or device mapper.
    cases += [(f"long result = {'!IS_ENABLED(CONFIG_NET) ?: ' * (call in STOCK)}(long)({call});"
               "barrier(); return result;", call, None) for call in [*STOCK, *OTHERS, FOR_KASAN]]
    functions = "".join(f"OPAQUE long case_{number}(struct top *top) {{ {body} }}\n"
                        for number, (body, _, _) in enumerate(cases))
    table = ", ".join(f"case_{number}" for number in range(len(cases)))
    return types.SimpleNamespace(cases=cases, leaf=leaf, module=build(kernel, "faulty", (
        f"{HEADERS}{leaf}{FRAME}{functions}"
        f"static long (*const cases[])(struct top *) = {{ {table} }};{ENDING}")))


def check_offsets(kernel, claims):
    """Fails unless the compiler has each "STRUCT.MEMBER" at that offset."""
    build(kernel, "offsets", HEADERS + faults(kernel).leaf + "".join(
        f"static_assert(offsetof(struct {member.replace('.', ', ', 1)}) == {offset});\n"
        for member, offset in claims) + 'MODULE_DESCRIPTION("Offsets"); MODULE_LICENSE("GPL");\n')
