# SPDX-License-Identifier: GPL-2.0-or-later
"""drgn_jobs.py PID: a script for drgn, which does the common jobs and prints them as JSON.

PID is a sleeping process. On a live kernel, it also prints what /proc and /sys say of each job.
"""

import contextlib
import io
import json
import os
import pathlib
import re
import sys

import drgn
from drgn.helpers import linux
from drgn.helpers.common import identify_address, print_annotated_stack

prog = drgn.get_default_prog()
PID = int(sys.argv[1])
SUBJECT = pathlib.Path(f"/proc/{PID}")
# The boot gives this PID to a workqueue's rescuer, which stays idle.
RESCUER = 4
JOBS = {}


def job(from_proc):
    def add(function):
        JOBS[function.__name__.replace("_", " ")] = function, from_proc
    return add


def text(path):
    return pathlib.Path(path).read_text()


def column(path, index, skip=0):
    return [line.split()[index] for line in text(path).splitlines()[skip:]]


def subject():
    return linux.find_task(PID)


def lasting(pairs):
    """Workers come and go, and so does all that started after the subject."""
    return sorted((pid, name[:15]) for pid, name in pairs if pid <= PID and "kworker" not in name)


def tasks_in_proc():
    return lasting((int(pid), text(f"/proc/{pid}/comm").strip())
                   for pid in os.listdir("/proc") if pid.isdigit() and int(pid) <= PID)


def pid_of(name):
    return next(pid for pid, comm in tasks_in_proc() if comm == name)


@job(tasks_in_proc)
def tasks():
    return lasting((task.pid.value_(), task.comm.string_().decode())
                   for task in linux.for_each_task())


@job(lambda: [text(f"/proc/{pid}/stat").rpartition(")")[2].split()[0]
              for pid in (PID, RESCUER)])
def task_states():
    return [linux.task_state_to_char(linux.find_task(pid)) for pid in (PID, RESCUER)]


@job(lambda: sorted((int(link.name), os.readlink(link).rpartition("/")[2])
                    for link in (SUBJECT / "fd").iterdir()))
def open_files():
    return [(number, linux.d_path(file.f_path).decode().rpartition("/")[2])
            for number, file in linux.for_each_file(subject())]


@job(lambda: [each for each in column(SUBJECT / "maps", 0) if not each.startswith("ffff")])
def VMAs():
    return [f"{vma.vm_start.value_():08x}-{vma.vm_end.value_():08x}"
            for vma in linux.for_each_vma(subject().mm)]


@job(lambda: text(SUBJECT / "cmdline").split("\0")[:-1])
def cmdline():
    return [word.decode() for word in linux.cmdline(subject())]


@job(lambda: sorted(zip(column(SUBJECT / "mounts", 1), column(SUBJECT / "mounts", 2))))
def mounts():
    return sorted((linux.mount_dst(mount).decode(), linux.mount_fstype(mount).decode())
                  for mount in linux.for_each_mount())


@job(lambda: list(zip(column("/proc/modules", 0), map(int, column("/proc/modules", 1)))))
def modules():
    return [(module.name.string_().decode(),
             sum(size for _, size in linux.module_address_regions(module)))
            for module in linux.for_each_module()]


def records_in_kmsg():
    with open("/dev/kmsg", "rb", buffering=0) as log:
        return [int(log.read(8192).split(b",")[2]) for _ in range(200)]


@job(lambda: [records_in_kmsg(), text("/proc/version").strip()])
def dmesg():
    records = linux.get_printk_records()
    return [[each.timestamp // 1000 for each in records[:200]], records[0].text.decode()]


@job(lambda: sorted(zip(column("/proc/slabinfo", 0, 2), map(int, column("/proc/slabinfo", 3, 2)))))
def slab_caches():
    return sorted((cache.name.string_().decode(), cache.size.value_())
                  for cache in linux.for_each_slab_cache())


@job(lambda: [text(SUBJECT / "cgroup").strip().removeprefix("0::"), sorted(
    path.removeprefix("/sys/fs/cgroup") or "/" for path, *_ in os.walk("/sys/fs/cgroup"))])
def cgroups():
    root = linux.cgroup_get_from_path("/").self.address_of_()
    return [linux.cgroup_path(subject().cgroups.dfl_cgrp).decode(),
            sorted(linux.cgroup_path(css.cgroup).decode()
                   for css in linux.css_for_each_descendant_pre(root))]


@job(lambda: sorted((name, int(text(f"/sys/class/net/{name}/mtu")))
                    for name in os.listdir("/sys/class/net")))
def network_devices():
    return sorted((device.name.string_().decode(), device.mtu.value_())
                  for net in linux.for_each_net() for device in linux.list_for_each_entry(
                      "struct net_device", net.dev_base_head.address_of_(), "dev_list"))


@job(lambda: sorted(os.listdir("/sys/block")))
def disks():
    return sorted(linux.disk_name(disk).decode() for disk in linux.for_each_disk())


@job(lambda: sorted(os.listdir("/sys/bus/workqueue/devices")))
def workqueues():
    return sorted(queue.name.string_().decode() for queue in linux.list_for_each_entry(
        "struct workqueue_struct", prog["workqueues"].address_of_(), "list") if queue.wq_dev)


@job(lambda: list(map(float, text("/proc/loadavg").split()[:3])))
def load_average():
    return linux.loadavg()


@job(lambda: [(cpu, pid_of(f"ksoftirqd/{cpu}")) for cpu in range(os.cpu_count())])
def per_CPU_data():
    return [(linux.per_cpu(prog["runqueues"], cpu).cpu.value_(),
             linux.per_cpu(prog["ksoftirqd"], cpu).pid.value_())
            for cpu in linux.for_each_online_cpu()]


@job(lambda: ["function symbol: vfs_read+0x8", "function symbol: lo_ioctl+0x8",
              "slab object: mm_struct+0x10"])
def identified_addresses():
    return [identify_address(address) for address in (
        prog["vfs_read"].address_ + 8, prog["lo_ioctl"].address_ + 8,
        subject().mm.value_() + 16)]


def frames_of(pid):
    """/proc leaves out the scheduler's functions, and has none that were inlined."""
    start, end = (prog.symbol(f"__sched_text_{edge}").address for edge in ("start", "end"))
    pcs = [frame.pc for frame in prog.stack_trace(pid) if not frame.is_inline]
    return [pc for pc in pcs if pc >> 63 and not start <= pc < end]


def frames_in_proc(pid):
    addresses = {name: int(address, 16) for address, _, name, *_ in
                 map(str.split, text("/proc/kallsyms").splitlines())}
    return [addresses[name] + int(offset, 16)
            for name, offset in re.findall(r"(\S+)\+(\w+)/", text(f"/proc/{pid}/stack"))]


# The second task sleeps in a module.
@job(lambda: [frames_in_proc(PID), frames_in_proc(pid_of("kpktgend_0"))])
def stack_traces():
    return [frames_of(PID), frames_of(next(task.pid.value_() for task in linux.for_each_task()
                                           if task.comm.string_() == b"kpktgend_0"))]


@job(lambda: re.findall(r"(\S+)/", text(SUBJECT / "stack"))[:-1])
def annotated_stack():
    with contextlib.redirect_stdout(io.StringIO()) as stack:
        print_annotated_stack(prog.stack_trace(PID))
    returns = re.findall(r"\[(?:function )?symbol: (\S+)\]\n\[stack frame", stack.getvalue())
    return [name for name in returns if not name.startswith(("schedule", "do_nanosleep"))][:-1]


@job(lambda: [int(text("/sys/block/loop3/loop/offset")),
              text("/sys/block/loop3/loop/backing_file").strip().rpartition("/")[2]])
def struct_of_a_module():
    device = drgn.cast("struct loop_device *",
                       linux.idr_find(prog["loop_index_idr"].address_of_(), 3))
    return [device.lo_offset.value_(),
            device.lo_backing_file.f_path.dentry.d_name.name.string_().decode()]


def attempt(function):
    try:
        return function()
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


is_live = prog.flags & drgn.ProgramFlags.IS_LIVE
print(json.dumps({name: {"drgn": attempt(function), "proc": from_proc() if is_live else None}
                  for name, (function, from_proc) in JOBS.items()}))
