# shellcheck shell=sh disable=SC2016 # the dollars are the tracer's
#
# On arm64, a device's registers lie among the strings of the kernel and its modules.

# shellcheck source=tests/guest/tracing.sh
. /tracing.sh

# The first member of struct attribute points to char.
trace 'pl011_start_tx *(struct attribute *)&$1->membase'
echo >/dev/ttyAMA0
matches "a member that points to a device is not followed" '*={.name = [0-9a-f(]*' "$(traced)"

rmmod kctf_trace
unload
