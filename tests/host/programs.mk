# SPDX-License-Identifier: GPL-2.0-or-later
#
# The programs that the tests drive.

CHECKED_PROGRAMS := ctftool ask calculate damage
HOST_TEST_PROGRAMS := build/ctftool $(CHECKED_PROGRAMS:%=$(CHECKED)/%)
GUEST_TEST_PROGRAMS := build/ctftool build/arm64/ctftool $(CHECKED)/ctftool $(CHECKED)/ask \
	build/compare-with-libbpf build/compare-with-libctf build/link-with-libctf build/stress \
	build/judge-catalogue build/judge-flow

READER_SOURCES := $(CORE_SOURCES) $(FILES_SOURCES) \
	$(addprefix tools/ctftool/,input/ctf_file.c input/read_file.c message.c out_of_memory.c)

$(filter $(CHECKED)/%,$(HOST_TEST_PROGRAMS)) \
$(patsubst %.c,build/obj/%.o,$(wildcard tests/host/*.c)): | need-host-tests

# These two use only the core, so they are also built as 32-bit and as big-endian
# programs, which run under qemu-user.
ASK_SOURCES := tests/host/ask.c $(CORE_SOURCES)
EXERCISE_SOURCES := tests/host/exercise.c tests/host/exercise_api.c $(CORE_SOURCES)
EXERCISE_WRAP := -Wl,--wrap=kctf_work_limit,--wrap=kctf_check_frame,--wrap=kctf_check_entry \
	-Wl,--wrap=kctf_sum_symbol_table
DAMAGE_SOURCES := tests/host/damage.c $(EXERCISE_SOURCES)
%/damage: WRAP := -Wl,--wrap=calloc,--wrap=reallocarray,--wrap=inflateInit2_ \
	-Wl,--wrap=kctf_yield $(EXERCISE_WRAP)

$(CHECKED)/ask: $(ASK_SOURCES:%.c=$(CHECKED)/obj/%.o)
$(CHECKED)/damage: $(DAMAGE_SOURCES:%.c=$(CHECKED)/obj/%.o)
$(CHECKED)/ask $(CHECKED)/damage:
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ $(WRAP) -lz -o $@

$(CHECKED)/calculate: $(patsubst %.c,$(CHECKED)/obj/%.o,tests/host/calculate.c \
	$(filter-out %/main.c,$(TOOL_SOURCES)))
	$(call say,LD,$@)$(CC) $(SANITIZE) $^ $(TOOL_LIBS) -o $@

build/judge-flow: $(patsubst %.c,build/obj/%.o,tests/oops/judge_flow.c \
	$(filter-out %/main.c,$(TOOL_SOURCES)))
	$(call say,LD,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

MACHINES := i686 s390x
CROSS_TEST_PROGRAMS := $(foreach machine,$(MACHINES),build/$(machine)/ask build/$(machine)/damage)

CROSS_CC = $(MACHINE)-linux-gnu-gcc -fsanitize=undefined -fsanitize-undefined-trap-on-error

define cross_rules
build/$1/%: MACHINE := $1
build/$1/ask: $(ASK_SOURCES:%.c=build/$1/obj/%.o)
build/$1/damage: $(DAMAGE_SOURCES:%.c=build/$1/obj/%.o)
build/$1/obj/%.o: %.c | need-cross
	@mkdir -p $$(@D)
	$$(call say,CC,$$< ($1))$$(CROSS_CC) $(CORE_FLAGS) $(WARNINGS) -Werror -O2 -MMD -MP -c $$< -o $$@
endef
$(foreach machine,$(MACHINES),$(eval $(call cross_rules,$(machine))))

$(CROSS_TEST_PROGRAMS):
	$(call say,LD,$@)$(CROSS_CC) -static $^ $(WRAP) -o $@ \
		"$$(tests/host/foreign_zlib.sh $(subst i686,i386,$(MACHINE)))"

# For the arm64 guest. pkg-config is pointed at the libraries that the script unpacks.
ARM64_CC = root=$$(tests/guest/arm64_root.sh) && export PKG_CONFIG_SYSROOT_DIR=$$root \
	PKG_CONFIG_LIBDIR=$$root/usr/lib/aarch64-linux-gnu/pkgconfig:$$root/usr/share/pkgconfig && \
	aarch64-linux-gnu-gcc-12 --sysroot="$$root"

build/arm64/obj/%.o: %.c | need-arm64
	@mkdir -p $(@D)
	$(call say,CC,$< (arm64))$(ARM64_CC) $(HOST_FLAGS) $(WARNINGS) -Werror -O2 -MMD -MP -c $< -o $@

build/arm64/ctftool: $(patsubst %.c,build/arm64/obj/%.o,$(TOOL_SOURCES))
	$(call say,LD,$@)$(ARM64_CC) $^ $(TOOL_LIBS) \
		-Wl,-rpath-link="$$root/usr/lib/aarch64-linux-gnu" -o $@

-include $(shell find build/arm64 $(MACHINES:%=build/%) -name '*.d' 2>/dev/null)

build/compare-with-libctf: PEER_LIBS := -lctf
build/compare-with-libctf build/compare-with-libbpf: build/compare-with-%: \
	build/obj/tests/host/compare_with_%.o \
	$(patsubst %.c,build/obj/%.o,tests/host/comparison.c $(READER_SOURCES))
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ $(TOOL_LIBS) $(PEER_LIBS) -o $@

build/judge-catalogue: $(patsubst %.c,build/obj/%.o,tests/host/judge_catalogue.c $(LIBRARY_SOURCES))
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ -pthread -lz -o $@

build/link-with-libctf: build/obj/tests/host/link_with_libctf.o
	$(call say,LD,$@)$(CC) $(CFLAGS) $^ -lctf -o $@

build/stress: $(wildcard tests/guest/stress/*.[ch]) | need-tools
	@mkdir -p $(@D)
	$(call say,CC,$@)$(CC) $(CORE_FLAGS) $(WARNINGS) -Werror -O2 -static $(filter %.c,$^) -o $@

# The host tests again, on a copy of their programs that counts lines.
coverage: build/ctftool need-coverage
	@rm -rf build/coverage
	@$(MAKE) -s CHECKED=build/coverage SANITIZE='-O0 --coverage' $(CHECKED_PROGRAMS:%=build/coverage/%)
	@KCTF_CHECKED=coverage $(PYTHON) -m run host >build/coverage/log || ! cat build/coverage/log
	@tail -n 1 build/coverage/log
	@gcovr --root . --filter kmod/core/ --exclude kmod/core/value/ \
		--fail-under-line 95 build/coverage
