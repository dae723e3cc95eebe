# SPDX-License-Identifier: GPL-2.0-or-later
"""Short reports in the kernel's forms, about "long work(struct task *task, ...)"."""

X86_REGISTERS = """RSP: 0018:ffffc90000423c38 EFLAGS: 00010246
RAX: fffffffffffffff4 RBX: dead000000000100 RCX: dead000000000122
RDX: 6b6b6b6b6b6b6b6b RSI: fffffffffffffdfb RDI: {rdi:016x}
"""
X86_TRACE = """Call Trace:
 <TASK>
 ? unreliable+0x85/0x2c0
 caller+0x71/0x80 [mod]
RIP: 0033:0x47b7a0
Code: 0f 05 <48> 3d 00 f0 ff ff
RAX: ffffffffffffffda RBX: 0000000000000001 RCX: 000000000047b7a0
 </TASK>
---[ end trace 0000000000000000 ]---
"""
CPU = "CPU: 1 UID: 0 PID: 152 Comm: a b Tainted: P      D W  O       6.0.0-text #1 Some 6.0\n"

NULL_X86 = f"""BUG: kernel NULL pointer dereference, address: 0000000000000004
#PF: supervisor write access in kernel mode
#PF: error_code(0x0002) - not-present page
Oops: Oops: 0002 [#1] PREEMPT SMP NOPTI
{CPU}RIP: 0010:work+0x9/0x20
Code: f3 0f 1e fa 0f 1f 44 00 00 <c6> 47 04 00 c3 cc cc
{X86_REGISTERS.format(rdi=0)}{X86_TRACE}"""

NULL_ARM64 = f"""Unable to handle kernel NULL pointer dereference at virtual address \
0000000000000004
Mem abort info:
  ESR = 0x0000000096000044
Internal error: Oops: 0000000096000044 [#1] SMP
{CPU}pc : work+0x8/0x20
lr : caller+0x70/0x80 [mod]
x5 : 0000000000000000 x4 : 0000000000000000 x3 : dead000000000100
x2 : 0000000000000000 x1 : fffffffffffffff4 x0 : 0000000000000000
Call trace:
 work+0x8/0x20 (P)
 caller+0x70/0x80 [mod]
Code: d503201f d503201f (3900101f)
---[ end trace 0000000000000000 ]---
"""

POISON = f"""Oops: general protection fault, probably for non-canonical address \
0xdead000000000108: 0000 [#1] SMP
{CPU}RIP: 0010:work+0x9/0x20
Code: 0f 1f 44 00 00 <48> 8b 43 08 c3
{X86_REGISTERS.format(rdi=1)}{X86_TRACE}"""

SYZBOT = f"""general protection fault, probably for non-canonical address 0xdffffc0000000001: \
0000 [#1] SMP KASAN
KASAN: null-ptr-deref in range [0x0000000000000008-0x000000000000000f]
{CPU}RIP: 0010:inner include/linux/list.h:30 [inline]
RIP: 0010:work+0x2a/0x90 kernel/work.c:12
Code: 48 c1 ea 03 <80> 3c 02 00 75 10
RAX: dffffc0000000000 RBX: 0000000000000000 RCX: 0000000000000000
RDX: 0000000000000001 RSI: 0000000000000000 RDI: 0000000000000008
Call Trace:
 outer kernel/work.c:40 [inline]
 caller+0x71/0x80 kernel/work.c:50
---[ end trace 0000000000000000 ]---
"""

WARNING = f"""------------[ cut here ]------------
WARNING: CPU: 1 PID: 152 at kernel/work.c:12 work+0x9/0x20
{CPU}RIP: 0010:work+0x9/0x20
Code: 0f 1f 44 00 00 <0f> 0b c3
{X86_REGISTERS.format(rdi=1)}{X86_TRACE}"""

KASAN = f"""BUG: KASAN: slab-use-after-free in work+0x2a/0x90
Write of size 4 at addr ffff888003a1c010 by task sh/152
{CPU}Call Trace:
 kasan_report+0xd9/0x110
 work+0x2a/0x90
Allocated by task 152:
 allocator+0x10/0x20
==================================================================
"""

HUNG = """INFO: task cat:155 blocked for more than 120 seconds.
      Not tainted 6.0.0-text #1
Call Trace:
 schedule+0x27/0xf0
 work+0x2a/0x90
"""

ALL = [NULL_X86, NULL_ARM64, POISON, SYZBOT, WARNING, KASAN, HUNG]
