# SPDX-License-Identifier: GPL-2.0-or-later
#
# libFuzzer targets, under ASan and UBSan.

CORE_FUZZ_TARGETS := $(addprefix build/fuzz/,files types queries accessors)
FUZZ_TARGETS := $(CORE_FUZZ_TARGETS) build/fuzz/reports
FUZZ_SOURCES := $(EXERCISE_SOURCES) tests/fuzz/common.c tests/fuzz/kernel.c \
	$(filter-out %/arm64.c %/memory.c %/target.c,$(wildcard kmod/trace/*.c))
# kernel.h stands in for these.
FUZZ_HEADERS := $(addprefix build/fuzz/include/,linux/kctf.h linux/ptrace.h load/load.h)

$(FUZZ_HEADERS):
	@mkdir -p $(@D) && : >$@

build/fuzz/obj/%.o: %.c | need-host-tests $(FUZZ_HEADERS)
	@mkdir -p $(@D)
	$(call say,CC,$< (fuzzed))clang -Ibuild/fuzz/include $(CORE_FLAGS) $(WARNINGS) -Werror \
		$(SANITIZE) -fsanitize=fuzzer-no-link -include tests/fuzz/kernel.h \
		-MMD -MP -c $< -o $@

build/fuzz/files: WRAP := -Wl,--wrap=inflateInit2_
$(CORE_FUZZ_TARGETS): build/fuzz/%: build/fuzz/obj/tests/fuzz/%.o $(FUZZ_SOURCES:%.c=build/fuzz/obj/%.o)
	$(call say,LD,$@)clang $(SANITIZE) -fsanitize=fuzzer $^ $(WRAP) \
		$(EXERCISE_WRAP) -lz -o $@

# These see a report's text. The rest of ctftool is linked as it is built for users, but
# for its malloc().
REPORT_SOURCES := tests/fuzz/reports.c $(wildcard tools/ctftool/oops/*.c) \
	$(addprefix tools/ctftool/,flow/arm64.c flow/x86_64.c input/frame.c out_of_memory.c)

build/fuzz/tool/%.o: %.c | need-host-tests
	@mkdir -p $(@D)
	$(call say,CC,$< (fuzzed))clang $(HOST_FLAGS) $(WARNINGS) -Werror $(SANITIZE) \
		-fsanitize=fuzzer-no-link -D__SANITIZE_ADDRESS__=1 -MMD -MP -c $< -o $@

build/fuzz/reports: $(REPORT_SOURCES:%.c=build/fuzz/tool/%.o) \
	$(patsubst %.c,build/obj/%.o,$(filter-out %/main.c $(REPORT_SOURCES),$(TOOL_SOURCES)))
	$(call say,LD,$@)clang $(SANITIZE) -fsanitize=fuzzer $^ $(TOOL_LIBS) -o $@

-include $(shell find build/fuzz/obj build/fuzz/tool -name '*.d' 2>/dev/null)
