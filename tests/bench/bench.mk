# SPDX-License-Identifier: GPL-2.0-or-later

IN_PROCESS_SOURCES := $(addprefix tests/bench/,main.c lookups.c opening.c) $(READER_SOURCES)

bench: build/ctftool build/bench/in-process build/bench/processes build/libkctf.so \
	build/python need-bench need-sandbox
	@$(PYTHON) -m bench $(PARTS)

$(patsubst %.c,build/obj/%.o,$(wildcard tests/bench/*.c)): | need-bench

build/bench/in-process: $(IN_PROCESS_SOURCES:%.c=build/obj/%.o)
	@mkdir -p $(@D)
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ $(TOOL_LIBS) -lctf -o $@

build/bench/processes: build/obj/tests/bench/processes.o
	@mkdir -p $(@D)
	$(call say,LD,$@)$(CC) $(CFLAGS) -static $^ -o $@
