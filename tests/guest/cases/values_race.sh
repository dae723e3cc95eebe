# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2016,SC2154 # the dollar is the tracer's; the test sets $rounds
#
# Values are read while tasks, modules and list nodes come and go, and memory is reclaimed.

# shellcheck source=tests/guest/checks.sh
. /checks.sh
prepare_faults
# shellcheck source=tests/guest/values.sh
. /values.sh

# repeat NAME COMMAND: until told to stop, with the output in /tmp/NAME. Rounds past those
# that are wanted are no progress, so a loop that the others starve is taken for a hang.
repeat() {
	round=0
	while [ ! -e /tmp/stop ]; do
		eval "$2"
		: >"/tmp/$1.ended"
		round=$((round + 1))
		[ $round -gt "$rounds" ] || echo "progress: round $round of $1" >/dev/ttyS1
		[ $round != "$rounds" ] || : >"/tmp/$1.done"
	done >"/tmp/$1" 2>/dev/null &
}

await() {
	until [ -e "$1" ] || [ -e /tmp/stop ]; do
		usleep 300000
	done
}

await_round() {
	rm -f "/tmp/$1.ended"
	await "/tmp/$1.ended"
}

is "DWARF types a static variable" "$(cat /proc/sys/fs/lease-break-time)" "$(cat lease_break_time)"
insmod /kctf_trace.ko && insmod /kctf_specimen.ko setting=5 || exit
echo 'vfs_write kctf_specimen:setting' >/proc/kctf_trace
echo >/dev/null
rmmod kctf_specimen && insmod /kctf_specimen.ko setting=6 || exit
echo >/dev/null
echo clear >/proc/kctf_trace
matches "an accessor is stale once its module has gone, though another has come" \
	"*setting=5*setting=<-[E1]*>" "$(cat /proc/kctf_trace)"

# starved FILE: the different first lines, as each allocation in turn is failed.
starved() {
	for nth in $(seq 60); do
		(echo 1 >/proc/self/make-it-fail && echo "$nth" >/proc/self/fail-nth &&
			read -r line <"$1" && echo "$line" || echo failed)
	done 2>/dev/null | sort -u | xargs
}

reclaim
is "a lack of memory gives an error or the right value" "0 failed" "$(starved init_task.pid)"
is "in a module's list too" "failed {.number = 0, .(char)number = 0}" \
	"$(starved "$own/list(sound,node,link)->{number,(char)number}")"
rmmod kctf_starve kctf_trace kctf_specimen

repeat forks 'true & true & sleep 0 & wait'
# The second round is wholly within the module's life.
repeat modules 'insmod /kctf_specimen.ko churn=1 setting=42 && echo
	await_round settings; await_round settings; rmmod kctf_specimen'
repeat reclaims 'sleep 4; reclaim'
repeat tasks "cat 'list(init_task.tasks,task_struct,tasks)->{pid,comm,mm->total_vm}' \
	'list(modules,module,list)->name' '*current->real_parent' | grep -e '^{.pid = 1,' -e '^<'"
repeat settings "cat $own/setting; cat '$own/list(busy,node,link)->number' 2>&1 | tail -n 1 >>/tmp/ends"
for name in forks modules reclaims tasks settings; do
	await "/tmp/$name.done"
done
touch /tmp/stop
wait

shows "the module came and went" sh -c 'wc -l </tmp/modules; [ "$(wc -l </tmp/modules)" -gt 2 ]'
shows "tasks were listed" grep -c '^{.pid = 1, .comm = "init"' /tmp/tasks
is "its variable was right or refused" 42 "$(sort -u /tmp/settings)"
is "each walk of its list ended with a number or an error" "" \
	"$(grep -v -e '^-\?[0-9]*$' -e '^cat: ' /tmp/ends)"
shows "some did end with a number" grep -c '^[0-9]' /tmp/ends
cd / && umount $values && rmmod kctf_values && unload
