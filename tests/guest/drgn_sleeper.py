# SPDX-License-Identifier: GPL-2.0-or-later
"""An out-of-tree module for drgn to look at: it has variables, and a thread that sleeps in it."""

from support import once

SOURCE = """
#include <linux/kthread.h>
#include <linux/module.h>

static struct nap { char room[ROOM]; } nap __used;
static DEFINE_PER_CPU(long, naps) __used = sizeof(nap);
static struct task_struct *thread;
static int size = sizeof(nap), pid;
module_param(size, int, 0444);
module_param(pid, int, 0444);

static noinline void doze(void)
{
    char room[ROOM] = {};

    set_current_state(TASK_INTERRUPTIBLE);
    if (!kthread_should_stop())
        schedule();
    __set_current_state(TASK_RUNNING);
    barrier_data(room);
}

static int keep_dozing(void *unused)
{
    while (!kthread_should_stop())
        doze();
    return 0;
}

static int __init start(void)
{
    thread = kthread_run(keep_dozing, NULL, "sleeper");
    if (IS_ERR(thread))
        return PTR_ERR(thread);
    pid = thread->pid;
    while (READ_ONCE(thread->__state) != TASK_INTERRUPTIBLE)
        schedule_timeout_uninterruptible(1);
    return 0;
}
module_init(start);

static void __exit stop(void)
{
    kthread_stop(thread);
}
module_exit(stop);

MODULE_DESCRIPTION("A sleeping thread, for kctf's tests");
MODULE_LICENSE("GPL");
"""
ROOM, OTHER_ROOM = 200, 400


@once
def sleeper(kernel, room):
    """Returns a sleeper.ko with DWARF. Its struct and its frame have that much room."""
    work = kernel.work.with_name(f"sleeper-{room}-{kernel.release}")
    work.mkdir(exist_ok=True)
    for name, text in {"sleeper.c": SOURCE,
                       "Kbuild": f"obj-m := sleeper.o\nccflags-y := -g -DROOM={room}\n"}.items():
        if not (work / name).exists() or (work / name).read_text() != text:
            (work / name).write_text(text)
    kernel.make_modules(work)
    return work / "sleeper.ko"
