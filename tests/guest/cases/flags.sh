# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Flags, addresses, locks and ranges, against /proc and /sys. test_flags.py judges the rest.

# shellcheck source=tests/guest/values.sh
. /values.sh
# shellcheck source=tests/guest/hang.sh
. /hang.sh

insmod /dummy.ko && ip link set dummy0 address 52:54:00:41:42:43 || exit
devices='list(init_net.dev_base_head,net_device,dev_list)'
gives "hardware addresses" "$(cat /sys/class/net/lo/address /sys/class/net/dummy0/address)" \
	"$devices->dev_addr"
gives "a device's flags" "$(printf 'IFF_UP|IFF_LOOPBACK\nIFF_BROADCAST|IFF_NOARP')" "$devices->flags"
is "as /sys has them" "IFF_UP|IFF_LOOPBACK" \
	"$(ctftool flags net_device.flags "$(cat /sys/class/net/lo/flags)")"
gives "a name of unsigned char is still text" '"/"' 'current->fs->root.dentry->d_name.name'

parent='current->real_parent'
exec 7>>/tmp/log
gives "open flags" "O_WRONLY|O_APPEND|O_LARGEFILE" "$parent->files->fdt->fd[7]->f_flags"
is "as fdinfo has them" "O_WRONLY|O_APPEND|O_LARGEFILE" \
	"$(ctftool flags file.f_flags "$(grep ^flags /proc/$$/fdinfo/7)")"
matches "a file's mode" "FMODE_WRITE|FMODE_LSEEK|*" "$(cat "$parent->files->fdt->fd[7]->f_mode")"
matches "a dentry's type" "DCACHE_REGULAR_TYPE*" \
	"$(cat "$parent->files->fdt->fd[7]->f_path.dentry->d_flags")"
mount -t tmpfs -o ro,sync /none /mnt && cd /mnt || exit
matches "a superblock's flags" "SB_RDONLY|SB_SYNCHRONOUS|*SB_ACTIVE" \
	"$(cat "$values/vmlinux/current->fs->pwd.mnt->mnt_sb->s_flags")"
cd $values/vmlinux || exit
gives "capabilities" "$(ctftool flags kernel_cap_t "$(grep CapEff /proc/$$/status)")" \
	'current->cred->cap_effective'
is "all of them" $(($(cat /proc/sys/kernel/cap_last_cap) + 1)) \
	"$(tr '|' '\n' <'current->cred->cap_effective' | grep -c ^CAP_)"
is "signals" "$(kill -l | awk '$1 + 0 < 32 && $2 != "POLL" { print "SIG" $2 }')" \
	"$(seq 28 | xargs -n 1 ctftool flags signal; seq 30 31 | xargs -n 1 ctftool flags signal)"
matches "a set of them" "*SIGUSR2*" \
	"$(trap '' USR2; ctftool flags sigset_t "$(grep SigIgn /proc/self/status)")"
gives "taint" "$(ctftool flags taint "$(cat /proc/sys/kernel/tainted)")" tainted_mask
matches "which this module causes" "TAINT_OOT_MODULE*" "$(cat tainted_mask)"
is "-x gives the number" "$(cat /sys/class/net/lo/flags)" "$(ctftool print -x "$devices->flags" | head -n 1)"
is "and so does JSON" 9 "$(ctftool print --json "$devices->flags" | head -n 1)"

waiters=$(grep -l ') D ' /proc/$hung/task/*/stat | cut -d / -f 5 | xargs)
threads='list(list(init_task.tasks,task_struct,tasks)->signal->thread_head,task_struct,thread_node)'
is "hung threads" "$waiters" \
	"$(awk -F '[ ,]' '/"hang".*UNINT/ { print $3 }' "$threads->{pid,comm,__state}" | xargs)"
lock='(*(struct mutex *)&contended)'
gives "a mutex's owner" "$(pidof holder)" "((task_struct *)($lock.owner & ~7))->pid" kctf_judge
matches "a mutex takes one line" "{.owner = 0xff*[13], .wait_lock = 0, *}" \
	"$(head -n 1 "../kctf_judge/$lock")"
matches "its owner is not negative" "0xff*" "$(ctftool print -x -m kctf_judge "$lock.owner")"
if ctftool offsetof mutex.wait_list >/dev/null 2>&1; then
	got=$(cat "../kctf_judge/list($lock.wait_list,mutex_waiter,list)->task->pid")
else
	got=$(cat "../kctf_judge/$lock.first_waiter->task->pid" \
		"../kctf_judge/list($lock.first_waiter->list,mutex_waiter,list)->task->pid")
fi
is "its waiters" "$waiters" "$(echo "$got" | sort -n | xargs)"

sockets='hlist(tcp_hashinfo.ehash[0..tcp_hashinfo.ehash_mask].chain,sock_common,skc_nulls_node)'
is "TCP connections" "$(printf '{.skc_num = %s, .skc_family = AF_INET, .skc_state = TCP_ESTABLISHED}\n' \
	$(($(awk '$4 == "01" { sub(".*:", "0x", $2); print $2 }' /proc/net/tcp | grep -v 1F90))) 8080 | sort)" \
	"$(sort "$sockets->{skc_num,skc_family,skc_state}")"
gives "bounds with operators" "$(printf '119\n97')" 'init_task.comm[nr_cpu_ids-1..nr_cpu_ids&~1]'
gives "an empty range" "" 'avenrun[0..init_task.pid-1]'
refuses "a bound past the array" 'avenrun[0..jiffies]' "out of range" "outside its array"
refuses "a bound that is no integer" 'avenrun[0..current]' "Invalid" "must be an integer"
refuses "a bound of another module" 'avenrun[0..*(int *)&dummy:numdummies]' "Invalid" "that module's too"
is "a bound of the same module" 2 "$(wc -l <'../dummy/((int *)&numdummies)[0..*(int *)&numdummies]')"
refuses "a variable on the right" 'jiffies+jiffies' "No such file" "must be constant"

fails "a mistyped variable" "did you mean jiffies" ctftool print jifies
fails "a mistyped member" "did you mean pgd" ctftool print 'current->{pid, mm->pgdd}'
fails "a mistyped type" "did you mean task_struct" ctftool print '(task_strukt *)0'
fails "a module's variable" "max_part is defined in *loop" ctftool print max_part

mount -t tracefs /none /sys/kernel/tracing || exit
cd /sys/kernel/tracing/events || exit
grep -h '^print fmt' sock/inet_sock_set_state/format writeback/writeback_dirty_inode/format
dmesg | grep -e ' judge '
dmesg | sed -n '/dump of/,/end of the dump/p'
