# SPDX-License-Identifier: GPL-2.0-or-later
#
# libFuzzer targets, under ASan and UBSan.

FUZZ_TARGETS := $(addprefix build/fuzz/,files types queries accessors)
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
$(FUZZ_TARGETS): build/fuzz/%: build/fuzz/obj/tests/fuzz/%.o $(FUZZ_SOURCES:%.c=build/fuzz/obj/%.o)
	$(call say,LD,$@)clang $(SANITIZE) -fsanitize=fuzzer $^ $(WRAP) \
		$(EXERCISE_WRAP) -lz -o $@

-include $(shell find build/fuzz/obj -name '*.d' 2>/dev/null)
