# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=sh disable=SC2016 # the dollars are the tracer's
#
# Each line that the sample tracer makes is read whole, or reported as lost.

# shellcheck source=tests/guest/tracing.sh
. /tracing.sh

# make_events COUNT: nothing else in the guest writes to /dev/null.
make_events() {
	dd if=/dev/zero of=/dev/null bs=7 count="$1" 2>/tmp/unwanted
}

# Prints the lines reported as lost since the last call.
lost() {
	dmesg -c | awk '/ lines were lost$/ { sum += $(NF - 3) } END { print sum + 0 }'
}

# Counts the whole lines of its input.
whole() {
	grep -c '^[0-9]* write_null: $3=7\( $retval=7\)\?$'
}

lost >/tmp/unwanted
for expressions in '$3' '$3 $retval'; do
	trace "write_null $expressions"
	rm -f /tmp/done
	(make_events 20000 & make_events 25000; wait; touch /tmp/done) &
	until [ -e /tmp/done ]; do
		cat /proc/kctf_trace
		sleep 0.5
	done >/tmp/lines
	trace clear
	cat /proc/kctf_trace >>/tmp/lines
	got=$(whole </tmp/lines) gone=$(lost)
	shows "$expressions: read and lost make 45,000" \
		sh -c "echo $got read, $gone lost; [ $((got + gone)) = 45000 ]"
	is "$expressions: no line is broken" "$got" "$(wc -l </tmp/lines)"
done

trace 'write_null $3'
make_events 5000
head -n 1 /proc/kctf_trace >/tmp/unwanted
cat /proc/kctf_trace >/tmp/lines
is "after head, the next reader gets only whole lines" "$(wc -l </tmp/lines)" "$(whole </tmp/lines)"
lost >/tmp/unwanted

make_events 3
dd if=/proc/kctf_trace of=/tmp/unwanted bs=5 count=1 2>/tmp/unwanted
is "a line that a reader left unfinished is lost, and counted" "2 1" \
	"$(whole </proc/kctf_trace) $(lost)"
make_events 3
is "a reader may take a byte at a time" "3 0" \
	"$(dd if=/proc/kctf_trace bs=1 2>/tmp/unwanted | whole) $(lost)"

trace clear
trace 'write_null *$1->f_inode->i_sb *$1->f_inode *$1'
make_events 1
trace clear
cat /proc/kctf_trace >/tmp/lines
matches "a line that is too long ends in a mark" "1024 *write_null: *<cut>" \
	"$(wc -c </tmp/lines) $(cat /tmp/lines)"

trace 'write_null $3'
make_events 9
rmmod kctf_trace
is "lines that were never read are counted at unload" 9 "$(lost)"
unload
