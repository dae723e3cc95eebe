# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh
#
# Whatever probe the sample tracer accepts, the kernel survives. The harness sets $stride and
# $least. The sample is every $stride'th function, and all that are named for delicate work.

# shellcheck source=tests/guest/tracing.sh
. /tracing.sh

delicate='switch|schedule|idle|nmi|int3|kprobe|rethook|text_poke|fpu|fork|_irq_e|irqentry|nofault'
batch_size=40

exercise() {
	/setsockopt
	sh -c 'kill -SEGV $$' 2>/dev/null
	mount -t tmpfs none /mnt && cat /proc/self/stack $types/loop/struct/loop_device >/mnt/text
	umount /mnt
	sleep 0.1
}

awk -v stride="${stride:?}" -v delicate="$delicate" '
	$2 ~ /^[tT]$/ && NF == 3 && $3 !~ /^__pfx_|^__SCT__/ &&
	(++seen % stride == 0 || $3 ~ delicate) { print $3 }' /proc/kallsyms |
	sort -u | awk '{ print NR * 7919 % 10007, $0 }' | sort -n | cut -d' ' -f2 >/tmp/sample
xargs -n $batch_size </tmp/sample >/tmp/batches

# The thousands of refusals would take longer to print than to make.
dmesg -n 1
entries=0 returns=0 unexplained=0
: >/tmp/hit
while read -r batch; do
	# A hang or a panic then shows in which batch it came.
	echo "probing: $batch"
	for function in $batch; do
		if trace "$function \$1" || trace "$function"; then
			entries=$((entries + 1))
			trace "$function \$retval" && returns=$((returns + 1))
		elif ! dmesg -c | grep -qF "kctf_trace: $function: cannot be probed: "; then
			unexplained=$((unexplained + 1))
		fi
	done 2>/dev/null
	cat /proc/kctf_trace >/tmp/lines
	exercise
	trace clear
	cat /tmp/lines /proc/kctf_trace | cut -d' ' -f2 | sort -u >>/tmp/hit
done </tmp/batches
dmesg -n 7

shows "the kernel survives" sh -c "
	echo $(wc -l </tmp/sample) functions: $entries entry probes and $returns return probes,
	echo $(wc -l </tmp/hit) seen to fire
	[ $returns -ge ${least:?} ] && [ -s /tmp/hit ]"
is "each refusal is explained" 0 $unexplained
rmmod kctf_trace
unload
