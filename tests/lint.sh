#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# What make lint runs, given the compiler flags for user space.
# Any output from a checker is a failure.
# shellcheck disable=SC2317 # the checkers are called by name
set -uo pipefail

cd "$(dirname "$0")/.." || exit
linux=$(tests/guest/kernel.sh source) || exit
kdir=$(tests/guest/kernel.sh build) || exit
host_flags=("$@")
status=0

# files DIRECTORY... -name PATTERN
files() {
	find "$@" -not -name '*.mod.c' | sort
}

check() {
	local output

	printf '  %-7s %s\n' LINT "$1"
	if ! output=$("$1" 2>&1) || [ -n "$output" ]; then
		echo "$output"
		status=1
	fi
}

checkpatch() {
	local run=(perl "$linux/scripts/checkpatch.pl" --file)

	# port.h defines the very macros that these checks are about. The strings of
	# families.c are lists of names, and not messages that somebody would search for.
	"${run[@]}" kmod/core/port.h tools/libkctf/port/port.h \
		--ignore EXPORT_SYMBOL,MACRO_ARG_UNUSED,PREFER_DEFINED_ATTRIBUTE_MACRO &&
		"${run[@]}" tools/ctftool/report/families.c --ignore SPLIT_STRING &&
		files kmod tools tests -name '*.[ch]' -not -name port.h -not -path '*/report/families.c' |
		xargs -n 20 -P "$(nproc)" "${run[@]}"
}

# Builds the modules afresh, with sparse and extra warnings. No test builds the benchmark's.
sparse_module() {
	rm -rf build/lint && mkdir -p build/lint &&
		cp -r --parents Kbuild kmod tests/bench build/lint &&
		env -i PATH="$PATH" make -s -j"$(nproc)" -C "$kdir" M="$PWD/build/lint" \
			W=1 C=2 KCFLAGS="-Werror" KCTF_BENCH=m modules
}

# After sparse_module, whose objects it reads.
stages() {
	python3 tests/stages.py . build/lint
}

sparse_tools() {
	files tools -name '*.c' | xargs -n 1 -P "$(nproc)" \
		sparse -Wsparse-error -Wno-transparent-union "${host_flags[@]}"
}

# make test compiles the product itself with -Werror, for arm64.
compile_tests() {
	files tests/host tests/library tests/guest tests/oops tests/bench -name '*.c' \
		-not -name kctf_bench.c -not -path '*/modules/*' |
		xargs -n 1 -P "$(nproc)" \
		gcc "${host_flags[@]}" -O2 -Werror -S -o /dev/null
}

kernel_doc() {
	files kmod tools/libkctf -name '*.[ch]' | xargs perl "$linux/scripts/kernel-doc" -none -Wall -Werror
}

# Each export needs its kernel-doc, with its context, in the public header.
exports_documented() {
	local symbol

	grep -rhoP '^EXPORT_SYMBOL_GPL\(\K\w+' kmod | while read -r symbol; do
		sed -n "/^ \* $symbol() - /,/^ \*\//p" kmod/include/linux/*.h |
			grep -q 'Context:' || echo "$symbol has no kernel-doc with a Context:"
	done
}

shell_scripts() {
	{ files tools tests -name '*sh' -type f; grep -rlE '^#!.*sh$' .ci tools tests; } | sort -u |
		xargs shellcheck -x
}

python_style() {
	flake8 --max-line-length 100 tools tests
}

# Against drgn's own annotations. They are not in a folder that mypy takes for a library's.
python_types() {
	local drgn

	drgn=$(tests/guest/drgn.sh 2>/dev/null) || { echo "cannot fetch drgn" && return 1; }
	mkdir -p build/lint-python
	ln -sfn "$drgn"/usr/lib/python3/dist-packages/{drgn,_drgn.pyi,_drgn_util} build/lint-python
	MYPYPATH=build/lint-python mypy --config-file tools/drgn/pyproject.toml --no-error-summary \
		--cache-dir build/lint-python/cache tools/drgn/kctf_drgn tools/packaging/*.py
}

for checker in checkpatch sparse_module stages sparse_tools compile_tests kernel_doc \
	exports_documented shell_scripts python_style python_types; do
	check "$checker"
done
exit $status
